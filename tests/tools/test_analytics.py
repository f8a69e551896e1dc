from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from edgemcp.simulator.apis import motion_apps
from edgemcp.simulator.apis.event_bus import EventBus
from edgemcp.simulator.apis.object_analytics import CONTROL_CODES, TOPICS, ObjectAnalytics
from edgemcp.simulator.apis.rule_engine_apps import CrossLineDetection, DigitalAutotracking, Vmd3, Vmd21
from edgemcp.simulator.faults import Fault
from edgemcp.simulator.json_cgi import JsonCgi
from tests.support.events import once_listening, socket_of

APPS = "tnsaxis:CameraApplicationPlatform"


@pytest.fixture
def aoa(simulator):
    return simulator.device.api(ObjectAnalytics)


@pytest.fixture
def bus(simulator):
    return simulator.device.api(EventBus)


def subscribed(topic):
    return [{"eventFilterList": [{"topicFilter": f"{topic}//."}]}]


def states(entries):
    return {entry["name"]: entry["state"] for entry in entries}


async def test_scenarios(agent):
    scenarios = (await agent.call("aoa_get_scenarios"))["scenarios"]
    assert agent.sent("/local/objectanalytics/control.cgi", "getConfiguration") == [{}]
    assert [each["type"] for each in scenarios] == ["motion", "fence", "crosslinecounting", "occupancyInArea"]


async def test_each_type_of_scenario_is_counted_by_its_own_method(agent):
    line, area = (await agent.call("aoa_get_object_counts"))["scenarios"]
    assert agent.sent("control.cgi", "getAccumulatedCounts") == [{"scenario": 3}]
    assert agent.sent("control.cgi", "getOccupancy") == [{"scenario": 4}]
    assert (line["name"], line["counts"]["total"], line["counts"]["totalHuman"]) == ("Entrance count", 58, 41)
    assert (area["counts"]["total"], area["counts"]["car"]) == (4, 3)
    for wanted in (4, "parking"):
        assert [
            each["id"] for each in (await agent.call("aoa_get_object_counts", scenario_id=wanted))["scenarios"]
        ] == [4]


async def test_what_was_not_counted_is_never_zero(agent, simulator, aoa):
    await agent.fails("INVALID_ARGUMENT", "aoa_get_object_counts", scenario_id=1)
    await agent.fails("NOT_FOUND", "aoa_get_object_counts", scenario_id=9)
    simulator.fault = Fault("json-error", "control.cgi", after=1, times=1)
    result = await agent.call("aoa_get_object_counts")
    assert (len(result["scenarios"]), len(result["unavailable"])) == (1, 1)
    del aoa.state["scenarios"][2:]
    assert "not a count of 0" in (await agent.call("aoa_get_object_counts"))["note"]


async def test_alerts_go_by_name_without_any_and_counts(agent, aoa):
    assert (await agent.call("aoa_get_triggered_alerts"))["any_active"] is False
    aoa.trigger(2, kind="car")
    result = await agent.call("aoa_get_triggered_alerts")
    assert agent.sent("ws-data-stream", "events:configure") == subscribed(TOPICS)
    assert result["any_active"] is True
    assert states(result["scenarios"]) == {
        "Yard intrusion": "inactive",
        "Gate line": "active",
        "Parking occupancy": "inactive",
    }
    gate = result["scenarios"][1]
    time = datetime.fromisoformat(gate["event_time"])
    assert time.utcoffset() == time.astimezone(ZoneInfo("Europe/Stockholm")).utcoffset()
    assert gate["details"] == {"classTypes": "car"}


async def test_the_pull_point_gives_the_same_answer(agent, simulator, aoa):
    aoa.trigger(1)
    over_the_socket = await agent.call("aoa_get_triggered_alerts")
    simulator.fault = Fault("404", "ws-data-stream")
    assert await agent.call("aoa_get_triggered_alerts") == over_the_socket
    assert len(agent.sent("/vapix/services")) >= 3


async def test_a_scenario_without_a_state_is_unknown(agent, aoa, bus, monkeypatch):
    declared = [topic for topic in aoa.topics() if not topic.path.endswith("Scenario1")]
    monkeypatch.setattr(aoa, "topics", lambda: declared)

    def look_alikes():
        for leaf in ("Device1Scenario11", "Device1Scenario1/xinternal_data", "Device1ScenarioANY"):
            bus.fire(f"{TOPICS}/{leaf}", {"active": "1"})
        bus.fire(f"{TOPICS}/Device1Scenario1", {"total": "1"})

    once_listening(monkeypatch, look_alikes)
    result = await agent.call("aoa_get_triggered_alerts")
    assert (result["any_active"], states(result["scenarios"])["Yard intrusion"]) == (None, "unknown")
    assert "Unknown" in result["note"]


async def test_a_state_that_is_no_boolean_is_not_guessed(agent, bus):
    bus.fire(f"{TOPICS}/Device1Scenario1", {"active": "maybe"})
    await agent.fails("BAD_REPLY", "aoa_get_triggered_alerts")


@pytest.mark.parametrize(
    "tool", ["vmd4_get_triggered_profiles", "crosslinedetection_get_triggered", "lpv_get_recent_plates"]
)
async def test_a_stream_that_fails_is_an_error(agent, simulator, monkeypatch, tool):
    once_listening(monkeypatch, lambda: socket_of(simulator).close())
    await agent.fails("CAMERA_UNREACHABLE", tool)
    simulator.fault = Fault("503", "ws-data-stream")
    await agent.fails("CAMERA_ERROR", tool)
    simulator.fault = Fault("404", "/vapix/")
    await agent.fails("NOT_SUPPORTED", tool)


async def test_without_the_clock_times_are_utc(agent, simulator):
    simulator.fault = Fault("500", "time.cgi")
    result = await agent.call("vmd4_get_triggered_profiles")
    assert result["profiles"][0]["event_time"].endswith("+00:00") and result["unavailable"][0]["part"] == "time zone"


async def test_profiles(agent):
    def check(result, package, name, trigger):
        assert agent.sent(f"/local/{package}/control.cgi", "getConfiguration") == [{}]
        assert (result["profiles"][0]["name"], result["profiles"][0]["triggers"][0]["type"]) == (name, trigger)

    check(await agent.call("vmd4_get_profiles"), "vmd", "Whole yard", "includeArea")
    check(await agent.call("fenceguard_get_profiles"), "fenceguard", "North fence", "fence")
    check(await agent.call("loiteringguard_get_profiles"), "loiteringguard", "By the gate", "loiteringArea")
    check(await agent.call("motionguard_get_profiles"), "motionguard", "After hours", "includeArea")


async def test_triggered_profiles(agent, simulator):
    def check(result, node, expected):
        assert agent.sent("ws-data-stream", "events:configure") == subscribed(f"{APPS}/{node}")
        assert states(result["profiles"]) == expected

    simulator.device.api(motion_apps.Vmd4).trigger(2)
    simulator.device.api(motion_apps.LoiteringGuard).trigger(1)
    check(await agent.call("vmd4_get_triggered_profiles"), "VMD", {"Whole yard": "inactive", "Loading bay": "active"})
    check(await agent.call("fenceguard_get_triggered_profiles"), "FenceGuard", {"North fence": "inactive"})
    check(await agent.call("loiteringguard_get_triggered_profiles"), "LoiteringGuard", {"By the gate": "active"})
    check(await agent.call("motionguard_get_triggered_profiles"), "MotionGuard", {"After hours": "inactive"})


async def test_an_older_app_is_asked_in_its_own_version(agent, simulator):
    cgi = JsonCgi("1.1", CONTROL_CODES, {"getConfiguration": lambda _: {"profiles": []}})
    simulator.device._routes["/local/vmd/control.cgi"] = cgi
    assert await agent.call("vmd4_get_profiles") == {"profiles": []}
    assert simulator.requests[-1].json["apiVersion"] == "1.1"
    assert "No alarm is set up" in (await agent.call("vmd4_get_triggered_profiles"))["note"]


async def test_legacy_configurations(agent):
    def asked(result, name):
        assert agent.sent("vaconfig.cgi") == [{"action": "get", "name": name}]
        return result["application"]

    (engine,) = asked(await agent.call("crosslinedetection_get_config"), "CrossLineDetection")["ruleEngine"]
    assert engine["namedObjects"][0]["namedObject"][0]["data"][0]["segment"][0]["point"][1] == {"x": "0.4", "y": "0.1"}
    assert asked(await agent.call("digitalautotracking_get_config"), "DigitalAutotracking")["ruleEngine"]
    assert asked(await agent.call("vmd21_get_config"), "VideoMotionDetection")["ruleEngine"]
    assert asked(await agent.call("vmd3_get_config"), "VideoMotionDetection3")["name"] == "VMD3"


@pytest.mark.parametrize(
    ("profile", "code", "words"),
    [("q1656", "NOT_SUPPORTED", "removed in AXIS OS 12"), ("minimal", "APP_NOT_INSTALLED", "not installed")],
)
async def test_a_removed_cgi_is_not_a_missing_app(agent, code, words):
    assert words in (await agent.fails(code, "vmd3_get_config"))["message"]


async def test_legacy_states(agent, bus):
    def check(result, node, expected):
        assert agent.sent("ws-data-stream", "events:configure") == subscribed(f"tns1:RuleEngine/tnsaxis:{node}")
        assert [(area["source"], area["state"]) for area in result["areas"]] == expected

    bus.fire(DigitalAutotracking.topic.path, {"active": "1"}, {"camera": "1"})
    bus.fire(Vmd21.topic.path, {"areapolygon": "1", "active": "0"}, {"areaid": "0"})
    bus.fire(Vmd3.topic.path, {"areapolygon": "0", "active": "1"}, {"areaid": "0"})
    check(await agent.call("digitalautotracking_get_triggered"), "DigitalAutotracking", [({"camera": "1"}, "active")])
    check(await agent.call("vmd21_get_triggered"), "VideoMotionDetection", [({"areaid": "0"}, "inactive")])
    check(await agent.call("vmd3_get_triggered"), "VMD3", [({"areaid": "0"}, "active")])


async def test_a_silent_legacy_app_is_unknown(agent, simulator, monkeypatch):
    monkeypatch.setattr(simulator.device.api(Vmd3), "topics", list)
    result = await agent.call("vmd3_get_triggered")
    assert (result["any_active"], result["areas"]) == (None, [{"state": "unknown"}])


async def test_crossings_are_heard_while_listening(agent, bus, monkeypatch):
    def cross():
        bus.fire(CrossLineDetection.topic.path, {"object": "7", "line": "CrossLine0"}, {"type": "touched"})
        bus.fire("tns1:RuleEngine/tnsaxis:CrossLineDetection/timer", {})
        bus.fire("tns1:RuleEngine/tnsaxis:CrossLineDetection/tnsaxis:linetouched", {"object": "8"})

    once_listening(monkeypatch, cross)
    result = await agent.call("crosslinedetection_get_triggered", listen_seconds=3)
    assert agent.sent("ws-data-stream", "events:configure") == subscribed("tns1:RuleEngine/tnsaxis:CrossLineDetection")
    assert (result["count"], [crossing["object"] for crossing in result["crossings"]]) == (2, ["7", "8"])
    assert (await agent.call("crosslinedetection_get_triggered"))["crossings"] == []


async def test_a_profile_whose_camera_is_switched_off_is_not_calm(agent, simulator):
    simulator.device.api(motion_apps.Vmd4).is_camera_active = False
    result = await agent.call("vmd4_get_triggered_profiles")
    assert result["any_active"] is None
    assert [(each["state"], "switched off" in each["note"]) for each in result["profiles"]] == [("unknown", True)] * 2


async def test_an_app_without_profiles_cannot_say_that_nothing_moves(agent, simulator):
    simulator.device.api(motion_apps.Vmd4).state.clear()
    assert (await agent.call("vmd4_get_triggered_profiles"))["any_active"] is None


async def test_scenarios_of_an_inactive_device_neither_alarm_nor_count(agent, aoa):
    aoa.state["device"] = {"isActive": False}
    result = await agent.call("aoa_get_triggered_alerts")
    assert (result["any_active"], set(states(result["scenarios"]).values())) == (None, {"unknown"})
    assert "switched off" in (await agent.fails("NOT_CONFIGURED", "aoa_get_object_counts", scenario_id=4))["message"]


@pytest.mark.parametrize(("presets", "shown"), [([], None), ([-2], None), ([-1], [-1]), ([3], [3])])
async def test_what_watches_only_at_a_preset_says_so(agent, simulator, aoa, presets, shown):
    simulator.device.api(motion_apps.FenceGuard).state[0]["presets"] = aoa.state["scenarios"][3]["presets"] = presets
    (fence,) = (await agent.call("fenceguard_get_triggered_profiles"))["profiles"]
    (area,) = (await agent.call("aoa_get_object_counts", scenario_id=4))["scenarios"]
    assert fence.get("only_at_presets") == area.get("only_at_presets") == shown
