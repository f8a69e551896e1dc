"""No tool reports success in front of a camera that fails. Every tool joins these tests by existing."""

from dataclasses import replace

import pytest

from edgemcp.access import Caller
from edgemcp.simulator.apis.applications import Applications
from edgemcp.simulator.faults import BROKEN_REPLIES, Fault
from edgemcp.vapix.client import Camera
from edgemcp.vapix.connection import Connection
from edgemcp.vapix.dialects.websocket import Socket
from tests.support.catalog import each_tool
from tests.support.writes import prepare_masks

FROM_THE_START = [kind for kind in BROKEN_REPLIES if kind != "endless"]
HALFWAY = ["404", "500", "json-error", "html", "empty", "cut-off"]
STEPS = 8
# Of two opposite switches, one changes nothing on a factory-new camera.
NEEDS_FIRST = {"mqtt_deactivate_client": "mqtt_activate_client"}
CAMERA_FAULTS = {
    *("CAMERA_AUTH", "CAMERA_UNREACHABLE", "CAMERA_ERROR", "BAD_REPLY", "OUTCOME_UNKNOWN"),
    *("PERMISSION_DENIED", "NOT_SUPPORTED"),
}


def asks_the_camera(tool):
    return tool.evidence or tool.name.startswith("run_")


@pytest.fixture
def attempt(agent, simulator, monkeypatch):
    """Calls a tool's example on a factory-new camera, over a new connection, so that no back-off hides anything."""
    dispatcher, target = agent.core.dispatcher, agent.core.config.target(agent.core.store.current)
    executor, own_camera = agent.core.router.executor, agent.core.camera
    # No journal runs here, and health_check would list it as unavailable.
    monkeypatch.setattr(agent.core.journal, "require_listening", lambda _name: None)
    exchange = Connection._exchange

    def impatiently(connection, request):
        """Also for requests that bring a long timeout of their own."""
        return exchange(connection, replace(request, timeout=None) if simulator.fault else request)

    monkeypatch.setattr(Connection, "_exchange", impatiently)

    async def call(tool, fault=None):
        simulator.device.factory_default()
        simulator.fault = None
        prepare_masks(tool, agent)
        if tool.name in NEEDS_FIRST:
            executor.camera = own_camera
            await agent.call(NEEDS_FIRST[tool.name])
        simulator.requests.clear()
        simulator.fault = fault
        impatient = replace(target, timeout=0.03)
        executor.camera = Camera(lambda: impatient if fault and fault.kind == "hang" else target)
        try:
            return await dispatcher.call(Caller("test"), tool.name, tool.example)
        finally:
            await executor.camera.close()

    return call


@each_tool(asks_the_camera)
async def test_no_success_from_a_camera_that_fails_every_request(tool, attempt):
    healthy = await attempt(tool)
    assert not healthy.is_error and "unavailable" not in healthy.data, "the example must work, or this proves nothing"
    for kind in FROM_THE_START:
        outcome = await attempt(tool, Fault(kind))
        assert outcome.is_error, (kind, outcome.data)
        assert outcome.data["code"] in CAMERA_FAULTS, (kind, outcome.data)


@each_tool(asks_the_camera)
async def test_a_camera_that_fails_halfway_is_reported(tool, attempt, simulator):
    await attempt(tool)
    for step in range(1, min(len(simulator.requests), STEPS)):
        for kind in HALFWAY:
            outcome = await attempt(tool, fault := Fault(kind, after=step))
            was_hit = fault.after < 0
            assert outcome.is_error or "unavailable" in outcome.data or not was_hit, (step, kind, outcome.data)
            assert outcome.data.get("code") != "INTERNAL", (step, kind, outcome.data)


@each_tool(lambda tool: asks_the_camera(tool) and tool.writes)
async def test_a_write_that_is_acknowledged_and_ignored_is_not_verified(tool, attempt):
    healthy = await attempt(tool)
    ignored = await attempt(tool, Fault("ignore-writes"))
    if healthy.data["verified"] is None:
        assert healthy.data["note"], "it must say why nothing can be read back"
    else:
        assert healthy.data.keys() >= {"before", "after"} and healthy.data["verified"] is True
        assert ignored.data.get("code") == "NOT_APPLIED", ignored.data


@each_tool(asks_the_camera)
async def test_only_tools_above_readonly_write(tool, attempt, monkeypatch):
    writes, send, ask = [], Camera.send, Socket.ask
    monkeypatch.setattr(Camera, "send", lambda camera, request: writes.append(request.write) or send(camera, request))
    monkeypatch.setattr(Socket, "ask", lambda *args, **how: writes.append(how.get("write")) or ask(*args, **how))
    await attempt(tool)
    assert any(writes) == tool.writes


@each_tool(lambda tool: tool.needs and tool.needs.apps)
async def test_a_stopped_app_and_a_missing_one_are_told_apart(tool, agent, simulator):
    statuses = simulator.device.api(Applications).state["statuses"]
    for status, code in (("Stopped", "APP_NOT_RUNNING"), ("Removed", "APP_NOT_INSTALLED")):
        statuses |= dict.fromkeys(tool.needs.apps, status)
        await agent.fails(code, tool.name, **tool.example)
