"""Questions to a journal in real SQLite whose rows the test has written."""

from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edgemcp.camera.device import clock as camera_clock
from edgemcp.camera.device.clock import zone_named
from edgemcp.common.intervals import covered, gaps
from edgemcp.common.times import Period
from edgemcp.journal import clock, event_queries
from edgemcp.journal.coverage import Coverage, Gap
from edgemcp.simulator.faults import BROKEN_REPLIES, Fault
from tests.support.catalog import each_tool
from tests.support.journal import store

NOW = datetime(2026, 11, 15, tzinfo=UTC)
MINUTE = 60_000
SPANS = st.lists(st.tuples(st.integers(-5, 45), st.integers(-5, 45)), max_size=8)


def at(text):
    return round(datetime.fromisoformat(text).timestamp() * 1000)


@pytest.fixture
def zone(monkeypatch):
    """Stops the clocks at NOW, on a camera that reports its zone under one key only."""

    def use(key, name):
        async def read_time(_camera):
            return {"localDateTime": NOW.astimezone(zone_named(name)).isoformat(), key: name}

        monkeypatch.setattr(camera_clock, "read_time", read_time)
        monkeypatch.setattr("edgemcp.storage.clock.host_time", NOW.timestamp)

    use("timeZone", "UTC")
    return use


@given(SPANS)
def test_gaps_and_covered_parts_are_exactly_the_moments_without_and_with_a_span(spans):
    heard = {moment for start, end in spans for moment in range(start, end) if 0 <= moment < 40}
    found = gaps(spans, 0, 40)
    assert [moment for start, end in found for moment in range(start, end)] == sorted(set(range(40)) - heard)
    assert {moment for start, end in covered(spans, 0, 40) for moment in range(start, end)} == heard
    assert all(first[1] < second[0] for first, second in pairwise(found))
    assert Coverage(
        Period(clock.moment(0, UTC), clock.moment(40, UTC)), [Gap(*gap, "not_listening") for gap in found]
    ).percent(10, 30) == pytest.approx(len(heard & set(range(10, 30))) * 5, abs=0.11)


@pytest.mark.parametrize(
    ("key", "name", "day", "offset", "hours"),
    [
        ("timeZone", "Asia/Seoul", "2026-06-10", "+09:00", 24),
        ("posixTimeZone", "KST-9", "2026-06-10", "+09:00", 24),
        ("timeZone", "Asia/Kathmandu", "2026-06-10", "+05:45", 24),
        ("posixTimeZone", "<+0545>-5:45", "2026-06-10", "+05:45", 24),
        ("timeZone", "Europe/Prague", "2026-03-29", "+01:00", 23),
        ("timeZone", "Europe/Prague", "2026-10-25", "+02:00", 25),
        ("posixTimeZone", "<UTC1>-1<UTC2>-2,M3.5.0/2:00:00,M10.5.0/3:00:00", "2026-03-29", "+01:00", 23),
        ("posixTimeZone", "CET-1CEST,M3.5.0,M10.5.0/3", "2026-10-25", "+02:00", 25),
    ],
)
async def test_hours_and_days_are_the_cameras_own(agent, zone, key, name, day, offset, hours):
    zone(key, name)
    midnight, following = at(f"{day}T00:00{offset}"), str(datetime.fromisoformat(day) + timedelta(days=1))
    moments = range(midnight - 3000 * MINUTE, midnight + 3000 * MINUTE, 15 * MINUTE)
    await store(agent, [(moments[0], moments[-1])], [(moment, moment) for moment in moments])
    by_hour = (await agent.call("events_stats", start=day, end=following, by="hour"))["groups"]
    assert [group["count"] for group in by_hour] == [4] * hours and by_hour[0]["start"] == f"{day}T00:00:00{offset}"
    assert len({group["start"] for group in by_hour}) == hours and all(":00:00" in group["start"] for group in by_hour)
    by_day = (await agent.call("events_stats", start=f"{day}T00:00{offset}", end=following[:10] + " 06:00", by="day"))[
        "groups"
    ]
    assert [group["count"] for group in by_day] == [4 * hours, 24]


@pytest.mark.parametrize("order", ["newest", "oldest"])
async def test_pages_add_up_also_within_one_millisecond(agent, zone, order):
    start = at("2026-11-14T12:00Z")
    await store(agent, [], [(start + number // 5 * 1000, start + 100_000 + number * 1000) for number in range(23)])
    seen, more = [], {}
    while more is not None:
        page = await agent.call("events_search", order=order, limit=4, **more)
        seen += [event["end"] for event in page["events"]]
        more = {"cursor": page["truncated"]["cursor"]} if "truncated" in page else None
    assert seen == sorted(set(seen), reverse=order == "newest") and len(seen) == page["total"] == 23


async def test_what_began_before_the_period_is_shown_and_not_counted(agent, zone):
    start = at("2026-11-14T22:00Z")
    await store(
        agent, [], [(start - 600 * MINUTE, start + MINUTE), (start - 5000, start + 5000), (start - 9000, start - 10)]
    )
    result = await agent.call("events_search", start="2026-11-14 22:00")
    assert (result["total"], [each["seconds"] for each in result["already_active"]]) == (None, [10, 36060])


async def test_overlapping_detections_are_one_incident(agent, zone):
    start = at("2026-11-14T22:00Z")
    await store(agent, [], [(start, start + 10 * MINUTE), (start + 20 * MINUTE, start + 21 * MINUTE)])
    await store(agent, [], [(start + MINUTE, start + 2 * MINUTE), (start + 10 * MINUTE + 20_000,) * 2], "object", "Bay")
    await store(agent, [], [(start, start + 60 * MINUTE)], "night", "Night mode")
    first = await agent.call("events_recap", limit=1)
    assert (first["total"], first["incidents"][0]["seconds"]) == (2, 620)
    assert first["incidents"][0]["what"] == {"object: Bay": 2, "motion: Yard": 1}
    rest = await agent.call("events_recap", start=first["truncated"]["hint"].partition("start=")[2].rstrip("."))
    assert [incident["start"] for incident in rest["incidents"]] == ["2026-11-14T22:20:00+00:00"]


async def test_a_recap_of_too_many_events_says_where_it_stopped(agent, zone, monkeypatch):
    monkeypatch.setattr(event_queries, "MOST_RECAPPED", 3)
    start = at("2026-11-14T22:00Z")
    await store(agent, [], [(start + second * 1000,) * 2 for second in range(5)])
    recap = await agent.call("events_recap")
    assert "total" not in recap and "22:00:03" in recap["truncated"]["hint"]
    assert (recap["incidents"][0]["events"], recap["incidents"][0]["may_last_longer"]) == (3, True)


@pytest.mark.parametrize(("start", "end"), [("-32d", "now"), ("2027-01-01", "2027-01-02"), ("yesterday", "yesterday")])
async def test_periods_that_are_refused(agent, zone, start, end):
    await agent.fails("INVALID_ARGUMENT", "events_search", start=start, end=end)


@each_tool(lambda tool: tool.toolset == "history")
async def test_no_answer_without_the_cameras_clock(tool, agent, simulator):
    for kind in set(BROKEN_REPLIES) - {"hang", "endless", "401"}:
        simulator.fault = Fault(kind)
        assert (await agent.raw(tool.name, **tool.example)).is_error, kind
