import copy

import pytest

from edgemcp.access import Caller, Grant, Level
from edgemcp.simulator.apis.action_rules import ActionRules
from edgemcp.simulator.apis.action_rules_rest import RestActionRules
from edgemcp.simulator.faults import Fault
from tests.support.fleet import small_site

RECORD, LIGHT, MQTT = {"type": "record"}, {"type": "light"}, {"type": "mqtt"}
YARD = {"name": "Yard", "scenario": "1", "schedule": "After Hours", "actions": [RECORD, LIGHT]}


@pytest.fixture(params=["rest", "soap"])
def api(request, simulator):
    if request.param == "soap":
        simulator.device.remove_api(RestActionRules)
    return request.param


@pytest.fixture
def stored(simulator):
    return simulator.device.api(ActionRules).state


def contents(stored):
    """The rules and actions without their ids."""
    rules = [(rule.name, rule.enabled, stored.configurations[rule.action].parameters) for rule in stored.rules.values()]
    return copy.deepcopy(sorted(rules, key=lambda rule: rule[0])), len(stored.configurations)


def actions_of(stored):
    return {rule.name: stored.configurations[rule.action] for rule in stored.rules.values()}


def key_with(*tools, level=Level.FULL):
    return Caller("direct:agent", key=Grant("agent", "1", level, frozenset(tools)))


async def test_several_actions_are_one_change(agent, api, stored):
    first = contents(stored)
    plan = (await agent.call("action_rule_create", **YARD, dry_run=True))["plan"]
    assert [step["subject"] for step in plan] == ['rule "Yard (record)"', 'rule "Yard (light)"']
    assert 'schedule "After Hours"' in plan[1]["text"]
    assert 'light "led1"' in plan[1]["text"]
    assert contents(stored) == first

    made = await agent.call("action_rule_create", **YARD)
    assert bool(agent.sent("/rules", "POST")) == (api == "rest")
    record = actions_of(stored)["Yard (record)"]
    assert record.template == "com.axis.action.unlimited.recording.storage"
    assert (record.parameters["post_duration"], record.parameters["storage_id"]) == ("30000", "SD_DISK")
    alarm, hours = made["after"]["rules"][0]["conditions"]
    assert "ObjectAnalytics/Device1Scenario1" in alarm["topic"]
    assert "com.axis.schedules.after_hours" in hours["filter"]

    off = await agent.call("action_rule_set_enabled", rule="Yard", enabled=False)
    assert [rule["enabled"] for rule in off["after"]["rules"]] == [False, False]
    assert (off["after"]["rules"][0]["id"] != made["rules"][0]["id"]) == (api == "soap") == ("note" in off)
    removed = await agent.call("action_rule_remove", rule="Yard")
    assert contents(stored) == first
    assert len((await agent.call("action_rule_list"))["rules"]) == len(first[0])
    for change in (removed, off, made):
        assert (await agent.call("undo_change", change_id=change["change_id"]))["verified"]
    assert contents(stored) == first


@pytest.mark.parametrize(
    ("action", "parameters"),
    [
        ({"type": "output", "port": "Gate relay", "seconds": 9}, {"port": "1", "state": "high", "duration": "9"}),
        ({"type": "play_clip", "clip": "Door bell"}, {"repeat": "0", "volume": "100", "audiooutput": ""}),
        ({"type": "preset", "preset": "Gate"}, {"channel": "1", "preset_name": "Gate", "home_timeout": "30"}),
        (MQTT, {"topic": "rules/at-the-door", "payload": ""}),
        (RECORD, {"stream_options": "camera=1", "pre_duration": "5000"}),
    ],
)
async def test_each_action_on_a_moment(agent, stored, action, parameters):
    made = await agent.call("action_rule_create", name="At the door", topic="Tampering", actions=[action])
    assert made["after"]["rules"][0]["start_event"] == {"topic": "tns1:VideoSource/tnsaxis:Tampering"}
    sent = actions_of(stored)["At the door"]
    assert sent.template.startswith("com.axis.action.fixed.")
    assert sent.parameters.items() >= parameters.items()


async def test_text_stays_text(agent, api, stored):
    name, payload = '</Name>&amp; "it\'s" <b>', '"/><Parameter Name="x"\n&'
    await agent.call("action_rule_create", name=name, input="1", actions=[MQTT | {"payload": payload}])
    assert actions_of(stored)[name].parameters["payload"] == payload
    assert not (await agent.call("action_rule_remove", rule=name))["undoable"]
    source = {"channel": '1"]) or boolean(//x[@a="'}
    await agent.fails(
        "INVALID_ARGUMENT", "action_rule_create", name="x", topic="Tampering", source=source, actions=[LIGHT]
    )


@pytest.mark.parametrize(
    ("code", "arguments"),
    [
        ("NOT_FOUND", {"scenario": "Nowhere"}),
        ("NOT_FOUND", {"schedule": "Never"}),
        ("NOT_FOUND", {"scenario": None, "input": "Gate relay"}),
        ("NOT_FOUND", {"scenario": None, "topic": "Nothing"}),
        ("AMBIGUOUS", {"scenario": None, "topic": "Virtual input"}),
        ("AMBIGUOUS", {"actions": [RECORD, {"type": "preset"}]}),
        ("NOT_FOUND", {"actions": [RECORD, {"type": "play_clip", "clip": "Anthem"}]}),
        ("INVALID_ARGUMENT", {"input": "1"}),
        ("INVALID_ARGUMENT", {"name": "door opened"}),
        ("INVALID_ARGUMENT", {"actions": [{"type": "http"}]}),
        ("INVALID_ARGUMENT", {"actions": [LIGHT | {"port": "2"}]}),
    ],
)
async def test_bad_references_change_nothing(agent, stored, code, arguments):
    first = contents(stored)
    given = {name: value for name, value in (YARD | arguments).items() if value}
    error = await agent.fails(code, "action_rule_create", **given)
    assert code == "INVALID_ARGUMENT" or error["candidates"]
    assert contents(stored) == first


@pytest.mark.parametrize("kind", ["500", "drop"])
async def test_a_failure_at_any_request_leaves_nothing_behind(agent, api, simulator, stored, kind):
    first, path = contents(stored), "/action-rules/" if api == "rest" else "/vapix/services"
    messages = []
    for after in range(30):
        simulator.fault = fault = Fault(kind, path, after=after, times=1)
        result = (await agent.raw("action_rule_create", **YARD)).structured_content
        simulator.fault = None
        if "code" in result:
            messages.append(result["message"])
            assert not result.get("undoable")
        else:
            await agent.call("undo_change", change_id=result["change_id"])
        assert contents(stored) == first, after
        if fault.times:
            break
    assert kind == "drop" or any('accepted: add rule "Yard (record)"' in text for text in messages)


async def test_what_cannot_be_rolled_back_can_be_undone(agent, simulator, stored):
    simulator.device.remove_api(RestActionRules)
    first, undone = contents(stored), 0
    for after in range(5, 14):
        simulator.fault = Fault("500", "/vapix/services", after=after)
        result = (await agent.raw("action_rule_create", **YARD)).structured_content
        simulator.fault = None
        if contents(stored) != first:
            assert result["rolled_back"] is False
            await agent.call("undo_change", change_id=result["change_id"])
            undone += 1
        assert contents(stored) == first, after
    assert undone > 3


async def test_a_rule_outside_the_allow_list(agent, api, stored):
    await agent.fails("PERMISSION_DENIED", "action_rule_set_enabled", rule="Report tampering", enabled=True)
    stored.rules["2"] = type(stored.rules["2"])(**vars(stored.rules["2"]) | {"enabled": True})
    off = await agent.call("action_rule_set_enabled", rule="Report tampering", enabled=False)
    assert not off["undoable"]
    assert actions_of(stored)["Report tampering"].parameters["password"] == "sim-rule-password"
    await agent.fails("NOT_FOUND", "action_rule_remove", rule="Report")
    removed = await agent.call("action_rule_remove", rule="Report tampering")
    assert not removed["undoable"]
    assert "sim-" not in str(removed)
    assert len(stored.configurations) == len(stored.rules) == 2


async def test_an_undo_keeps_a_rule_that_has_changed(agent, stored):
    made = await agent.call("action_rule_create", **YARD)
    actions_of(stored)["Yard (light)"].parameters["duration"] = "7"
    await agent.fails("INVALID_ARGUMENT", "undo_change", change_id=made["change_id"])
    assert len(stored.rules) == 5


async def test_a_rule_does_no_more_than_its_caller_could(agent, stored):
    async def code(caller, tool, **arguments):
        return (await agent.core.dispatcher.call(caller, tool, arguments)).data.get("code")

    narrow = key_with("events", "undo_change", "light_set_active")
    assert await code(narrow, "action_rule_create", **YARD) == "PERMISSION_DENIED"
    assert await code(narrow, "action_rule_create", **YARD | {"actions": [LIGHT]}) is None
    operator = key_with(level=Level.OPERATE)
    assert await code(operator, "action_rule_create", name="M", input="1", actions=[MQTT]) == "PERMISSION_DENIED"
    off = await agent.call("action_rule_set_enabled", rule="Door opened", enabled=False)
    assert await code(narrow, "action_rule_set_enabled", rule="Door opened", enabled=True) == "PERMISSION_DENIED"
    assert await code(narrow, "undo_change", change_id=off["change_id"]) == "PERMISSION_DENIED"
    removed = await agent.call("action_rule_remove", rule="Door opened")
    assert await code(narrow, "undo_change", change_id=removed["change_id"]) == "PERMISSION_DENIED"
    assert set(actions_of(stored)) == {"Report tampering", "Yard lamp", "Yard"}


async def test_an_action_needs_the_approval_that_its_tool_would(agent):
    agent.core.store.save(agent.core.store.current.changed({"requireApproval": True}))
    await agent.fails("APPROVAL_PENDING", "action_rule_create", name="M", input="1", actions=[MQTT])
    assert (await agent.call("action_rule_create", **YARD))["verified"]


async def test_a_fleet_passes_on_the_limits_of_its_key(tmp_path):
    async with small_site(tmp_path, level="full") as site:
        call, narrow = site.agent.core.dispatcher.call, key_with("events", "light_set_active")
        for device in ("Front gate", "Back gate"):
            refused = await call(narrow, "action_rule_create", YARD | {"device": device})
            assert "storage_start_recording" in refused.data["message"]
            made = await call(narrow, "action_rule_create", YARD | {"device": device, "actions": [LIGHT]})
            assert made.data["verified"]
