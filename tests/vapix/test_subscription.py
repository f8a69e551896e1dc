import asyncio

import pytest

from edgemcp.camera.events import pull_point
from edgemcp.camera.events.model import Event
from edgemcp.camera.events.subscription import subscribe
from edgemcp.simulator.apis.event_bus import EventBus
from edgemcp.simulator.apis.event_services import EventServices
from edgemcp.simulator.apis.io_ports import IoPorts
from tests.support.errors import raises
from tests.support.events import socket_of

TAMPERING = "tns1:VideoSource/tnsaxis:Tampering"
over_both = pytest.mark.parametrize("profile", ["q1656", "minimal"], ids=["socket", "pull point"])


async def heard(subscription):
    return [event async for event in subscription.during(1)]


@over_both
async def test_states_come_first_and_then_the_changes_of_a_port(simulator, camera_url, connect):
    ports, bus = simulator.device.api(IoPorts), simulator.device.api(EventBus)
    ports.set_circuit(0, "closed")
    async with asyncio.timeout(30), subscribe(connect(camera_url), "tns1:Device/tnsaxis:IO//.") as subscription:
        wired = [event for event in await heard(subscription) if event.path != "Device/IO/VirtualInput"]
        first = [(event.path, event.source["port"], event.data["state"]) for event in wired]
        assert first == [("Device/IO/Port", "0", "1"), ("Device/IO/OutputPort", "1", "0")]
        bus.fire(TAMPERING, {"tampering": "1"})
        ports.set_circuit(0, "closed")
        ports.run(1, [("closed", 20), ("open", 0)])
        events = aiter(subscription)
        pulse = [await anext(events), await anext(events)]
        assert [(event.source["port"], event.data["state"]) for event in pulse] == [("1", "1"), ("1", "0")]
    assert not simulator.device.api(EventServices).pull_points


@over_both
async def test_a_burst_is_heard_whole(simulator, camera_url, connect):
    async with subscribe(connect(camera_url)) as subscription:
        for number in range(350):
            simulator.device.api(EventBus).fire(TAMPERING, {"tampering": str(number)})
        await asyncio.sleep(0)
        pulses = [event.data["tampering"] for event in await heard(subscription) if event.topic == TAMPERING]
    assert pulses == [str(number) for number in range(350)]


@pytest.mark.parametrize(("profile", "code"), [("q1656", "CAMERA_UNREACHABLE"), ("minimal", "CAMERA_ERROR")])
async def test_a_reboot_ends_a_lasting_subscription(simulator, camera_url, connect, code):
    async with asyncio.timeout(30), subscribe(connect(camera_url), TAMPERING) as subscription:
        simulator.device.reboot()
        with raises(code):
            await anext(aiter(subscription))


async def test_a_dead_line_is_not_taken_for_a_quiet_one(simulator, camera_url, connect):
    async with subscribe(connect(camera_url), TAMPERING) as subscription:
        assert await heard(subscription) == []
        socket_of(simulator).pause_reading()
        subscription.source.socket._timeout = 0.02
        with raises("CAMERA_UNREACHABLE", "did not answer"):
            await heard(subscription)


@pytest.mark.parametrize("profile", ["minimal"])
async def test_a_pull_point_is_renewed(simulator, camera_url, connect, monkeypatch):
    monkeypatch.setattr(pull_point, "RENEW_SECONDS", 0)
    async with subscribe(connect(camera_url)) as subscription:
        (point,) = simulator.device.api(EventServices).pull_points.values()
        expires = point.expires
        assert await heard(subscription) and point.expires > expires


async def test_a_malformed_filter_is_refused(camera_url, connect):
    with raises("INVALID_ARGUMENT", "2104"):
        async with subscribe(connect(camera_url), "not a topic!"):
            pass


def test_only_the_topic_of_an_event_is_required():
    assert Event.from_json({"notification": {"topic": TAMPERING}}) == Event(TAMPERING)
    for notification in ({}, {"topic": TAMPERING, "timestamp": 1e30}, {"topic": TAMPERING, "message": {"data": []}}):
        with raises("BAD_REPLY"):
            Event.from_json({"notification": notification})


def test_a_subtree_ends_at_a_whole_name():
    event = Event("tns1:RuleEngine/tnsaxis:VMD3/tnsaxis:video")
    assert event.matches("tns1:RuleEngine/tnsaxis:VMD3/video") and event.matches("tns1:RuleEngine/tnsaxis:VMD3//.")
    assert not event.matches("tns1:RuleEngine/tnsaxis:VMD//.") and not event.matches("tns1:RuleEngine")
