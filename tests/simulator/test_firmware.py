import pytest

PATH = "firmwaremanagement.cgi"


@pytest.mark.parametrize(("method", "enabled"), [("reboot", False), ("factoryDefault", True)])
async def test_only_a_factory_default_forgets_settings(cgi, simulator, method, enabled):
    boot = simulator.device.boot_id
    await cgi("ntp.cgi", "setNTPClientConfiguration", {"enabled": False})
    assert (await cgi(PATH, method))["data"] == {}
    assert simulator.device.boot_id != boot
    assert (await cgi("ntp.cgi", "getNTPInfo"))["data"]["client"]["enabled"] is enabled


async def test_status_and_refusals(cgi):
    assert (await cgi(PATH, "status"))["data"]["activeFirmwareVersion"] == "12.11.77"
    assert (await cgi(PATH, "factoryDefault", {"hard": True}))["error"]["code"] == 400
    assert (await cgi(PATH, "getProperties"))["error"]["code"] == 405
