from datetime import UTC, datetime, timedelta

import pytest

from edgemcp.simulator.apis.clock import Clock
from edgemcp.simulator.apis.network import Ntp
from edgemcp.simulator.faults import Fault


@pytest.mark.parametrize("profile", ["factory"])
async def test_both_are_set_in_two_steps_and_undone(agent, simulator):
    wrong, arguments = simulator.device.clock_error, {"time_zone": "asia/tokyo", "time": "now"}
    plan = (await agent.call("set_time", **arguments, dry_run=True))["plan"]
    simulator.device.step_clock(1)
    assert len(plan) == 2 and (await agent.call("set_time", **arguments, dry_run=True))["plan"] == plan
    done = await agent.call("set_time", **arguments)
    assert agent.sent("iana/timeZone") == ["Asia/Tokyo"] and "no server" in done["warning"]
    journal = agent.core.journal.clock
    assert str(journal.zone) == "Asia/Tokyo" and abs(journal.now() / 1000 - datetime.now(UTC).timestamp()) < 10
    assert abs(simulator.device.clock_error) < timedelta(seconds=5)
    assert "+09:00" in str(await agent.call("get_time"))
    undone = await agent.call("undo_change", change_id=done["change_id"])
    assert undone["after"]["time_zone"] == "UTC" and abs(simulator.device.clock_error - wrong) < timedelta(seconds=6)


@pytest.mark.parametrize("profile", ["minimal"])
async def test_the_cgi_takes_a_time_in_the_new_zone_and_gets_its_posix_rule_back(agent):
    done = await agent.call("set_time", time_zone="Asia/Tokyo", time="2031-03-04 09:30")
    assert agent.sent("time.cgi", "setDateTime")[0]["dateTime"].startswith("2031-03-04T00:30:0")
    assert "override" in done["warning"] and "192.0.2.1" in done["warning"]
    await agent.call("undo_change", change_id=done["change_id"])
    old = {"posixTimeZone": "CET-1CEST,M3.5.0,M10.5.0/3", "enableDst": True}
    assert agent.sent("time.cgi", "setPosixTimeZone") == [old]


@pytest.mark.parametrize("profile", ["q1656", "minimal"])
async def test_undo_returns_to_the_zone_from_dhcp(agent, simulator):
    simulator.device.api(Clock).use_iana_zone("Europe/Prague", "dhcp")
    done = await agent.call("set_time", time_zone="Europe/Prague")
    assert (await agent.call("undo_change", change_id=done["change_id"]))["after"] == {"time_zone_from_dhcp": True}


async def test_a_clock_that_was_set_since_is_not_undone(agent, simulator):
    simulator.device.api(Ntp).state["enabled"] = False
    done = await agent.call("set_time", time="2031-03-04T09:30:00Z")
    assert "warning" not in done
    simulator.device.step_clock(600)
    await agent.fails("INVALID_ARGUMENT", "undo_change", change_id=done["change_id"])


@pytest.mark.parametrize(("kind", "code"), [("rest-error", "CAMERA_ERROR"), ("ignore-writes", "NOT_APPLIED")])
async def test_a_change_that_stops_after_the_zone_can_be_undone(agent, simulator, kind, code):
    simulator.fault = Fault(kind, "time/dateTime")
    error = await agent.fails(code, "set_time", time_zone="Asia/Tokyo", time="2031-03-04 09:30")
    assert str(agent.core.journal.clock.zone) == "Asia/Tokyo"
    assert (await agent.call("undo_change", change_id=error["change_id"]))["after"] == {"time_zone": "Europe/Stockholm"}


@pytest.mark.parametrize(
    ("zone", "candidate"),
    [("Europe/Prag", "Europe/Prague"), ("new york", "America/New_York"), ("Asia/Calcutta", "Asia/Kolkata")],
)
async def test_an_unknown_zone_is_refused_with_the_nearest(agent, zone, candidate):
    assert (await agent.fails("NOT_FOUND", "set_time", time_zone=zone))["candidates"][0] == candidate


@pytest.mark.parametrize("time", [None, "-2h", "2031-03-04", "2070-01-01 12:00"])
async def test_a_bad_time_is_refused_before_any_write(agent, time):
    await agent.fails("INVALID_ARGUMENT", "set_time", **({"time": time, "time_zone": "Europe/Prague"} if time else {}))
    assert agent.sent("", "PATCH") == []


async def test_the_refusal_of_the_parameter_names_the_tool(agent):
    result = await agent.raw("set_param", param="Time.POSIXTimeZone", value="UTC0")
    assert "set_time" in result.structured_content["hint"]
