import pytest

from edgemcp.simulator.apis.mqtt_client import MqttClient
from edgemcp.simulator.faults import Fault

BROKER = {"protocol": "tcp", "host": "broker.example.net"}
OTHER = BROKER | {"host": "other.example.net"}
STORED = "demo-broker-password"


@pytest.fixture
def client(simulator):
    return simulator.device.api(MqttClient)


async def test_status(agent):
    result = await agent.call("mqtt_get_client_status")
    assert agent.sent("mqtt/client.cgi", "getClientStatus") == [{}]
    assert result["status"].keys() == {"state", "connectionStatus"} and result["config"]["password"] == "***"


async def test_a_small_change_keeps_the_rest_and_the_password(agent, client):
    result = await agent.call("mqtt_configure_client", server=BROKER, keepAliveInterval=20)
    assert agent.sent("mqtt/client.cgi", "configureClient") == [
        {
            "server": BROKER | {"port": 1883},
            "username": "camera",
            "keepExistingPassword": True,
            "clientId": "client_00408C51A001",
            "cleanSession": False,
            "keepAliveInterval": 20,
            "connectTimeout": 60,
            "autoReconnect": True,
            "deviceTopicPrefix": "axis/00408C51A001",
            "lastWillTestament": {"useDefault": True},
        }
    ]
    assert result["verified"] is True and client.state["password"] == STORED
    assert (await agent.call("mqtt_get_client_status"))["config"]["keepAliveInterval"] == 20


@pytest.mark.parametrize(
    "move",
    [
        {"server": OTHER},
        {"server": BROKER | {"port": 1884}},
        {"server": BROKER | {"protocol": "ws", "port": 1883}},
        {"server": BROKER, "httpProxy": "http://proxy.example.net:3128"},
        {"server": BROKER, "httpsProxy": "http://proxy.example.net:3128"},
    ],
)
async def test_the_password_follows_to_a_new_place_only_when_told_to(agent, client, move):
    error = await agent.fails("INVALID_ARGUMENT", "mqtt_configure_client", **move)
    assert "keepExistingPassword" in error["hint"] and agent.sent("mqtt/client.cgi", "configureClient") == []
    await agent.call("mqtt_configure_client", **move, keepExistingPassword=True)
    assert client.state["password"] == STORED


async def test_a_new_password_and_none(agent, client):
    result = await agent.call("mqtt_configure_client", server=OTHER, password="tiny")
    assert (result["verified"], client.state["password"]) == (None, "tiny") and "tiny" not in str(result)
    result = await agent.call("mqtt_configure_client", server=BROKER, username="", keepExistingPassword=False)
    assert (result["verified"], client.state["password"]) == (True, "") and "erased" in result["note"]
    assert (await agent.call("mqtt_configure_client", server=OTHER))["verified"] is True


async def test_a_password_that_was_not_erased(agent, simulator):
    simulator.fault = Fault("ignore-writes")
    await agent.fails("NOT_APPLIED", "mqtt_configure_client", server=BROKER, keepExistingPassword=False)


@pytest.mark.parametrize(
    "arguments",
    [
        {"password": "***"},
        {"password": "new", "keepExistingPassword": True},
        {"httpProxy": "http://anna:***@proxy", "keepExistingPassword": True},
        {"ssl": {"validateServerCert": True}},
        {"server": BROKER | {"basepath": "mqtt"}},
        {"server": BROKER | {"host": "mqtt://broker.example.net"}},
        {"connectMessage": {"topic": "up"}},
        {"connectMessage": {"useDefault": True, "topic": "up"}},
    ],
)
async def test_refused_configurations(agent, arguments):
    await agent.fails("INVALID_ARGUMENT", "mqtt_configure_client", **{"server": BROKER} | arguments)
    assert agent.sent("mqtt/client.cgi", "configureClient") == []


@pytest.mark.parametrize("proxy", ["http://anna:hunter2@proxy:3128", "anna:hunter2@proxy:3128"])
async def test_a_proxy_login_is_hidden_and_survives_being_sent_back(agent, client, proxy):
    result = await agent.call("mqtt_configure_client", server=BROKER, httpProxy=proxy, keepExistingPassword=True)
    assert result["after"]["httpProxy"] == proxy.replace("hunter2", "***")
    await agent.call("mqtt_configure_client", **result["after"])
    assert client.state["config"]["httpProxy"] == proxy


async def test_nested_settings_merge_and_before_sets_everything_back(agent, client):
    factory, secure = dict(client.state["config"]), BROKER | {"protocol": "wss"}
    first = await agent.call(
        "mqtt_configure_client",
        server=secure | {"basepath": "mqtt"},
        ssl={"CACertID": "Site CA"},
        connectMessage={"topic": "up", "message": "1"},
        lastWillTestament={"enabled": False},
        keepExistingPassword=True,
    )
    await agent.call(
        "mqtt_configure_client", server=secure, ssl={"validateServerCert": True}, connectMessage={"qos": 1}
    )
    config = client.state["config"]
    assert config["server"] == secure | {"port": 443, "basepath": "mqtt"} and "lastWillTestament" not in config
    assert config["ssl"] == {"validateServerCert": True, "CACertID": "Site CA"}
    assert config["connectMessage"] == {"useDefault": False, "topic": "up", "message": "1", "retain": False, "qos": 1}
    await agent.call("mqtt_configure_client", **first["before"], keepExistingPassword=True)
    assert client.state["config"] == factory


async def test_switching_on_and_off(agent, simulator):
    await agent.call("mqtt_activate_client")
    assert agent.sent("mqtt/client.cgi", "activateClient") == [{}]
    assert (await agent.call("mqtt_get_client_status"))["status"]["state"] == "active"
    simulator.fault = Fault("ignore-writes")
    await agent.fails("NOT_APPLIED", "mqtt_deactivate_client")
    simulator.fault = None
    await agent.call("mqtt_deactivate_client")
    assert agent.sent("mqtt/client.cgi", "deactivateClient") == [{}]
    assert (await agent.call("mqtt_get_client_status"))["status"]["state"] == "inactive"


async def test_publication_keeps_its_options_and_takes_the_event_services_prefixes(agent):
    await agent.fails("INVALID_ARGUMENT", "mqtt_configure_event_publication", eventFilterList=[], topicPrefix="custom")
    await agent.call("mqtt_configure_event_publication", eventFilterList=[], customTopicPrefix="yard")
    await agent.call("mqtt_configure_event_publication", eventFilterList=[{"topicFilter": "tns1:Device/tnsaxis:IO//."}])
    config = {
        "topicPrefix": "custom",
        "customTopicPrefix": "yard",
        "appendEventTopic": True,
        "includeTopicNamespaces": True,
        "includeSerialNumberInPayload": False,
        "eventFilterList": [{"topicFilter": "onvif:Device/axis:IO//.", "qos": 0, "retain": "none"}],
    }
    assert agent.sent("mqtt/event.cgi", "configureEventPublication") == [config]
    assert await agent.call("mqtt_get_event_publication_config") == {"eventPublicationConfig": config}
    assert agent.sent("mqtt/event.cgi", "getEventPublicationConfig") == [{}]


async def test_subscriptions(agent, simulator):
    wild = {"topicFilter": "site/#", "qos": 1}
    await agent.fails("INVALID_ARGUMENT", "mqtt_configure_subscription", mqttFilterList=[wild | {"isStateData": True}])
    await agent.call("mqtt_configure_subscription", mqttFilterList=[wild])
    config = {"mqttFilterList": [wild | {"useDeviceTopicPrefix": False, "isStateData": False}]}
    assert agent.sent("mqtt/event.cgi", "configureMqttSubscription") == [config]
    assert {request.json["apiVersion"] for request in simulator.requests} == {"1.1"}
    assert await agent.call("mqtt_get_subscription_config") == {"mqttSubscriptionConfig": config}
    assert agent.sent("mqtt/event.cgi", "getMqttSubscriptionConfig") == [{}]
