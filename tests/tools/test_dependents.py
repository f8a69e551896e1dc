import pytest

from edgemcp.simulator.faults import Fault
from tests.support.rules import on_scenario, on_schedule, store_rule

USER = {"id": "9", "name": "Yard lamp", "enabled": True}
REMOVALS = [
    ("aoa_remove_scenario", {"scenario": "1"}, {"start": on_scenario(1)}),
    ("eventschedule_remove", {"id": "Weekends"}, {"start": on_schedule("com.axis.schedules.weekends")}),
    ("ptz_preset_remove", {"name": "Parking"}, {"action": "goto.preset", "preset_name": "Parking", "channel": "1"}),
    ("mediaclip_remove", {"clip": "0"}, {"action": "play.audioclip", "location": "etc/audioclips/MediaClip.M0.au"}),
    ("mediaclip_remove", {"clip": "0"}, {"action": "play.audioclip", "location": "*.au"}),
]


@pytest.mark.parametrize(("tool", "arguments", "rule"), REMOVALS)
async def test_a_removal_names_the_rule_that_it_breaks(agent, simulator, tool, arguments, rule):
    assert "action rule" not in (await agent.call(tool, **arguments, dry_run=True))["plan"][0]["text"]
    store_rule(simulator, "Yard lamp", **rule)
    assert 'rule "Yard lamp" uses it' in (await agent.call(tool, **arguments, dry_run=True))["plan"][0]["text"]
    assert (await agent.call(tool, **arguments))["used_by"]["rules"] == [USER]


@pytest.mark.parametrize(("tool", "arguments", "_rule"), REMOVALS)
async def test_rules_that_cannot_be_read_are_unknown(agent, simulator, tool, arguments, _rule):
    simulator.fault = Fault("500", "/action-rules/")
    assert "unknown whether one uses it" in (await agent.call(tool, **arguments, dry_run=True))["plan"][0]["text"]
    result = await agent.call(tool, **arguments)
    assert result["verified"] and result["used_by"]["rules"] is None
    assert "rules that use it" in [each["part"] for each in result["unavailable"]]


async def test_undoing_a_creation_names_them_too(agent, simulator):
    created = await agent.call("eventschedule_create", name="Night", hours="22:00-06:00")
    store_rule(simulator, "Yard lamp", on_schedule(created["id"]))
    for dry_run in (True, False):
        assert "Yard lamp" in str(await agent.call("undo_change", change_id=created["change_id"], dry_run=dry_run))


async def test_undoing_a_zone_names_its_rule_and_its_monitor(agent):
    points = [{"x": 0.5, "y": 0.6}, {"x": 0.9, "y": 0.6}, {"x": 0.9, "y": 0.9}]
    created = await agent.call("aoa_create_scenario", name="Bins", type="area", points=points)
    await agent.call("action_rule_create", name="Bin lamp", scenario="Bins", actions=[{"type": "light"}])
    await agent.call("use_case_register", name="visit", trigger={"type": "events"})
    await agent.call("monitor_ctl", action="register", name="bins", use_case="visit", scenario="Bins")
    await agent.call("monitor_ctl", action="register", name="lens", use_case="tampering")
    (step,) = (await agent.call("undo_change", change_id=created["change_id"], dry_run=True))["plan"]
    assert 'rule "Bin lamp" uses it' in step["text"] and 'monitor "bins" uses it' in step["text"]
    used_by = (await agent.call("undo_change", change_id=created["change_id"]))["used_by"]
    assert [rule["name"] for rule in used_by["rules"]] == ["Bin lamp"] and used_by["monitors"] == ["bins"]


async def test_a_monitor_that_reads_a_count_uses_its_scenario(agent):
    await agent.call("monitor_ctl", action="register", name="full", use_case="occupancy_over_limit", measure="Parking")
    preview = await agent.call("aoa_remove_scenario", scenario="Parking occupancy", dry_run=True)
    assert preview["used_by"] == {"rules": [], "monitors": ["full"]}
