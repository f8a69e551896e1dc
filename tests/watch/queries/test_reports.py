"""Reports, on demand and on a schedule."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from edgemcp.watch.engine.schedules import make_due_reports, next_due
from edgemcp.watch.queries.reports import calendar_period
from edgemcp.watch.setup.definitions import Schedule
from tests.support.watch import observations, watches

ZONE = ZoneInfo("Europe/Stockholm")


def local(text):
    return datetime.fromisoformat(text).replace(tzinfo=ZONE)


async def test_each_source_is_counted_filtered_and_stored(agent, simulator):
    async with watches(agent, simulator) as yard:
        for name, severity in (("mild", "info"), ("grave", "critical")):
            await agent.call("use_case_register", name=name, trigger={"type": "events"}, severity=severity)
            await agent.call("monitor_ctl", action="register", name=name, use_case=name)
        for _ in range(3):
            yard.pass_by()
        await observations(agent, 6)
        filters = [{}, {"severity": "warning"}, {"source": "observations", "monitor": "mil"}, {"kind": ["object"]}]
        reports = [await agent.call("generate_report", **each) for each in filters]
    assert [each["total"] for each in reports] == [2, 1, 3, 3]
    assert reports[0]["by_hour"][0]["count"] is None, "nobody watched yesterday"
    assert (await agent.call("report_list", id=reports[1]["id"]))["by_monitor"] == {"grave": 1}
    unwatched = await agent.call("generate_report", date="-14d", period="weekly")
    assert unwatched["total"] is None and "Nothing is known" in unwatched["summary"]
    await agent.fails("INVALID_ARGUMENT", "generate_report", source="events", monitor="mild")


async def test_the_limit_pages_to_the_oldest_report(agent):
    made = [(await agent.call("generate_report"))["id"] for _ in range(3)]
    first = await agent.call("report_list", limit=2)
    last = await agent.call("report_list", limit=2, offset=first["truncated"]["next_offset"])
    assert [each["id"] for each in first["reports"] + last["reports"]] == made[::-1]
    assert "truncated" not in last


async def test_a_report_that_fell_due_while_stopped_is_made_once(agent):
    core = agent.core
    now = await core.watch.now(core.camera)
    await agent.call("report_schedule", action="set", name="morning", at=f"{now - timedelta(hours=3):%H:%M}")
    changed = await agent.call("report_schedule", action="set", name="morning", source="observations")
    assert changed["after"]["at"] == changed["before"]["at"]
    for hours_ago, made in ((0, 0), (4, 1), (0, 1)):
        rewind = f"UPDATE schedules SET done_until = done_until - {hours_ago * 3_600_000}"
        await core.watch.run(lambda db, rewind=rewind: db.execute(rewind))
        await make_due_reports(core.watch, core.camera)
        assert [each["schedule"] for each in (await agent.call("report_list"))["reports"]] == ["morning"] * made


@pytest.mark.parametrize(
    ("schedule", "after", "due"),
    [
        ({}, "2026-03-28 07:00", "2026-03-29T07:00:00+02:00"),
        ({"period": "weekly", "weekday": "fri"}, "2026-12-26 06:00", "2027-01-01T07:00:00+01:00"),
        ({"period": "monthly"}, "2026-01-31 08:00", "2026-02-01T07:00:00+01:00"),
    ],
)
def test_schedules_follow_the_local_clock(schedule, after, due):
    assert next_due(Schedule(name="a", **schedule), local(after)).isoformat() == due


@pytest.mark.parametrize(("span", "hours"), [("daily", 25), ("weekly", 7 * 24 + 1), ("monthly", 31 * 24 + 1)])
def test_calendar_periods_when_the_clocks_go_back(span, hours):
    assert calendar_period("2026-10-25", span, local("2026-12-01")).seconds == hours * 3600
