"""Setting watches up and coming back to their alerts, through MCP."""

import pytest

from edgemcp.simulator.apis.applications import Applications
from edgemcp.simulator.apis.data_hub import DataHub
from edgemcp.simulator.apis.object_analytics import ObjectAnalytics
from edgemcp.simulator.faults import Fault
from edgemcp.watch.engine import observer
from edgemcp.watch.engine import running as engine
from tests.support.agent import agent_for
from tests.support.journal import configure, until
from tests.support.keyed import KeyedClients
from tests.support.process import free_port
from tests.support.receivers import webhook
from tests.support.vision import scripted_model
from tests.support.watch import ALWAYS_OPEN, CLOSED_TO_THE_PUBLIC, observations, outcomes, watches

EVENTS = {"type": "events", "kinds": ["object"]}
PROMPT = "Give severity, event and desc, and count the vehicles."
ASKING = {"trigger": EVENTS, "prompt": PROMPT, "fields": [{"name": "vehicles", "type": "integer"}]}
ANSWER = {"severity": "critical", "event": "break-in", "desc": "A van at the gate.", "vehicles": 1}


@pytest.fixture(autouse=True)
def _quick_ticks(monkeypatch):
    monkeypatch.setattr(engine, "TICK_SECONDS", 0.02)
    monkeypatch.setattr(engine, "IDLE_TICK_SECONDS", 0.02)


@pytest.fixture
async def yard(agent, simulator):
    async with watches(agent, simulator) as watching:
        yield watching


@pytest.fixture
async def model(agent):
    async with scripted_model() as model:
        configure(agent, **model.settings)
        yield model


async def watch_for(agent, name="bay", **use_case):
    await agent.call("use_case_register", name=name, **{"trigger": EVENTS} | use_case)
    return await agent.call("monitor_ctl", action="register", name=name, use_case=name)


async def state(agent, name="bay"):
    return (await agent.call("monitor_list", monitor=name))["monitors"][0]


async def test_one_alert_then_the_cooldown_and_an_acknowledgement(agent, yard):
    assert (await watch_for(agent))["after"]["actual"] == "watching"
    yard.pass_by()
    yard.pass_by()
    assert await outcomes(agent, 2) == ["alert", "cooldown"]
    result = await agent.call("alert_query", show="date")
    (alert,) = result["alerts"]
    assert alert["observation"]["trigger"] == {"kind": "object", "scenario": "Yard intrusion", "classes": ["human"]}
    assert "has_video" in alert["video"] and result["observations"]["held_back_by_cooldown"] == 1
    assert not result["coverage"]["complete"], "it has only just begun to watch"
    await agent.fails("NOT_FOUND", "alert_ack", ids=[alert["id"], 99])
    assert (await state(agent))["unacknowledged"] == 1
    await agent.call("alert_ack", ids=[alert["id"]], note="The cleaner.")
    (again,) = (await agent.call("alert_ack", ids=[alert["id"]], note="Another."))["after"]
    assert (again["acknowledged_by"], again["note"]) == ("stdio", "The cleaner.")
    assert (await agent.call("alert_query", unacknowledged=True))["alerts"] == []
    await agent.fails("NOT_FOUND", "alert_query", monitor="never was")


async def test_a_plan_changes_the_outcome_and_rule_eval_says_why(agent, yard):
    await agent.call("monitor_ctl", action="register", name="bay", use_case="after_hours", cooldown_seconds=0)
    plan = {"monitor": "bay", "name": "opening_hours"}
    await agent.call("plan_ctl", action="upsert", **plan, data=ALWAYS_OPEN)
    yard.pass_by()
    assert await outcomes(agent, 1) == ["no_match"]
    await agent.call("plan_ctl", action="upsert", **plan, data=CLOSED_TO_THE_PUBLIC)
    explained = await agent.call("rule_eval", monitor="bay")
    assert explained["matches"] and explained["conditions"][0]["expected"] == CLOSED_TO_THE_PUBLIC["hours"]
    yard.pass_by()
    assert await outcomes(agent, 2) == ["no_match", "alert"]
    refusal = await agent.fails("INVALID_ARGUMENT", "plan_ctl", action="upsert", **plan, data={"hours": "mornings"})
    assert "mornings" in refusal["message"]
    assert "no effect" in (await agent.call("plan_ctl", action="upsert", **plan, data={"hrs": 1}))["warnings"][0]
    await agent.call("plan_ctl", action="delete", **plan)
    assert (await agent.call("plan_list"))["plans"] == []
    (kept,) = (await agent.call("plan_list", include_deleted=True))["plans"]
    assert (kept["active"], kept["data"]) == (False, {"hrs": 1})


async def test_a_rule_that_cannot_be_decided_fails_and_is_no_all_clear(agent, yard):
    rule = {"all": [{"field": "scenario", "op": "in", "value_from": "plan.today.places"}]}
    assert "plan.today.places" in (await watch_for(agent, rule=rule))["warnings"][0]
    yard.pass_by()
    assert await outcomes(agent, 1) == ["failed"] and (await state(agent))["actual"] == "failing"
    assert "Failed observations: 1" in (await agent.call("generate_report"))["summary"]


async def test_control_is_idempotent_and_all_or_nothing(agent, yard, simulator):
    register = {"action": "register", "name": "bay", "use_case": "after_hours_presence"}
    error = await agent.fails("NOT_FOUND", "monitor_ctl", **register, scenario="Back door")
    assert "Yard intrusion" in str(error["candidates"]) and (await agent.call("monitor_list"))["monitors"] == []
    assert (await agent.call("monitor_ctl", **register, scenario="yard intr"))["after"]["scenario"] == "Yard intrusion"
    assert not (await agent.call("monitor_ctl", **register))["changed"]
    for changed in (True, False):
        assert (await agent.call("monitor_ctl", action="stop", name="bay"))["changed"] is changed
    yard.pass_by()
    await yard.heard()
    assert await outcomes(agent, 0) == []
    simulator.fault = Fault("500")
    assert (await agent.raw("monitor_ctl", action="start", name="bay")).is_error
    simulator.fault = None
    assert (await state(agent))["stored"] == "stopped"
    assert (await agent.call("monitor_ctl", action="unregister", name="bay"))["changed"]
    assert "no monitor bay" in (await agent.call("monitor_ctl", action="unregister", name="bay"))["note"]


async def test_replacing_and_unregistering_a_use_case(agent, yard):
    await watch_for(agent, cooldown_seconds=0)
    graver = {"name": "bay", "trigger": EVENTS, "severity": "critical"}
    await agent.fails("INVALID_ARGUMENT", "use_case_register", **graver)
    impossible = graver | {"trigger": {"type": "events", "scenario": "Back door"}}
    await agent.fails("NOT_FOUND", "use_case_register", **impossible, replace=True)
    await agent.call("use_case_register", **graver, replace=True)
    yard.pass_by()
    await observations(agent, 1)
    assert (await agent.call("use_case_unregister", name="bay"))["monitors_stopped"] == ["bay"]
    yard.pass_by()
    await yard.heard()
    assert [each["severity"] for each in (await agent.call("alert_query", monitor="bay"))["alerts"]] == ["critical"]
    await agent.fails("INVALID_ARGUMENT", "use_case_unregister", name="tampering")


@pytest.mark.parametrize(
    ("condition", "cause"),
    [
        ({"field": "colour", "value": "red"}, "no field colour"),
        ({"field": "time", "op": "during", "value": "22-6"}, "not a window"),
        ({"field": "kind", "value": "burglar"}, "not one of"),
        ({"field": "__class__", "op": "exists"}, "no field"),
        ({"field": "scenario"}, "needs a value"),
    ],
)
async def test_a_rule_that_could_never_match_is_refused(agent, condition, cause):
    use_case = {"name": "bay", "trigger": EVENTS, "rule": {"all": [condition]}}
    assert cause in (await agent.fails("INVALID_ARGUMENT", "use_case_register", **use_case))["message"]


async def test_a_rule_may_fall_back_on_an_empty_list(agent):
    condition = {"field": "classes", "op": "in", "values": [], "value_from": "plan.wanted.classes"}
    result = await agent.call("use_case_register", name="bay", trigger=EVENTS, rule={"all": [condition]})
    assert result["after"]["rule"] == {"all": [condition]}


async def test_validation_names_each_fault_with_a_fix(agent, simulator):
    async def failed(name):
        result = await agent.call("use_case_validate", name=name)
        assert result["valid"] is False
        return {each["check"]: each for each in result["checks"] if not each["ok"] and each["fix"]}

    assert list(await failed("nonsense")) == ["known"]
    await agent.call("use_case_register", name="bay", **ASKING | {"prompt": "What do you see?"})
    faults = await failed("bay")
    assert list(faults) == ["prompt", "model"] and "vehicles" in faults["prompt"]["suggested_prompt"]
    assert (await agent.call("use_case_validate", name="tampering"))["valid"] is True


async def test_a_stopped_app_shows_in_the_actual_state(agent, simulator, monkeypatch):
    monkeypatch.setattr(engine, "RECHECK_SECONDS", 0.1)
    async with watches(agent, simulator):
        await watch_for(agent, trigger={"type": "events", "scenario": "Yard intrusion"})
        simulator.device.api(Applications).state["statuses"]["objectanalytics"] = "Stopped"
        await until(lambda: agent.core.watch.monitors.troubles)
        shown = await state(agent)
    assert (shown["stored"], shown["actual"]) == ("started", "not_watching") and "Yard intrusion" in shown["reason"]


async def test_tracks_are_matched_by_class_and_colour(agent, yard, simulator):
    await until(lambda: yard.journal.is_listening("tracks"))
    rule = {"all": [{"field": "class", "value": "vehicle"}, {"field": "colours", "value": "white"}]}
    await watch_for(agent, trigger={"type": "tracks"}, rule=rule)
    for kind, colour in (("Human", "White"), ("Truck", "Red"), ("Truck", "White")):
        simulator.device.api(DataHub).finish_track(kind, colour, seconds=3)
    assert await outcomes(agent, 3) == ["no_match", "no_match", "alert"]


async def test_occupancy_over_its_limit(agent, yard, simulator):
    simulator.device.api(ObjectAnalytics).state["counts"][4] = {"human": 0, "car": 12}
    await agent.call("monitor_ctl", action="register", name="lot", use_case="occupancy", measure="parking")
    (seen,) = await observations(agent, 1)
    assert (seen["outcome"], seen["trigger"]["value"]) == ("alert", 12)


async def test_a_reading_that_fails_is_not_a_stopped_recording(agent, yard, simulator):
    await agent.fails("NOT_SUPPORTED", "monitor_ctl", action="register", name="disk", use_case="recording_stopped")
    await watch_for(agent, trigger={"type": "interval", "measure": "parking"})
    watch = agent.core.watch
    await observations(agent, 1)
    simulator.fault = Fault("500")
    await observer.Observer(watch, agent.core.camera).on_interval(watch.monitors.started["bay"])
    simulator.fault = None
    assert (await outcomes(agent, 2))[1] == "failed" and (await state(agent))["actual"] == "not_watching"


async def test_a_model_fills_the_fields_and_its_failure_is_visible(agent, yard, model):
    await watch_for(agent, **ASKING, cooldown_seconds=0)
    model.replies = [ANSWER | {"severity": "info"}, ANSWER, "I cannot say.", 500]
    for count in range(1, 5):
        yard.pass_by()
        await observations(agent, count)
    assert await outcomes(agent, 4) == ["no_match", "alert", "failed", "failed"]
    (alert,) = (await agent.call("alert_query"))["alerts"]
    assert (alert["event"], alert["by_model"], alert["observation"]["fields"]) == ("break-in", True, ANSWER)


async def test_the_models_queue_is_bounded_and_a_stop_leaves_nothing_pending(agent, simulator, model):
    model.hold.clear()
    async with watches(agent, simulator) as yard:
        await watch_for(agent, **ASKING)
        for _ in range(observer.MODEL_QUEUE + 2):
            yard.pass_by()
        await yard.heard()
        await until(lambda: model.requests)
        counts = (await agent.call("alert_query"))["observations"]
    assert (counts["pending"], counts["failed"], len(model.requests)) == (observer.MODEL_QUEUE, 2, 1)
    assert await outcomes(agent, 10) == ["failed"] * 10


async def test_a_key_that_withholds_images_gets_nothing_a_model_saw(server, simulator):
    port = free_port()
    await server.change(directPortEnabled=True, directPort=port)
    clients = KeyedClients(server, f"http://127.0.0.1:{port}/mcp")
    seeing, blind = (
        await clients.key("a", level="operate"),
        await clients.key("b", level="operate", withholdImages=True),
    )
    async with scripted_model() as model, watches(server, simulator) as yard:
        await server.change(**model.settings)
        assert await clients.code(blind, "use_case_register", name="bay", **ASKING) == "PERMISSION_DENIED"
        await clients.call(seeing, "use_case_register", name="bay", **ASKING)
        await clients.call(seeing, "monitor_ctl", action="register", name="bay", use_case="bay")
        model.replies = [ANSWER]
        yard.pass_by()
        await until(lambda: server.core.watch.live.memories["bay"].last_alert)
        for tool, arguments in (("alert_query", {}), ("alert_query", {"show": "observations"}), ("monitor_list", {})):
            assert "van" in str(await clients.call(seeing, tool, **arguments))
            assert "van" not in (shown := str(await clients.call(blind, tool, **arguments))) and "Withheld" in shown


async def test_a_test_alert_is_delivered_and_counts_nowhere(agent, yard):
    await agent.fails("NOT_CONFIGURED", "alert_send_test")
    async with webhook() as hook:
        configure(agent, webhookUrl=hook.url)
        assert (await agent.call("alert_send_test"))["delivered"] and hook.bodies[0]["alert"]["test"]
        hook.status = 503
        assert "503" in (await agent.call("alert_send_test"))["delivery"]["webhook"]["error"]
    stats = await agent.call("alert_query", show="stats")
    assert stats["total"] is None and "No monitor" in stats["coverage"]["note"]


async def test_the_cooldown_survives_a_restart(simulator, camera_url, tmp_path):
    for count in (1, 2):
        async with agent_for(simulator, camera_url, tmp_path) as agent, watches(agent, simulator) as yard:
            await watch_for(agent)
            yard.pass_by()
            assert await outcomes(agent, count) == ["alert", "cooldown"][:count]


async def test_alerts_are_paged(agent, yard):
    await watch_for(agent, cooldown_seconds=0)
    for _ in range(3):
        yard.pass_by()
    await observations(agent, 3)
    first = await agent.call("alert_query", limit=2)
    rest = await agent.call("alert_query", limit=2, before_id=first["truncated"]["before_id"])
    assert [each["id"] for each in first["alerts"] + rest["alerts"]] == [3, 2, 1] and "truncated" not in rest
