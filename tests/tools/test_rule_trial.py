import pytest

from edgemcp.access import Caller, Grant, Level
from edgemcp.simulator.apis.action_rules import ActionRules
from edgemcp.simulator.apis.rule_actions import RuleActions
from tests.support.rules import on_scenario, store_rule

LIGHT = {"type": "light"}


@pytest.fixture(autouse=True)
def real_durations(simulator):
    simulator.device.speed = 1


def performed(simulator):
    return [each.rule for each in simulator.device.api(RuleActions).performed]


async def test_it_says_what_followed(agent, simulator):
    actions = [
        {"type": "record"},
        LIGHT,
        {"type": "output", "port": "Siren"},
        {"type": "play_clip", "clip": "Door bell"},
    ]
    await agent.call("action_rule_create", name="Guard", scenario="1", actions=actions)
    await agent.call("action_rule_test", rule="Guard", dry_run=True)
    assert performed(simulator) == []
    result = await agent.call("action_rule_test", rule="Guard")
    assert result["fired"] == "a test alarm of scenario 1, for 3 s"
    assert [rule["seen"] for rule in result["rules"]] == [True, True, True, None]
    assert agent.sent("/control.cgi", "sendAlarmEvent") == [{"scenario": 1}]
    assert (await agent.call("light_get_status", lightID="led1"))["active"]
    assert len(performed(simulator)) == 4


async def test_a_virtual_input_and_a_preset(agent, simulator):
    simulator.device.speed = 100
    actions = [{"type": "preset", "preset": "Gate", "seconds": 3600}]
    await agent.call("action_rule_create", name="Look", topic="Virtual input", source={"port": "7"}, actions=actions)
    result = await agent.call("action_rule_test", rule="Look")
    assert (result["fired"], result["rules"][0]["seen"]) == ("virtual input 7, for 3 s", True)
    assert performed(simulator) == ["Look"]


async def test_a_light_that_is_on_already_proves_nothing(agent):
    await agent.call("light_set_active", lightID="led1", active=True)
    result = await agent.call("action_rule_test", rule="Yard lamp")
    assert result["rules"][0]["seen"] is None
    await agent.fails("BUSY", "action_rule_test", rule="Yard lamp")


async def test_an_action_that_fails_is_not_seen(agent, simulator):
    made = await agent.call(
        "action_rule_create", name="Gate", scenario="1", actions=[{"type": "output", "port": "Siren"}]
    )
    stored = simulator.device.api(ActionRules).state
    stored.configurations[stored.rules[made["rules"][0]["id"]].action].parameters["duration"] = "long"
    result = await agent.call("action_rule_test", rule="Gate")
    assert result["rules"][0]["seen"] is False


async def test_nothing_is_fired_outside_the_schedule_or_when_disabled(agent, simulator):
    await agent.call("eventschedule_create", name="Long ago", schedule="DTSTART:19990101T080000\nDTEND:19990101T090000")
    await agent.call("action_rule_create", name="Old", scenario="1", schedule="Long ago", actions=[LIGHT])
    await agent.call("action_rule_set_enabled", rule="Yard lamp", enabled=False)
    for name, why in (("Old", "schedule"), ("Yard lamp", "disabled")):
        result = await agent.call("action_rule_test", rule=name)
        assert result["fired"] is None
        assert why in result["rules"][0]["finding"]
    await agent.fails("NOT_SUPPORTED", "action_rule_test", rule="Door opened")
    assert performed(simulator) == []


async def test_it_sets_off_no_rule_that_the_caller_could_not_make(agent, simulator):
    await agent.call("action_rule_create", name="Guard", scenario="1", actions=[LIGHT])
    caller = Caller("direct:agent", key=Grant("agent", "1", Level.FULL, frozenset({"events"})))
    refused = await agent.core.dispatcher.call(caller, "action_rule_test", {"rule": "Guard"})
    assert refused.data["code"] == "PERMISSION_DENIED"
    store_rule(simulator, "Blink", on_scenario("ANY"), "ledcontrol")
    assert "Blink" in (await agent.fails("PERMISSION_DENIED", "action_rule_test", rule="Guard"))["message"]
    assert performed(simulator) == []
