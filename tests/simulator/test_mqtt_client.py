import pytest

from edgemcp.simulator.apis.mqtt_client import MqttClient

PATH = "mqtt/client.cgi"
LEAST = {"server": {"protocol": "ssl", "host": "b"}, "clientId": "c", "cleanSession": True}


@pytest.mark.parametrize(
    ("extra", "stored"),
    [
        ({}, ""),
        ({"password": "*****"}, "*****"),
        ({"password": "new", "keepExistingPassword": True}, "demo-broker-password"),
    ],
)
async def test_configuring_replaces_everything(cgi, simulator, extra, stored):
    await cgi(PATH, "configureClient", LEAST | extra)
    config = (await cgi(PATH, "getClientStatus"))["data"]["config"]
    assert (config["server"]["port"], config.get("username")) == (8883, None)
    assert config.get("password") == ("*****" if stored else None)
    assert simulator.device.api(MqttClient).state["password"] == stored


async def test_activation_and_required_members(cgi):
    await cgi(PATH, "activateClient")
    assert (await cgi(PATH, "getClientStatus"))["data"]["status"]["state"] == "active"
    assert (await cgi(PATH, "configureClient", {"server": LEAST["server"]}))["error"]["code"] == 2103
