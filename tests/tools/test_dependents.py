import pytest

from edgemcp.simulator.faults import Fault
from tests.support.rules import on_schedule, store_rule

USER = {"id": "9", "name": "Yard lamp", "enabled": True}
REMOVALS = [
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
