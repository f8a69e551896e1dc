import asyncio

import pytest

from edgemcp.access import Caller
from edgemcp.simulator.apis.ptz import Ptz
from edgemcp.simulator.faults import Fault

MOVE = "ptz-control-ws_v1:continuousMove"
STOP = {"channel": 1, "panSpeedDeg": 0, "tiltSpeedDeg": 0, "zoomSpeedNormalized": 0}


@pytest.fixture
def ptz(simulator):
    return simulator.device.api(Ptz)


async def test_versions_and_capabilities(agent):
    assert await agent.call("ptzws_get_supported_versions") == {"apiVersions": ["1.0"]}
    assert agent.sent("apidiscovery.cgi", "getApiList") == [{}]
    result = await agent.call("ptzws_get_capabilities", camera="Yard")
    assert agent.sent("/vapix/ws/v1", "ptz-control-ws_v1:getCapabilities") == [{"channel": 1}]
    assert result["capabilities"]["channels"][0]["panSpeedDeg"] == {"min": -150, "max": 150}


@pytest.mark.parametrize("profile", ["q1656"])
@pytest.mark.parametrize("tool", ["ptzws_get_supported_versions", "ptzws_get_capabilities", "ptzws_continuous_move"])
async def test_a_camera_without_it(agent, tool):
    await agent.fails("NOT_SUPPORTED", tool)


async def test_a_move_stops_by_itself(agent, ptz):
    result = await agent.call("ptzws_continuous_move", pan=-60, zoom=0.5, seconds=0.05)
    assert agent.sent("/vapix/ws/v1", MOVE) == [STOP | {"panSpeedDeg": -60, "zoomSpeedNormalized": 0.5}, STOP]
    assert result["after"]["pan"] < 0 and result["after"]["zoom"] > 1 and not ptz.is_moving()
    assert str(result["after"]["pan"]) in str(await agent.call("ptz_query"))


async def test_no_speed_stops_a_move_under_way(agent, ptz):
    ptz.drive("pan", 10)
    assert (await agent.call("ptzws_continuous_move"))["verified"] is True
    assert not ptz.is_moving()


async def test_a_refused_move_needs_no_stop(agent):
    await agent.fails("INVALID_ARGUMENT", "ptzws_continuous_move", pan=900)
    assert len(agent.sent("/vapix/ws/v1", MOVE)) == 1


async def test_a_broken_socket_is_opened_again_for_the_stop(agent, simulator, ptz):
    simulator.fault = Fault("drop", "/vapix/ws", after=2, times=1)
    assert (await agent.call("ptzws_continuous_move", pan=60, seconds=0.05))["verified"] is True
    assert not ptz.is_moving()
    simulator.fault = Fault("drop", "/vapix/ws", after=1, times=1)
    await agent.fails("OUTCOME_UNKNOWN", "ptzws_continuous_move", pan=60)
    assert agent.sent("/vapix/ws/v1", MOVE)[-1] == STOP
    simulator.fault = Fault("drop", "/vapix/ws", after=2)
    error = await agent.fails("OUTCOME_UNKNOWN", "ptzws_continuous_move", pan=60, seconds=0.05)
    assert "still be moving" in error["message"] and ptz.is_moving()


async def test_a_cancelled_move_is_stopped(agent, ptz):
    dispatcher = agent.core.dispatcher
    call = asyncio.create_task(dispatcher.call(Caller("test"), "ptzws_continuous_move", {"pan": 5, "seconds": 20}))
    while not ptz.is_moving() and not call.done():
        await asyncio.sleep(0.005)
    for write in dispatcher._writes:
        write.cancel()
    await asyncio.wait([call])
    assert call.cancelled() and not ptz.is_moving()
