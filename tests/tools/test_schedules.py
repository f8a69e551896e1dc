import pytest

from edgemcp.simulator.faults import Fault

NIGHT = "DTSTART:19700101T220000\nDTEND:19700102T060000\nRRULE:FREQ=DAILY"
PULSE = "DTSTART:19700101T000000\nRRULE:FREQ=MINUTELY;INTERVAL=10"


@pytest.mark.parametrize(("profile", "base"), [("everything", "/v2"), ("q1656", "/v2beta")])
async def test_the_life_of_a_schedule(agent, base):
    created = await agent.call("eventschedule_create", name="Night", schedule=NIGHT.replace("\n", "\r\n") + "\r\n")
    assert agent.sent(f"/event-schedules{base}/schedules", "POST") == [{"name": "Night", "schedule": NIGHT}]
    key = created["id"]
    assert created["after"] == {"id": key, "name": "Night", "schedule": NIGHT, "scheduleType": "INTERVAL"}

    updated = await agent.call("eventschedule_update", id="nigh", schedule=PULSE)
    assert agent.sent(f"/schedules/{key}", "PATCH") == [{"schedule": PULSE}]
    assert updated["before"] == {"name": "Night", "schedule": NIGHT}
    listed = (await agent.call("eventschedule_list"))["schedules"]
    assert listed[-1] == {"id": key, "name": "Night", "schedule": PULSE, "scheduleType": "PULSE"}

    await agent.fails("NOT_FOUND", "eventschedule_remove", id="nigh")
    assert (await agent.call("eventschedule_remove", id="Night"))["before"] == listed[-1]
    assert agent.sent(f"/schedules/{key}", "DELETE") == [{}]
    assert (await agent.call("eventschedule_list"))["schedules"] == listed[:-1]


@pytest.mark.parametrize("key", ["site.night", "a/b c?d#e", "../../../log/v1"])
async def test_any_id_stays_one_segment(agent, key):
    assert (await agent.call("eventschedule_create", id=key, name="Night", schedule=NIGHT))["id"] == key
    assert (await agent.call("eventschedule_update", id=key, name="Dark"))["after"]["name"] == "Dark"
    assert (await agent.call("eventschedule_remove", id=key))["verified"]


async def test_refusals(agent):
    for schedule in ("nights", f"BEGIN:VEVENT\n{NIGHT}\nEND:VEVENT", "DTSTART:tomorrow", ""):
        await agent.fails("INVALID_ARGUMENT", "eventschedule_create", name="Night", schedule=schedule)
    taken = "com.axis.schedules.weekends"
    await agent.fails("INVALID_ARGUMENT", "eventschedule_create", id=taken, name="Night", schedule=NIGHT)
    await agent.fails("INVALID_ARGUMENT", "eventschedule_create", id="..", name="Night", schedule=NIGHT)
    await agent.fails("INVALID_ARGUMENT", "eventschedule_update", id=taken)
    await agent.fails("AMBIGUOUS", "eventschedule_update", id="hours", name="Open")
    assert len((await agent.call("eventschedule_list"))["schedules"]) == 4


@pytest.mark.parametrize(
    ("hours", "lines"),
    [
        ("mon-fri 18:00-06:00", "DTSTART:19700105T180000 DTEND:19700106T060000 RRULE:FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"),
        ("sat,sun 00:00-24:00", "DTSTART:19700110T000000 DTEND:19700111T000000 RRULE:FREQ=WEEKLY;BYDAY=SA,SU"),
        ("8:30 to 9:00", "DTSTART:19700105T083000 DTEND:19700105T090000 RRULE:FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR,SA,SU"),
        ("2026-12-31 22:00-00:00", "DTSTART:20261231T220000 DTEND:20270101T000000"),
    ],
)
async def test_hours_become_a_calendar(agent, hours, lines):
    created = await agent.call("eventschedule_create", name="Closed", hours=hours)
    assert created["after"]["schedule"].splitlines() == lines.split()


async def test_a_change_of_hours_is_undone(agent):
    before = await agent.call("eventschedule_list")
    changed = await agent.call("eventschedule_update", id="Weekends", hours="fri-sun 20:00-05:00")
    assert changed["after"]["schedule"].endswith("BYDAY=FR,SA,SU")
    await agent.call("undo_change", change_id=changed["change_id"])
    assert await agent.call("eventschedule_list") == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"hours": "mon-fri 18:00-06:00, sat 00:00-24:00"}, "has 18:00-06:00 and 00:00-24:00"),
        ({"hours": "workdays 18:00-06:00"}, "'workdays' is not a weekday"),
        ({"hours": "08:00-08:00"}, "has no length"),
        ({"hours": "9999-12-31 22:00-06:00"}, "out of range"),
        ({"hours": "22:00-06:00", "schedule": NIGHT}, "not both"),
        ({}, "Give hours"),
    ],
)
async def test_hours_that_one_schedule_cannot_hold_are_refused(agent, arguments, cause):
    error = await agent.fails("INVALID_ARGUMENT", "eventschedule_create", name="Closed", **arguments)
    assert cause in error["message"]


async def test_a_camera_without_rest_has_its_schedules_in_soap(agent, simulator):
    by_rest = await agent.call("eventschedule_list")
    simulator.fault = Fault("404", "/config/")
    assert await agent.call("eventschedule_list") == by_rest
    created = await agent.call("eventschedule_create", name="<Night>", schedule=NIGHT)
    assert created["after"] == {"id": created["id"], "name": "<Night>", "schedule": NIGHT, "scheduleType": "INTERVAL"}
    await agent.fails("NOT_SUPPORTED", "eventschedule_update", id="<Night>", name="Dark", dry_run=True)
    removed = await agent.call("eventschedule_remove", id="<Night>")
    await agent.call("undo_change", change_id=removed["change_id"])
    await agent.call("undo_change", change_id=created["change_id"])
    assert await agent.call("eventschedule_list") == by_rest
