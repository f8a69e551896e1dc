import asyncio
from dataclasses import replace
from datetime import datetime, timedelta

import pytest

from edgemcp.simulator.apis.action_rules import ActionRules, Configuration, EventFilter, Rule
from edgemcp.simulator.apis.event_bus import EventBus
from edgemcp.simulator.apis.event_schedules import INTERVAL_TOPIC, PULSE_TOPIC
from edgemcp.simulator.apis.io_ports import IoPorts
from edgemcp.simulator.apis.lights import Lights
from edgemcp.simulator.apis.media_clips import MediaClips
from edgemcp.simulator.apis.mqtt_client import MqttClient
from edgemcp.simulator.apis.ptz import Ptz
from edgemcp.simulator.apis.rule_actions import Published, RuleActions
from edgemcp.simulator.apis.storage import Recordings
from edgemcp.simulator.apis.virtual_inputs import TOPIC, VirtualInputs


def event(topic, **items):
    terms = (f'boolean(//SimpleItem[@Name="{name}" and @Value="{value}"])' for name, value in items.items())
    return EventFilter(topic, " and ".join(terms))


INPUT = event(TOPIC, port=7, active=1)


@pytest.fixture
def device(simulator):
    return simulator.device


def add(device, token, values, start=None, conditions=(INPUT,), timeout=None):
    rules = device.api(ActionRules)
    template = rules.templates[f"com.axis.action.{token}"]
    action = rules.add_configuration(Configuration("", template.token, dict.fromkeys(template.parameters, "") | values))
    return rules.add_rule(Rule("Gate", True, action, start, conditions, timeout))


def switch(device, *states):
    for state in states:
        device.api(VirtualInputs).switch("7", active=bool(state))


def is_lit(device):
    return device.api(Lights).state["lights"]["led1"]["lightState"]


async def until(is_met):
    async with asyncio.timeout(20):
        while not is_met():
            await asyncio.sleep(0.005)


async def test_a_light_follows_the_input_and_the_schedule_in_the_cameras_zone(device):
    device.set_clock(datetime.fromisoformat("2026-03-06T16:30Z"))  # Friday, 17:30 in Stockholm.
    after_hours = event(INTERVAL_TOPIC, id="com.axis.schedules.after_hours", active=1)
    add(device, "unlimited.light", {"source": "1"}, conditions=(INPUT, after_hours))
    switch(device, 1)
    assert not is_lit(device)
    device.step_clock(3600)
    await until(lambda: is_lit(device))
    switch(device, 0)
    assert not is_lit(device)
    device.set_clock(datetime.fromisoformat("2026-03-07T06:30Z"))
    switch(device, 1)
    assert is_lit(device)
    device.step_clock(3600)
    await until(lambda: not is_lit(device))


async def test_schedules_are_heard_only_while_a_rule_uses_one(device):
    weekends, heard = event(INTERVAL_TOPIC, id="com.axis.schedules.weekends"), []
    device.api(EventBus).subscribe(weekends.accepts, heard.append)()
    assert heard == []
    add(device, "unlimited.light", {"source": "1"}, conditions=(weekends,))
    device.api(EventBus).subscribe(weekends.accepts, heard.append)()
    assert [each.operation for each in heard] == ["Initialized"]


async def test_disabling_a_rule_ends_its_action(device):
    rules, number = device.api(ActionRules), add(device, "unlimited.io.toggle", {"port": "2", "state": "high"})
    switch(device, 1)
    assert device.api(IoPorts).is_active(2)
    rules.store_rule(number, replace(rules.state.rules[number], enabled=False))
    switch(device, 0, 1)
    assert not device.api(IoPorts).is_active(2) and len(device.api(RuleActions).performed) == 1


async def test_fixed_actions_end_by_themselves(device):
    add(device, "fixed.light", {"source": "1", "duration": "10"})
    add(device, "fixed.io.toggle", {"port": "1", "state": "high", "duration": "10"})
    add(device, "fixed.io.toggle", {"port": "2", "state": "high", "duration": "0"})
    add(device, "fixed.play.audioclip", {"location": "/etc/audioclips/MediaClip.M4.au"})
    ports, clips = device.api(IoPorts), device.api(MediaClips)
    switch(device, 1, 0)
    assert is_lit(device) and ports.is_active(1) and clips.state["playing"] == 4
    await until(lambda: not (is_lit(device) or ports.is_active(1) or clips.state["playing"]))
    assert ports.is_active(2)


async def test_a_recording_has_its_durations_in_milliseconds(device, http):
    device.speed = 1
    values = {"stream_options": "camera=2", "pre_duration": "5000", "post_duration": "50", "storage_id": "SD_DISK"}
    add(device, "unlimited.recording.storage", values)
    before = device.now()
    switch(device, 1, 0, 1)
    (recording,) = (each for each in device.api(Recordings).state if each.event == "Gate")
    assert before <= recording.start + timedelta(seconds=5) <= device.now()
    listing = await (await http.get(f"/axis-cgi/record/list.cgi?recordingid={recording.id}")).text()
    assert all(part in listing for part in ('type="triggered"', 'status="recording"', 'source="2"'))
    switch(device, 0)
    assert recording.stop is None
    await until(lambda: recording.stop)


async def test_a_preset_and_the_way_home(device):
    ptz = device.api(Ptz)
    add(device, "unlimited.goto.preset", {"channel": "1", "preset_name": "Gate", "home_timeout": "1"})
    for state, preset in ((1, 2), (0, 1)):
        switch(device, state)
        await until(lambda preset=preset: ptz.position() == pytest.approx(ptz.presets()[preset].position))


async def test_a_start_event_publishes_once_in_its_timeout(device):
    device.speed, device.api(MqttClient).state["active"] = 1, True
    values = {"topic": "gate", "payload": "open", "qos": "1", "use_device_prefix": "true"}
    add(device, "fixed.mqttpublish", values, start=INPUT, conditions=(), timeout="PT1H")
    switch(device, 1, 0, 1)
    assert list(device.api(RuleActions).published) == [Published("axis/00408C51A001/gate", "open", 1, False)]


async def test_an_action_that_cannot_run_does_nothing(device):
    add(device, "fixed.mqttpublish", {"topic": "gate", "qos": "0"})
    add(device, "unlimited.light", {"source": "led1"})
    switch(device, 1)
    failures = [each.failure for each in device.api(RuleActions).performed]
    assert failures == ["the MQTT client is not connected", "source is not an unsigned integer"]
    assert not is_lit(device) and not device.api(RuleActions).published


async def test_a_pulse_schedule_starts_a_rule(device, http):
    pulse = {"id": "often", "name": "Often", "schedule": "DTSTART:19700101T000000\nRRULE:FREQ=SECONDLY"}
    await http.post("/config/rest/event-schedules/v2/schedules", json={"data": pulse})
    values = {"port": "1", "state": "high", "duration": "0"}
    add(device, "fixed.io.toggle", values, start=event(PULSE_TOPIC, id="often"), conditions=())
    device.step_clock(1)
    await until(lambda: device.api(IoPorts).is_active(1))


async def test_a_virtual_input_with_a_duration(device, http):
    add(device, "unlimited.light", {"source": "1"})
    reply = await http.get("/axis-cgi/virtualinput/activate.cgi?schemaversion=1&port=7&duration=2")
    assert "<StateChanged>true<" in await reply.text()
    await until(lambda: not is_lit(device))
    assert [each.failure for each in device.api(RuleActions).performed] == [None]
