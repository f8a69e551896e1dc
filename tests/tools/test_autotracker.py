from edgemcp.simulator.apis.autotracker import Autotracker
from tests.support.agent import unlogged


async def test_automatic_tracking(agent):
    result = await agent.call("autotracker_set_state", enabled=True)
    assert agent.sent("ptz-autotracking/operator.cgi", "setAutotrackingState") == [{"enabled": True}]
    assert unlogged(result) == {"before": {"enabled": False}, "after": {"enabled": True}, "verified": True}
    read = await agent.call("autotracker_get_settings")
    assert agent.sent("ptz-autotracking/viewer.cgi", "getAutotrackingSettings") == [{}]
    assert (read["state"], read["service"]) == ({"enabled": True}, {"active": True})
    assert read["settings"]["profiles"][0]["name"] == "Gate"


async def test_following_and_letting_go(agent):
    await agent.call("autotracker_set_target", targetId=57)
    assert agent.sent("operator.cgi", "setAutotrackingTarget") == [{"targetId": 57}]
    assert await agent.call("autotracker_get_target") == {"targetId": 57, "tracking": True}
    assert agent.sent("viewer.cgi", "getAutotrackingTarget") == [{}]
    await agent.call("autotracker_set_target", targetId=-1)
    assert await agent.call("autotracker_get_target") == {"targetId": -1, "tracking": False}


async def test_bare_error_numbers_are_explained(agent, simulator):
    assert "No object" in (await agent.fails("NOT_FOUND", "autotracker_set_target", targetId=3))["message"]
    simulator.device.api(Autotracker).state["active"] = False
    error = await agent.fails("NOT_CONFIGURED", "autotracker_set_target", targetId=57)
    assert "switched off" in error["message"] and error["camera"]["code"] == 1110
