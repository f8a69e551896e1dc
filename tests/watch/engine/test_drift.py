"""The built-in use case that compares the camera with a baseline."""

import pytest

from edgemcp.baseline.document import read_document
from edgemcp.simulator.faults import Fault
from edgemcp.watch.engine.observer import Observer
from edgemcp.watch.setup.definitions import UseCase

BRIGHTNESS, CONTRAST = "ImageSource.I0.Sensor.Brightness", "ImageSource.I0.Sensor.Contrast"


async def save(agent, name="handover"):
    await agent.core.watch.baselines.save(name, await read_document(agent.core.camera, ["image", "overlays"]), "test")


async def register(agent, **more):
    return await agent.call("monitor_ctl", action="register", name="drift", **{"use_case": "setup_drift"} | more)


async def look(agent):
    """Makes one reading, and returns its observation."""
    watch = agent.core.watch
    await Observer(watch, agent.core.camera).on_interval(watch.monitors.started["drift"])
    return (await agent.call("alert_query", show="observations"))["observations"][0]


async def alerts(agent):
    return [each["desc"] for each in (await agent.call("alert_query"))["alerts"]][::-1]


@pytest.fixture
async def parameters(agent, simulator):
    await save(agent)
    await register(agent)
    return simulator.device.parameters


async def test_each_difference_is_told_once_and_again_when_it_returns(agent, parameters):
    assert (await look(agent))["outcome"] == "no_match"
    for name, value, outcome in (
        (BRIGHTNESS, "71", "alert"),
        (BRIGHTNESS, "71", "no_match"),
        (CONTRAST, "23", "alert"),
        (BRIGHTNESS, "50", "no_match"),
        (BRIGHTNESS, "71", "alert"),
    ):
        parameters[name] = value
        assert (await look(agent))["outcome"] == outcome
    first, second, third = await alerts(agent)
    assert first.startswith('Changed since the baseline "handover": image')
    assert ("71" in first, "71" in second, "23" in second, third) == (True, False, True, first)


async def test_a_restart_does_not_repeat_an_alert(agent, parameters):
    parameters[BRIGHTNESS] = "71"
    assert [(await look(agent))["outcome"] for _ in range(2)] == ["alert", "no_match"]
    agent.core.watch.live.memories.clear()
    await agent.core.watch.refresh(force=True)
    assert (await look(agent))["trigger"].items() >= {"differences": 1, "new_differences": 0}.items()


async def test_what_cannot_be_read_is_neither_drift_nor_an_all_clear_and_is_not_told_twice(
    agent, parameters, simulator
):
    parameters[BRIGHTNESS] = "71"
    await look(agent)
    simulator.fault = Fault("500", "param.cgi")
    seen = await look(agent)
    simulator.fault = None
    assert (seen["status"], seen["reason"][:19]) == ("failed", "Not compared: image")
    assert (await look(agent))["outcome"] == "no_match"
    assert len(await alerts(agent)) == 1


async def test_a_cooldown_only_puts_an_alert_off(agent, parameters):
    await register(agent, cooldown_seconds=600)
    parameters[BRIGHTNESS] = "71"
    await look(agent)
    parameters[CONTRAST] = "23"
    assert (await look(agent))["outcome"] == "cooldown"
    await register(agent, cooldown_seconds=0)
    assert (await look(agent))["trigger"]["new_differences"] == 1
    assert "23" in (await alerts(agent))[1]


async def test_the_newest_named_baseline_counts_unless_one_is_named(agent, parameters):
    parameters[BRIGHTNESS] = "71"
    await save(agent, "spring")
    assert (await look(agent))["trigger"].items() >= {"baseline": "spring", "differences": 0}.items()
    await register(agent, measure="baseline:hand")
    assert (await look(agent))["trigger"].items() >= {"baseline": "handover", "differences": 1}.items()


async def test_a_missing_baseline_fails_the_observation_and_refuses_a_new_monitor(agent, parameters):
    await agent.core.watch.baselines.remove("handover")
    seen = await look(agent)
    assert (seen["status"], seen["reason"]) == ("failed", "There is no named baseline to compare with.")
    await agent.fails("NOT_FOUND", "monitor_ctl", action="register", name="other", use_case="setup_drift")


@pytest.mark.parametrize(
    ("use_case", "measure"), [("setup_drift", "occupancy"), ("occupancy_over_limit", "baseline:*")]
)
async def test_a_baseline_and_a_metric_cannot_take_each_others_place(agent, use_case, measure):
    await agent.fails(
        "INVALID_ARGUMENT", "monitor_ctl", action="register", name="a", use_case=use_case, measure=measure
    )


async def test_a_stored_use_case_of_the_same_name_keeps_working(agent):
    own = UseCase.model_validate({"name": "setup_drift", "trigger": {"type": "events", "kinds": ["object"]}})
    row = (own.name, own.model_dump_json())
    await agent.core.watch.run(lambda db: db.execute("INSERT INTO use_cases VALUES (?, ?)", row))
    await agent.call(
        "use_case_register", name="setup_drift", trigger={"type": "events", "kinds": ["motion"]}, replace=True
    )
    await register(agent)
    assert agent.core.watch.monitors.started["drift"].trigger.kinds == ["motion"]


async def test_an_own_use_case_can_take_the_name_unless_a_monitor_uses_the_built_in_one(agent, parameters):
    own = {"name": "setup_drift", "trigger": {"type": "events", "kinds": ["motion"]}}
    await agent.fails("INVALID_ARGUMENT", "use_case_register", **own, replace=True)
    await agent.call("monitor_ctl", action="unregister", name="drift")
    await agent.call("use_case_register", **own)
    assert "setup_drift" in agent.core.watch.live.roster.own_use_cases
