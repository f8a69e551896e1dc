"""Events are dated by the camera's clock and zone as they are when the event comes."""

from datetime import UTC, datetime, timedelta

import pytest

from edgemcp.journal import clock as module
from edgemcp.journal.clock import millis
from edgemcp.simulator.apis.clock import Clock


def readings(simulator):
    return sum("time.cgi" in request.path for request in simulator.requests)


@pytest.mark.parametrize("seconds", [-1_700_000_000, -3600, 20, 365 * 86400])
async def test_an_event_that_disagrees_has_the_offset_read_again(agent, simulator, seconds):
    clock, camera, device = agent.core.journal.clock, agent.core.camera, simulator.device
    await clock.read(camera)
    for step in (seconds, -seconds):
        device.step_clock(step)
        await clock.check_against(camera, device.now())
        assert clock.now() == pytest.approx(millis(device.now()), abs=3000)


async def test_an_event_has_a_new_zone_read(agent, simulator, monkeypatch):
    monkeypatch.setattr(module, "_FRESH_SECONDS", 0)
    clock, camera = agent.core.journal.clock, agent.core.camera
    await clock.read(camera)
    simulator.device.api(Clock).state["zone"] = "Asia/Tokyo"
    await clock.check_against(camera, simulator.device.now())
    assert str(clock.zone) == "Asia/Tokyo"


async def test_a_flood_of_wrong_stamps_does_not_flood_the_camera(agent, simulator):
    clock, before = agent.core.journal.clock, readings(simulator)
    for minutes in range(500):
        await clock.check_against(agent.core.camera, datetime.now(UTC) - timedelta(minutes=minutes))
    assert 0 < readings(simulator) - before <= 72
    assert clock.now() == pytest.approx(millis(datetime.now(UTC)), abs=3000)
