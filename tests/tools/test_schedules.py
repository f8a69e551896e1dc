import pytest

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
