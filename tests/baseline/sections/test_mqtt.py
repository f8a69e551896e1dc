from edgemcp.baseline.sections.mqtt import SECTION
from tests.support.section_checks import restore, saved

BROKER = {"protocol": "tcp", "host": "broker.example.net"}


async def test_the_client_and_its_filters_are_put_back(agent):
    await agent.call("mqtt_configure_client", server=BROKER, username="", keepExistingPassword=False)
    await agent.call("mqtt_deactivate_client")
    first = await saved(SECTION, agent.core.camera)
    will = {"topic": "gone", "message": "1"}
    await agent.call("mqtt_configure_client", server={"protocol": "wss", "host": "b.example"}, lastWillTestament=will)
    await agent.call("mqtt_configure_event_publication", eventFilterList=[{"topicFilter": "axis:Other//."}])
    await agent.call("mqtt_configure_subscription", mqttFilterList=[{"topicFilter": "site/x"}])
    await agent.call("mqtt_activate_client")
    second = await saved(SECTION, agent.core.camera)
    for wanted in (first, second):
        edits, reasons = await restore(SECTION, agent.core.camera, wanted)
        assert (len(edits), reasons) == (4, "")
        assert await SECTION.read(agent.core.camera) == wanted


async def test_a_password_is_not_held_is_kept_and_goes_to_no_other_broker(agent):
    proxy = "http://me:proxy-secret@proxy.example:80"
    login = {"username": "yard", "password": "broker-secret"}
    await agent.call("mqtt_configure_client", server=BROKER, httpProxy=proxy, **login)
    await agent.call("mqtt_deactivate_client")
    first = await saved(SECTION, agent.core.camera)
    assert "secret" not in str(first)
    await agent.call("mqtt_configure_client", server=BROKER, keepAliveInterval=7)
    await restore(SECTION, agent.core.camera, first)
    assert await SECTION.read(agent.core.camera) == first
    moved = {"client": {"server": {"host": "other.example"}, "active": True}}
    edits, reasons = await restore(SECTION, agent.core.camera, moved)
    assert edits == []
    assert "holds no password" in reasons
    assert "stays off" in reasons


def test_what_tells_cameras_apart_is_not_copied():
    own = {"clientId": "a", "deviceTopicPrefix": "a", "connectMessage": {"topic": "a"}, "ssl": {"clientCertID": "a"}}
    assert SECTION.portable({"client": own | {"server": BROKER}}) == {"client": {"ssl": {}, "server": BROKER}}
