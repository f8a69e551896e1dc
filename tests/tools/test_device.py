import pytest

from edgemcp.simulator.faults import Fault
from edgemcp.simulator.parameters import constant


async def test_identity(agent):
    info = await agent.call("get_device_info")
    assert (info["ProdNbr"], info["Version"]) == ("SIM-4K", "12.11.77")
    assert agent.sent("basicdeviceinfo.cgi", "getAllProperties") == [{}]
    chosen = await agent.call("get_device_properties", propertyList=["prodnbr", "Soc"])
    assert chosen == {"ProdNbr": "SIM-4K", "Soc": "Axis Artpec-8"}
    error = await agent.fails("NOT_FOUND", "get_device_properties", propertyList=["ProdNbr", "Colour"])
    assert "Colour" in error["message"]


async def test_system_status(agent):
    status = await agent.call("get_system_status")
    assert agent.sent("temperaturecontrol.cgi") == [{"action": "statusall"}]
    assert agent.sent("disks/list.cgi") == [{"diskid": "all"}]
    assert isinstance(status["temperature"]["sensors"][0]["Celsius"], float)
    assert [disk["status"] for disk in status["disks"]] == ["OK", "disconnected"]


@pytest.mark.parametrize("profile", ["minimal"])
async def test_system_status_says_what_it_could_not_read(agent):
    status = await agent.call("get_system_status")
    assert [(gap["part"], gap["code"]) for gap in status["unavailable"]] == [
        ("temperature", "NOT_SUPPORTED"),
        ("disks", "NOT_SUPPORTED"),
    ]
    assert "disks" not in status


async def test_readiness_is_typed_since_the_string_no_would_read_as_true(agent):
    ready = await agent.call("get_systemready", timeoutSeconds=60)
    assert agent.sent("systemready.cgi") == [{"timeout": 40}]
    assert (ready["systemready"], ready["needsetup"], type(ready["uptime"])) == (True, False, int)


async def test_time_comes_from_rest_only_where_the_cgi_is_gone(agent, simulator):
    assert (await agent.call("get_time"))["timeZone"] == "Europe/Stockholm"
    assert agent.sent("time.cgi", "getDateTimeInfo") == [{}]
    simulator.fault = Fault("404", "time.cgi")
    assert (await agent.call("get_time"))["timeZone"] == "Europe/Stockholm"
    assert agent.sent("/config/rest/time/v2", "GET") == [{}]
    simulator.fault = Fault("500", "time.cgi")
    await agent.fails("CAMERA_ERROR", "get_time")


async def test_api_list(agent):
    apis = (await agent.call("get_api_list"))["apiList"]
    assert agent.sent("apidiscovery.cgi", "getApiList") == [{}]
    assert {api["id"]: api["version"] for api in apis}["basic-device-info"] == "1.3"


@pytest.mark.parametrize(
    ("profile", "ptz"),
    [("q1656", {"supported": True, "digital": True, "enabled": False}), ("minimal", {"supported": None})],
)
async def test_capabilities_tell_a_ptz_that_is_switched_off(agent, ptz):
    capabilities = await agent.call("get_capabilities")
    assert {"action": "list", "group": "Properties"} in agent.sent("param.cgi")
    assert capabilities["ptz"] == ptz
    assert "1280x720" in capabilities["features"]["resolutions"]


async def test_firmware(agent):
    assert (await agent.call("get_firmware_properties"))["activeFirmwareVersion"] == "12.11.77"
    assert agent.sent("firmwaremanagement.cgi", "status") == [{}]


async def test_reboot(agent):
    boot = (await agent.call("get_systemready"))["bootid"]
    assert (await agent.call("reboot_camera", confirm="true"))["verified"] is None
    assert agent.sent("firmwaremanagement.cgi", "reboot") == [{}]
    assert (await agent.call("get_systemready"))["bootid"] != boot


@pytest.mark.parametrize("tool", ["reboot_camera", "factory_default"])
@pytest.mark.parametrize("confirm", [False, "false", "False", "no", "yes", "", 0, 1, None, [True]])
async def test_only_true_confirms(agent, tool, confirm):
    await agent.fails("CONFIRMATION_REQUIRED", tool, confirm=confirm)
    assert agent.sent("") == []


@pytest.mark.parametrize(("hard", "mode"), [("false", "soft"), (None, "soft"), (True, "hard")])
async def test_factory_default(agent, hard, mode):
    await agent.call("set_param", param="Image.I0.Name", value="Changed")
    await agent.call("factory_default", confirm=True, hard=hard)
    assert agent.sent("firmwaremanagement.cgi", "factoryDefault") == [{"factoryDefaultMode": mode}]
    assert (await agent.call("get_view_areas"))["view_areas"][0]["name"] == "Yard"


async def test_a_feature_is_true_false_or_not_stated(agent, simulator):
    assert (await agent.call("get_capabilities"))["features"]["temperature_sensors"] is True
    simulator.device.parameters["Properties.TemperatureSensor.TemperatureSensor"] = "no"
    assert (await agent.call("get_capabilities"))["features"]["temperature_sensors"] is False
    simulator.device.parameters.remove("Properties.TemperatureSensor")
    assert (await agent.call("get_capabilities"))["features"]["temperature_sensors"] is None


async def test_ptz_is_enabled_if_any_view_area_is_unlocked(agent, simulator):
    async def is_enabled():
        return (await agent.call("get_capabilities"))["ptz"]["enabled"]

    tree = simulator.device.parameters
    tree["PTZ.Various.V1.Locked"] = "true"
    tree.define("PTZ.Various.V8", {"Locked": constant("false")})
    assert await is_enabled() is True
    for name in tree.names("PTZ.Various.*.Locked"):
        tree[name] = "true"
    assert await is_enabled() is False
    tree.remove("PTZ")
    assert await is_enabled() is None
