import pytest

from edgemcp.simulator.apis.lights import Lights
from edgemcp.simulator.faults import Fault
from tests.support.agent import unlogged

CGI = "lightcontrol.cgi"


async def test_switching_a_light_by_its_type(agent):
    lights = (await agent.call("light_get_information"))["items"]
    assert agent.sent(CGI, "getLightInformation") == [{}]
    assert [(light["lightID"], light["lightState"]) for light in lights] == [("led0", False), ("led1", False)]
    result = await agent.call("light_set_active", lightID="white", active=True)
    assert agent.sent(CGI, "activateLight") == [{"lightID": "led1"}]
    assert unlogged(result) == {
        "lightID": "led1",
        "before": {"active": False},
        "after": {"active": True},
        "verified": True,
    }
    assert await agent.call("light_get_status", lightID="led1") == {"lightID": "led1", "active": True}
    assert agent.sent(CGI, "getLightStatus") == [{"lightID": "led1"}]
    assert "day and night" in (await agent.call("light_set_active", lightID="IR", active=False))["note"]
    assert agent.sent(CGI, "deactivateLight") == [{"lightID": "led0"}]


async def test_a_manual_intensity_ends_the_automatic_one(agent):
    await agent.call("light_set_active", lightID="led0", active=True)
    result = await agent.call("light_set_intensity", lightID="led0", intensity=70)
    assert agent.sent(CGI, "setAutomaticIntensityMode") == [{"lightID": "led0", "enabled": False}]
    assert agent.sent(CGI, "setManualIntensity") == [{"lightID": "led0", "intensity": 70}]
    now = await agent.call("light_get_current_intensity", lightID="led0")
    assert agent.sent(CGI, "getCurrentIntensity") == [{"lightID": "led0"}]
    assert now == {"lightID": "led0", "intensity": 70, "ranges": [{"low": 0, "high": 100}]}
    back = await agent.call("light_set_intensity", lightID="led0", **result["before"])
    assert back["after"] == {"intensity": 50, "automatic": True}


async def test_a_failure_halfway_names_what_was_changed(agent, simulator):
    simulator.fault = Fault("json-error", CGI, after=5)
    error = await agent.fails("CAMERA_ERROR", "light_set_intensity", lightID="led0", intensity=70)
    assert error["message"].endswith("already accepted: automatic off.")


async def test_refusals(agent, simulator):
    error = await agent.fails("INVALID_ARGUMENT", "light_set_intensity", lightID="led1", intensity=80)
    assert "0 to 50" in error["message"]
    await agent.fails("NOT_FOUND", "light_get_status", lightID="led7")
    await agent.fails("NOT_FOUND", "light_get_status", lightID="led")
    simulator.device.api(Lights).state["lights"]["led0"]["enabled"] = False
    await agent.fails("NOT_CONFIGURED", "light_set_active", lightID="led0", active=True)


@pytest.mark.parametrize("profile", ["q1656", "minimal"])
async def test_a_camera_without_a_lamp(agent):
    await agent.fails("NOT_SUPPORTED", "light_get_information")
