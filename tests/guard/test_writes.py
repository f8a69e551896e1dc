"""The one way of a write: the lock, the logs, stops, plans and undo."""

import asyncio
import json

import pytest

from edgemcp.access import Caller
from edgemcp.camera.writing.plan import Step, in_words
from edgemcp.errors import EdgeError
from edgemcp.guard import changes
from edgemcp.simulator.faults import Fault
from edgemcp.vapix.parameters.param_cgi import update_parameters
from tests.support.agent import agent_for
from tests.support.process import PROGRAM, run, start
from tests.support.server import LIST

CALLER = Caller("test")
BRIGHTER = {"params": {"Brightness": 70}}
DESCRIBE = {"profiles": [{"name": "Low", "description": "For phones"}]}
SLOW_DOWN = {"profiles": [{"name": "Low", "parameters": "fps=3"}]}


async def until(is_so):
    async with asyncio.timeout(30):
        while not is_so():
            await asyncio.sleep(0.005)


async def low_profile(agent):
    (profile,) = (await agent.call("streamprofile_list", names=["Low"]))["streamProfile"]
    return profile["description"], profile["parameters"]


def command(camera_url, simulator, data, tool, arguments):
    options = ("--camera", camera_url, "--user", simulator.login.user, "--data", data, "--level", "full")
    return PROGRAM, "call", *options, tool, *(f"{name}={json.dumps(value)}" for name, value in arguments.items())


async def test_parallel_edits_of_one_item_both_last(agent, simulator):
    simulator.fault = Fault("slow", delay=0.02)
    await asyncio.gather(*(agent.call("streamprofile_update", **edit) for edit in (DESCRIBE, SLOW_DOWN)))
    assert await low_profile(agent) == ("For phones", "fps=3")


async def test_an_undo_beside_a_write_loses_nothing(agent, simulator):
    first = await agent.call("streamprofile_update", **DESCRIBE)
    simulator.fault = Fault("slow", delay=0.02)
    undo = agent.core.dispatcher.call(CALLER, "undo_change", {"change_id": first["change_id"]})
    undone, _ = await asyncio.gather(undo, agent.core.dispatcher.call(CALLER, "streamprofile_update", SLOW_DOWN))
    assert not undone.is_error
    assert await low_profile(agent) == (first["before"]["profiles"][0]["description"], "fps=3")


async def test_another_process_on_the_folder_waits_for_the_lock(agent, simulator, camera_url, tmp_path):
    simulator.fault = Fault("slow", "streamprofile", delay=0.3)
    other = command(camera_url, simulator, tmp_path, "streamprofile_update", DESCRIBE)
    running = asyncio.create_task(run(*other, EDGEMCP_PASSWORD=simulator.login.password))
    await until(lambda: any("streamprofile" in request.path for request in simulator.requests))
    await agent.call("streamprofile_update", **SLOW_DOWN)
    assert (await running)[0] == 0
    assert await low_profile(agent) == ("For phones", "fps=3")


async def test_a_write_is_in_both_logs_even_if_the_process_is_killed(simulator, camera_url, tmp_path):
    simulator.fault = Fault("hang", "streamprofile", after=2)
    other = command(camera_url, simulator, tmp_path, "streamprofile_update", DESCRIBE)
    process = await start(*other, EDGEMCP_PASSWORD=simulator.login.password)
    await until(lambda: any(b'"update"' in request.body for request in simulator.requests))
    process.kill()
    await process.communicate()
    simulator.fault = None
    async with agent_for(simulator, camera_url, tmp_path) as agent:
        (change,) = (await agent.call("get_activity"))["changes"]
        assert (change["outcome"], change["verified"], change["undoable"]) == ("OUTCOME_UNKNOWN", None, False)
        assert change["before"]["profiles"][0]["name"] == "Low"
        (row,) = await agent.core.safeguards.audit.search({"kind": "write"}, None, 10)
        assert (row["outcome"], row["change_id"]) == ("OUTCOME_UNKNOWN", change["change_id"])
        await agent.call("streamprofile_update", **SLOW_DOWN)  # The dead process holds no lock.


async def test_a_write_that_sent_nothing_is_a_refusal(agent):
    error = await agent.fails("NOT_FOUND", "ptz_preset_remove", name="Nowhere")
    assert "change_id" not in error and not (await agent.call("get_activity"))["changes"]
    assert await agent.core.safeguards.audit.search({"kind": "write"}, None, 10) == []


async def test_a_camera_sends_no_write_without_an_admission(agent, simulator):
    with pytest.raises(EdgeError, match="not sent"):
        await update_parameters(agent.core.camera, {"Image.I0.Name": "New"})
    assert not simulator.requests


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [("ptz_move", {"move": "stop"}), ("run_write_tool", {"tool": "ptz_move", "arguments": {"move": "STOP"}})],
)
async def test_a_stop_passes_every_limit(keyed, server, simulator, tool, arguments):
    key = await keyed.key()
    await server.change(callsPerMinute=1, writesPerMinute=1)
    assert await keyed.code(key, "ptz_move", move="left") == "ok"
    assert await keyed.code(key, "ptz_move", move="left") == "RATE_LIMITED"
    assert [(await keyed.post(key, LIST)).status for _ in range(4)][-1] == 429
    simulator.requests.clear()
    async with server.core.router.executor.lock.held():
        assert [await keyed.code(key, tool, **arguments) for _ in range(3)] == ["ok"] * 3
    assert sum(request.args.get("move") == "stop" for request in simulator.requests) == 3
    assert len(await server.core.router.executor.changes.recent()) == 2, "a flood of stops is only counted"
    assert [row["count"] for row in server.core.safeguards.audit.counting() if row["outcome"] == "STOPS"] == [2]


async def test_a_stop_ends_the_running_move_and_those_that_wait(agent, simulator):
    def call(tool, **arguments):
        return asyncio.create_task(agent.core.dispatcher.call(CALLER, tool, arguments))

    sweep, waiting = call("ptz_continuous_move", pan=1, seconds=20), call("ptz_absolute_move", pan=90)
    await until(lambda: any("continuouspantiltmove" in request.args for request in simulator.requests))
    assert not (await call("ptz_move", move="stop")).is_error
    assert [(await each).data["code"] for each in (sweep, waiting)] == ["OUTCOME_UNKNOWN", "NOT_APPLIED"]
    assert not any("pan" in request.args for request in simulator.requests)


async def test_a_plan_that_has_changed_is_asked_for_again(keyed, server, simulator):
    await server.change(requireApproval=True)
    key, rename = await keyed.key(), {"param": "Image.I0.Name", "value": "New"}
    asked = await keyed.call(key, "set_param", **rename)
    assert 'goes from "Yard" to "New"' in asked["plan"][0]
    await server.post("approvals.cgi", {"id": asked["approval_id"], "approve": True})
    simulator.device.parameters["Image.I0.Name"] = "Vault"
    again = await keyed.call(key, "set_param", **rename)
    assert again["code"] == "APPROVAL_PENDING" and 'goes from "Vault" to "New"' in again["plan"][0]
    assert simulator.device.parameters["Image.I0.Name"] == "Vault"


async def test_a_call_that_could_never_run_is_not_put_to_a_person(keyed, server):
    await server.change(requireApproval=True)
    key = await keyed.key()
    assert await keyed.code(key, "ptz_preset_remove", name="Nowhere") == "NOT_FOUND"
    assert await keyed.code(key, "set_param", param="Network.HostName", value="a") == "PERMISSION_DENIED"
    assert (await server.get("approvals.cgi"))["approvals"] == []


async def test_a_plan_shows_defaults(agent):
    (step,) = (await agent.call("factory_default", confirm=True, dry_run=True))["plan"]
    assert step["values"] and step["high_risk"]


def test_a_step_in_words():
    step = Step("Change it.", "overlay 3", {"text": "A", "size": 9}, {"size": 9, "text": "B", "bold": True})
    assert in_words(step.as_json()) == 'Change it. Overlay 3: text goes from "A" to "B"; bold yes; size stays 9.'


async def test_undoable_is_false_for_a_key_that_could_not_undo_it(keyed):
    profiles = [{"name": "Mobile", "parameters": "fps=10"}]
    key = await keyed.key(tools=["streamprofile_create", "changes"])
    assert (await keyed.call(key, "streamprofile_create", profiles=profiles))["undoable"] is False
    assert [each["undoable"] for each in (await keyed.call(key, "get_activity"))["changes"]] == [False]
    assert (await keyed.call(await keyed.key("all"), "get_activity"))["changes"][0]["undoable"] is True


async def test_an_undo_is_compared_with_the_old_values(agent, monkeypatch):
    """Its tool is content, since it got what it was asked for, but that is not what the change found."""
    done = await agent.call("set_image_settings", **BRIGHTER)
    log = agent.core.router.executor.changes
    change = await log.get(done["change_id"])
    change.undo[0].arguments["params"] = {"Brightness": 51}

    async def stored(_number):
        return change

    monkeypatch.setattr(log, "get", stored)
    await agent.fails("NOT_APPLIED", "undo_change", change_id=change.id)


@pytest.mark.parametrize(("limit", "value"), [("KEPT_CHANGES", 2), ("KEPT_BYTES", 1500)])
async def test_the_change_log_is_pruned(agent, monkeypatch, limit, value):
    monkeypatch.setattr(changes, limit, value)
    ids = [(await agent.call("set_image_settings", params={"Brightness": 60 + n}))["change_id"] for n in range(9)]
    kept = [change["change_id"] for change in (await agent.call("get_activity"))["changes"]]
    assert 2 <= len(kept) < 9 and kept == ids[::-1][: len(kept)]


async def test_a_write_to_the_watches_takes_its_own_lock(agent, monkeypatch):
    monkeypatch.setattr("edgemcp.guard.write_lock.PATIENCE_SECONDS", 0.01)
    executor, register = agent.core.router.executor, {"action": "register", "name": "lens", "use_case": "tampering"}
    async with executor.store_lock.held():
        await agent.fails("BUSY", "monitor_ctl", **register)
    async with executor.lock.held():
        assert (await agent.call("monitor_ctl", **register))["verified"]


def test_a_step_shows_the_items_that_a_shorter_list_loses():
    step = Step(
        "Set.", "it", {"list": [{"topic": "a"}, {"topic": "b"}]}, {"list": [{"topic": "a"}]}, replaces_lists=True
    )
    assert step.values()[1:] == [{"name": "list.2.topic", "now": "b", "after": None}]


def test_a_new_item_is_not_shown_with_the_value_of_another():
    step = Step("Set.", "it", {"list": [{"topic": "a"}]}, {"list": [{"topic": "a"}, {"topic": "b"}]})
    assert step.values()[1:] == [{"name": "list.2.topic", "after": "b"}]
