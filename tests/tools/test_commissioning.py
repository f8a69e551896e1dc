"""A factory-fresh camera is set up through MCP alone, tried with visitors, and set back."""

import asyncio
import copy
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from edgemcp.camera.analytics.scenarios import read_object_analytics
from edgemcp.simulator.apis.action_rules import ActionRules
from edgemcp.simulator.apis.event_bus import EventBus
from edgemcp.simulator.apis.lights import Lights
from edgemcp.simulator.apis.storage import Recordings
from edgemcp.simulator.faults import Fault
from edgemcp.simulator.walks import stand, walk

# Noon there is night in UTC, so a camera that is left in UTC acts at the wrong hours.
SITE = {"time_zone": "Asia/Tokyo", "retention_days": 14}
YARD = [{"x": 0.5, "y": 0.6}, {"x": 0.95, "y": 0.6}, {"x": 0.95, "y": 0.95}, {"x": 0.5, "y": 0.95}]
INSIDE, OUTSIDE = (0.75, 0.8), (0.25, 0.8)
WEDNESDAY, SUNDAY = 2, 6


@pytest.fixture
def profile():
    return "factory"


async def set_up_of(agent):
    """All that the camera stores, but for its video, its past events and the counters that give rules their ids."""
    device = agent.simulator.device
    states = {kind.__name__: api.state for kind, api in device.apis.items() if kind not in (Recordings, EventBus)}
    states["ObjectAnalytics"] = await read_object_analytics(agent.core.camera)
    rules = device.api(ActionRules).state
    states |= {"ActionRules": (rules.rules, rules.configurations), "parameters": device.parameters.values}
    return copy.deepcopy(states)


def statuses(report):
    return {each["check"]: each["status"] for each in report["checks"]}


@contextmanager
def next_week(device, weekday, hour):
    """Lets time pass until that hour at the site, and comes back."""
    now = datetime.now(ZoneInfo(SITE["time_zone"]))
    seconds = (now.replace(hour=hour, minute=0) + timedelta(days=7 + weekday - now.weekday()) - now).total_seconds()
    device.step_clock(seconds)
    yield
    device.step_clock(-seconds)


async def reactions(device, visit):
    """Whether the white light came on, and how many recordings began. Returns when both have ended."""
    light, recordings = device.api(Lights).state["lights"]["led1"], device.api(Recordings).state
    visiting, known, was_lit = asyncio.ensure_future(visit), len(recordings), False
    async with asyncio.timeout(30):
        while not visiting.done() or light["lightState"] or any(each.stop is None for each in recordings[known:]):
            was_lit |= light["lightState"]
            await asyncio.sleep(0)
    await visiting
    return was_lit, len(recordings) - known


@pytest.mark.parametrize("has_rest", [True, False], ids=["rest", "soap"])
async def test_a_new_camera_is_commissioned_and_set_back(agent, simulator, has_rest):
    device, results, paths = simulator.device, [], set()
    simulator.fault = None if has_rest else Fault("404", "/config/")
    first_set_up, first_clock_error = await set_up_of(agent), device.clock_error

    async def call(tool, /, **arguments):
        results.append(await agent.call(tool, **arguments))
        paths.update(request.path for request in simulator.requests if request.method == "POST")
        return results[-1]

    fresh = await call("commissioning_check", **SITE)
    assert fresh["verdict"] == "fail"
    assert {statuses(fresh)[name] for name in ("clock", "recording", "retention", "rules")} == {"fail"}

    await call("set_time", time_zone=SITE["time_zone"], time="now")
    await call("ntp_set_client_configuration", serversSource="static", staticServers=["ntp.example.net"])
    await call("storage_set_retention", days=SITE["retention_days"])
    await call("recording_set_continuous", enabled=True)
    await call("take_snapshot")
    await call("aoa_create_scenario", name="Yard", type="area", points=YARD, classes=["human"], seconds=20)
    await call("eventschedule_create", name="Closed", hours="mon-fri 18:00-06:00")
    actions = [{"type": "light"}, {"type": "record"}]
    await call("action_rule_create", name="Loiterer", scenario="Yard", schedule="Closed", actions=actions)
    finished = await call("commissioning_check", **SITE)

    assert finished["verdict"] == "pass" and len(statuses(finished)) == 7, finished
    assert len(results) <= 15
    assert ("/config/rest/action-rules/v2/rules" in paths) == has_rest
    assert abs(device.now() - datetime.now(UTC)) < timedelta(seconds=10)
    assert [(each.kind, each.stop) for each in device.api(Recordings).state] == [("continuous", None)]

    with next_week(device, WEDNESDAY, 12):
        assert await reactions(device, stand(device, INSIDE, 30)) == (False, 0)
    with next_week(device, WEDNESDAY, 23):
        assert await reactions(device, walk(device, [OUTSIDE, INSIDE, OUTSIDE], 15)) == (False, 0)
        assert await reactions(device, stand(device, OUTSIDE, 30)) == (False, 0)
        assert await reactions(device, stand(device, INSIDE, 30, kind="car")) == (False, 0)
        assert await reactions(device, stand(device, INSIDE, 30)) == (True, 1)
    with next_week(device, SUNDAY, 23):
        assert await reactions(device, stand(device, INSIDE, 30)) == (False, 0)

    changes = [each for each in results if "change_id" in each]
    assert len(changes) == 7 and all(each["verified"] for each in changes)
    for change in reversed(changes):
        assert (await agent.call("undo_change", change_id=change["change_id"]))["verified"]
    assert await set_up_of(agent) == first_set_up
    assert abs(device.clock_error - first_clock_error) < timedelta(seconds=10)
    assert all(each.stop for each in device.api(Recordings).state)
    assert statuses(await agent.call("commissioning_check", **SITE)) == statuses(fresh)
