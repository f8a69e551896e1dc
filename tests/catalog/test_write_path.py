"""Every write to a camera joins these tests by existing."""

import asyncio
import json
from dataclasses import replace
from itertools import groupby

import pytest

from edgemcp.access import Caller
from edgemcp.simulator.faults import KINDS, Fault
from edgemcp.vapix.client import Camera
from edgemcp.vapix.connection import Connection
from tests.support.catalog import each_tool
from tests.support.writes import prepare

CALLER = Caller("test", is_limited=False)


def writes_to_the_camera(tool):
    return tool.takes_dry_run and not tool.changes_store


each_write = each_tool(writes_to_the_camera)


@pytest.fixture
def on_request(monkeypatch):
    """Registers a function that sees each request, with its camera, once it has been let through."""
    check, watchers = Camera.check_request, []

    async def checked(camera, request):
        await check(camera, request)
        for watcher in watchers:
            watcher(camera, request)

    monkeypatch.setattr(Camera, "check_request", checked)
    return watchers.append


async def call(agent, tool, **more):
    return await agent.core.dispatcher.call(CALLER, tool.name, {**tool.example, **more})


@each_write
async def test_a_dry_run_sends_no_write_and_is_no_change(tool, agent, on_request):
    await prepare(tool, agent)
    kept, sent = len(await agent.core.router.executor.changes.recent()), []
    on_request(lambda _camera, request: sent.append(request.write))
    preview = (await call(agent, tool, dry_run=True)).data
    assert preview["plan"] and not any(sent)
    assert len(await agent.core.router.executor.changes.recent()) == kept


@each_write
async def test_a_write_names_what_it_changes(tool, agent):
    await prepare(tool, agent)
    preview, done = (await call(agent, tool, dry_run=True)).data, (await call(agent, tool)).data
    assert preview["subject"] and done["subject"]
    assert all(step["subject"].lower() in step["text"].lower() for step in preview["plan"])
    assert (await agent.call("get_activity"))["changes"][0]["subject"] == done["subject"]


@each_write
async def test_a_sent_write_is_logged_under_each_fault(tool, agent, simulator, on_request, monkeypatch):
    """The fault hits the write itself, and then what follows it."""
    exchange, executor, armed = Connection._exchange, agent.core.router.executor, []
    target = agent.core.config.target(agent.core.store.current)

    def impatiently(connection, request):
        is_hanging = simulator.fault and simulator.fault.kind == "hang" and simulator.fault.after <= 0
        return exchange(connection, replace(request, timeout=0.02) if is_hanging else request)

    def arm(_camera, request):
        if request.write and armed:
            simulator.fault = armed.pop()

    monkeypatch.setattr(Connection, "_exchange", impatiently)
    monkeypatch.setattr("edgemcp.tools.ptz.websocket._ANSWER_SECONDS", 0.2)
    monkeypatch.setattr("edgemcp.vapix.connection.MAX_REPLY_BYTES", 2**20, raising=False)
    on_request(arm)
    for fault in [Fault(kind, delay=0.001) for kind in KINDS] + [
        Fault(kind, after=1) for kind in ("500", "403", "drop")
    ]:
        simulator.fault = None
        simulator.device.factory_default()
        executor.camera = Camera(lambda: target)  # A new connection, so that no back-off hides anything.
        await prepare(tool, agent)
        before = (await call(agent, tool, dry_run=True)).data.get("before")
        armed.append(fault)
        outcome = await call(agent, tool)
        await executor.camera.close()
        assert not armed, "nothing was sent, so this proves nothing"
        code = outcome.data["code"] if outcome.is_error else "ok"
        change = (await executor.changes.recent())[0]
        assert (change.id, change.facts.get("outcome", "ok")) == (outcome.data["change_id"], code), fault
        assert before is None or change.facts["before"], fault
        rows = await agent.core.safeguards.audit.search({"kind": "write"}, None, 3)
        assert [(row["tool"], row["outcome"]) for row in rows if row["change_id"] == change.id] == [(tool.name, code)]


@each_tool(lambda tool: writes_to_the_camera(tool) and not tool.stops)
async def test_two_parallel_calls_run_in_turn(tool, agent, simulator, on_request):
    """From its first read to its last, so that neither writes what it read before the other's edit."""
    await prepare(tool, agent)
    turns = []
    # A call's plan has an admission of its own, and the same start.
    on_request(lambda camera, _request: camera._admission and turns.append(camera._admission._call.started))
    simulator.fault = Fault("slow", delay=0.001)
    first, _second = await asyncio.gather(call(agent, tool), call(agent, tool))
    assert not first.is_error
    assert len([started for started, _ in groupby(turns)]) == 2


@each_tool(lambda tool: writes_to_the_camera(tool) and tool.stops)
async def test_only_a_stop_passes_the_lock(tool, agent, monkeypatch):
    monkeypatch.setattr("edgemcp.guard.write_lock.PATIENCE_SECONDS", 0.01)
    await prepare(tool, agent)
    async with agent.core.router.executor.lock.held():
        outcome = await call(agent, tool)
    is_stop = agent.core.dispatcher.is_stop(CALLER, tool.name, tool.example)
    assert outcome.data.get("code") == (None if is_stop else "BUSY")


@each_tool(lambda tool: writes_to_the_camera(tool) and tool.is_high_risk)
async def test_one_approval_of_its_plan_lets_it_run(tool, agent, on_request):
    await prepare(tool, agent)
    store, approvals, sent = agent.core.store, agent.core.safeguards.approvals, []
    store.save(store.current.changed({"requireApproval": True}))
    on_request(lambda _camera, request: sent.append(request.write))
    assert (await call(agent, tool)).data["code"] == "APPROVAL_PENDING" and not any(sent)
    (waiting,) = await approvals.pending()
    assert all(step["text"] for step in waiting["plan"]) and "{" not in json.dumps(waiting["plan"][0]["subject"])
    await approvals.decide(waiting["id"], approve=True)
    assert not (await call(agent, tool)).is_error and any(sent)
