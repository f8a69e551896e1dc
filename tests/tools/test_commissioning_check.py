from datetime import timedelta

import pytest

from edgemcp.simulator.apis.action_rules import ActionRules
from edgemcp.simulator.apis.storage import Disks, Recordings
from edgemcp.simulator.apis.surroundings import Surroundings
from edgemcp.simulator.faults import Fault
from tests.support.rules import on_scenario, on_schedule, store_rule

CHECKS = ("clock", "recording", "retention", "picture", "detectors", "rules", "hardening")


async def only(agent, check, **arguments):
    result = await agent.call("commissioning_check", skip=[name for name in CHECKS if name != check], **arguments)
    (entry,) = result["checks"]
    assert result["verdict"] == entry["status"] and len(result["skipped"]) == 6
    assert entry["evidence"] and ("next_step" in entry) == (entry["status"] != "pass")
    return entry


@pytest.mark.parametrize(
    ("zone", "status"), [(None, "pass"), ("Europe/Oslo", "pass"), ("Africa/Lagos", "fail"), ("Africa/Maputo", "fail")]
)
async def test_the_zone_must_agree_all_year(agent, zone, status):
    assert (await only(agent, "clock", time_zone=zone))["status"] == status


async def test_a_clock_that_nothing_confirms_is_unknown(agent, simulator):
    await agent.call("set_time", time_zone="UTC")
    assert (await only(agent, "clock"))["status"] == "unknown"
    assert (await only(agent, "clock", time_zone="UTC"))["status"] == "pass"
    await agent.call("ntp_set_client_configuration", enabled=False)
    assert (await only(agent, "clock", time_zone="UTC"))["status"] == "unknown"
    simulator.device.step_clock(60)
    assert (await only(agent, "clock", time_zone="UTC"))["status"] == "fail"


@pytest.mark.parametrize("profile", ["factory"])
async def test_retention(agent, simulator):
    await agent.call("storage_set_retention", days=14)
    assert "no recording rate yet" in (await only(agent, "retention", retention_days=14))["advice"][0]
    assert (await only(agent, "retention", retention_days=30))["status"] == "fail"
    simulator.device.api(Disks).state["SD_DISK"]["cleanuppolicy"] = "none"
    assert "recording stops" in (await only(agent, "retention"))["evidence"][0]


async def test_a_card_that_is_too_small_fails(agent):
    await agent.call("storage_set_retention", days=7000, disk="SD_DISK")
    entry = await only(agent, "retention")
    assert entry["status"] == "fail" and "has room for about" in entry["evidence"][0]


async def test_a_blurred_picture_fails(agent, simulator):
    simulator.device.api(Surroundings).is_blurred = True
    assert (await only(agent, "picture"))["status"] == "fail"


@pytest.mark.parametrize(
    ("rule", "missing"),
    [
        ({"start": on_scenario(77)}, "scenario 77"),
        ({"start": on_schedule("gone")}, 'schedule "gone"'),
        ({"action": "goto.preset", "preset_name": "Roof"}, 'preset "Roof"'),
        ({"action": "play.audioclip", "location": "/etc/audioclips/gone.au"}, "gone.au"),
        ({"action": "recording.storage", "storage_id": "NetworkShare"}, "disk NetworkShare"),
    ],
)
async def test_a_rule_that_points_at_nothing_fails(agent, simulator, rule, missing):
    assert (await only(agent, "rules"))["status"] == "pass"
    store_rule(simulator, "Yard lamp", **rule)
    entry = await only(agent, "rules")
    assert entry["status"] == "fail" and "Yard lamp" in entry["evidence"][0] and missing in entry["evidence"][0]


async def test_a_scenario_that_cannot_be_read_is_unknown_and_a_stopped_one_fails(agent, simulator):
    store_rule(simulator, "Yard lamp")
    simulator.fault = Fault("500", "/objectanalytics/")
    assert (await only(agent, "rules"))["status"] == (await only(agent, "detectors"))["status"] == "unknown"
    simulator.fault = None
    await agent.call("control_app", package="objectanalytics", action="stop")
    assert (await only(agent, "rules"))["status"] == "fail"


async def test_rules_that_cannot_be_read_are_not_none(agent, simulator):
    simulator.device.api(ActionRules).state.rules.clear()
    assert (await only(agent, "rules"))["status"] == "fail"
    simulator.fault = Fault("500", "/action-rules/")
    result = await agent.call("commissioning_check", skip=["picture", "recording", "retention"])
    assert result["verdict"] == "unknown" and [each["part"] for each in result["unavailable"]] == ["rules"]


@pytest.mark.parametrize(("name", "value"), [("Network.SSH.Enabled", "yes"), ("Network.RTSP.ProtViewer", "anonymous")])
async def test_an_open_door_fails_and_the_rest_is_advice(agent, simulator, name, value):
    before = await only(agent, "hardening")
    assert before["status"] == "pass" and any("Plain HTTP" in each for each in before["advice"])
    simulator.device.parameters.values[name] = value
    entry = await only(agent, "hardening")
    assert entry["status"] == "fail" and entry["evidence"][0] == f"{name} is {value}."


async def test_refusals(agent):
    await agent.fails("INVALID_ARGUMENT", "commissioning_check", time_zone="Mars/Olympus")
    await agent.fails("INVALID_ARGUMENT", "commissioning_check", skip=list(CHECKS))


@pytest.mark.parametrize("profile", ["q1656"])
async def test_a_stream_to_a_recorder_does_not_prove_a_recording(agent):
    entry = await only(agent, "recording")
    assert entry["status"] == "unknown" and "192.0.2.7" in entry["evidence"][0]


@pytest.mark.parametrize("profile", ["factory"])
async def test_a_rule_that_records_must_have_recorded(agent, simulator):
    store_rule(simulator, "Yard", action="recording.storage", storage_id="SD_DISK")
    entry = await only(agent, "recording")
    assert entry["status"] == "fail" and "action_rule_test" in entry["next_step"]
    now = simulator.device.now()
    simulator.device.api(Recordings).add(now - timedelta(minutes=2), now - timedelta(minutes=1), event="Yard", source=1)
    assert (await only(agent, "recording"))["status"] == "pass"


async def test_it_only_reads_the_scenarios_that_rules_need(agent, simulator):
    store_rule(simulator, "Yard lamp")
    result = await agent.call("commissioning_check", skip=[name for name in CHECKS if name != "rules"])
    assert agent.sent("/objectanalytics/control.cgi") == agent.sent("/control.cgi", "getConfiguration") == [{}]
    assert result["checks"][0]["evidence"][-1].endswith("Found: scenario 1.")
