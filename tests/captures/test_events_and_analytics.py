import json
import re
from datetime import UTC, datetime
from xml.etree.ElementTree import fromstring

import pytest

from edgemcp.camera.analytics.scenarios import FENCE_GUARD, LOITERING_GUARD, VMD4, Scenario, read_profile_alarms
from edgemcp.camera.events.model import Event
from edgemcp.simulator.replay import Replay


def lines(captures, name):
    return [json.loads(line) for line in (captures / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()]


@pytest.fixture
def xml_events(captures):
    """Each event with its text."""
    texts = [line["event"] for line in lines(captures, "kane610-mixed") if "event" in line]
    return [
        (Event.from_xml(node), text)
        for text in texts
        for node in fromstring(text).iterfind(".//{*}NotificationMessage")
    ]


@pytest.fixture
def replay_one(simulator, captures, tmp_path):
    """One of several recorded replies to the same request."""

    def load(exchange):
        (path := tmp_path / "one.jsonl").write_text(f'{{"device":null,"firmware":null}}\n{json.dumps(exchange)}')
        simulator.replay = Replay.load([path])

    return load


def test_the_websocket_event(captures):
    (text,) = [line["event"] for line in lines(captures, "acap-rs-mixed") if "event" in line]
    time = datetime(2024, 7, 27, 19, 22, 30, 418000, UTC)
    expected = Event("tns1:Device/tnsaxis:IO/VirtualInput", time, {"port": "38"}, {}, {"active": "0"})
    assert Event.from_json(json.loads(text)["params"]) == expected


def test_every_xml_event_has_the_values_of_its_text(xml_events):
    assert len(xml_events) == 30
    for event, text in xml_events:
        assert {**event.source, **event.data} == dict(re.findall(r'Name="([^"]*)" Value="([^"]*)"', text))
        assert f">{event.topic}<" in text and f'PropertyOperation="{event.operation}"' in text
        assert f'UtcTime="{event.time:%Y-%m-%dT%H:%M:%S.%f}Z"' in text
    disk = next(event for event, _ in xml_events if event.path == "Storage/Alert")
    assert (disk.source, disk.data["alert"], disk.data["wear"]) == ({"disk_id": "NetworkShare"}, "0", "-3")


async def test_real_events_belong_to_the_real_profiles(agent, replay, xml_events):
    def states(alarm):
        return [event.data["active"] for event, _ in xml_events if alarm.is_about(event)]

    replay("kane610-mixed")
    for app, expected in ((VMD4, ["0", "1"]), (FENCE_GUARD, ["0"]), (LOITERING_GUARD, ["0"])):
        (alarm,) = await read_profile_alarms(agent.core.camera, app)
        assert (alarm.name, states(alarm)) == ("Profile 1", expected)
    assert states(Scenario(id=1, name="Scenario 1", type="motion").alarm) == ["0"]


@pytest.mark.parametrize(("name", "count"), [("M1075-L-12.9.57", 44), ("P8815-2-10.12.323", 33), ("kane610-mixed", 44)])
async def test_declarations(agent, replay, name, count):
    replay(name)
    events = {event["topic"]: event for event in (await agent.call("list_event_declarations"))["events"]}
    inputs = events["tns1:Device/tnsaxis:IO/VirtualInput"]
    assert len(events) == count and inputs["stateful"]
    assert [(item["name"], item["is_state"]) for item in inputs["data"]] == [("active", True)]
    assert "1" in inputs["source"][0]["values"] and "application_data" not in inputs
    assert events["tns1:RecordingConfig/CreateRecording"]["stateful"] is False
    # Its flag is on the node above it.
    scene = events.get("tns1:VideoSource/GlobalSceneChange/ImagingService")
    assert name.startswith("P8815") or scene["application_data"] is True


@pytest.mark.parametrize(
    ("package", "tool", "member", "expected"),
    [
        ("vmd", "vmd4_get_profiles", "profiles", [["Profile 1"], [], "2000"]),
        ("fenceguard", "fenceguard_get_profiles", "profiles", [["Profile 1"], []]),
        ("loiteringguard", "loiteringguard_get_profiles", "profiles", [["Profile 1"], []]),
        ("motionguard", "motionguard_get_profiles", "profiles", [["Profile 1"], []]),
        ("objectanalytics", "aoa_get_scenarios", "scenarios", [["Scenario 1", "Scenario 2"], []]),
    ],
)
async def test_every_configuration(agent, captures, replay_one, package, tool, member, expected):
    path, found = f"/local/{package}/control.cgi", []
    for line in lines(captures, "kane610-mixed"):
        if line.get("request", {}).get("path") == path:
            replay_one(line)
            result = (await agent.raw(tool)).structured_content
            found.append(result["camera"]["code"] if "code" in result else [each["name"] for each in result[member]])
    assert found == expected


async def test_a_stopped_plate_verifier_and_a_missing_app(agent, replay):
    replay("P3265-V-12.11.77")
    for tool in ("lpv_get_recent_plates", "lpv_get_push_config"):
        await agent.fails("APP_NOT_RUNNING", tool)
    await agent.fails("APP_NOT_INSTALLED", "vmd4_get_triggered_profiles")


async def test_a_real_soap_fault(agent, captures, replay_one):
    soap = [
        line for line in lines(captures, "M1075-L-12.9.57") if line.get("request", {}).get("path") == "/vapix/services"
    ]
    asked = next(line["request"] for line in soap if "GetEventInstances" in line["request"]["body"])
    fault = next(line["response"] for line in soap if "ter:InvalidArgs" in line["response"]["body"])
    replay_one({"request": asked, "response": fault})
    camera = (await agent.fails("CAMERA_ERROR", "list_event_declarations"))["camera"]
    assert camera == {"status": 400, "code": "SOAP-ENV:Sender ter:InvalidArgs", "text": "Invalid argument"}
