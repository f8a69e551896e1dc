"""What becomes of a call whose client closes its output, cancels it or disconnects."""

import asyncio
import json

import mcp_types as types
import pytest

from edgemcp.simulator.apis.ptz import Ptz
from edgemcp.simulator.faults import Fault
from tests.support.process import PROGRAM, free_port, start

PATIENCE = 120
WRITE = ("ptz_preset_save", {"name": "Kept"})
SWEEP = ("ptz_continuous_move", {"pan": 1, "seconds": 20})
HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
ENVELOPE = {types.PROTOCOL_VERSION_META_KEY: "2026-07-28", types.CLIENT_CAPABILITIES_META_KEY: {}}
every_era = pytest.mark.parametrize("era", ["2025", "2026"])


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while not condition():
            await asyncio.sleep(0.01)


class HeldWrite(Fault):
    """The camera applies a preset write, and holds its reply until it is released."""

    def __init__(self):
        super().__init__("slow")
        self.is_applied, self.released = False, asyncio.Event()

    def hits(self, request):
        return "Kept" in request.args.values()

    async def reply(self, _request, answer):
        response = await answer()
        self.is_applied = True
        await self.released.wait()
        return response


class StdioClient:
    def __init__(self, process, era, device):
        self.process, self.device = process, device
        self.meta = {"_meta": ENVELOPE} if era == "2026" else {}

    def send(self, method, params, **more):
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", "method": method, "params": params} | more).encode())
        self.process.stdin.write(b"\n")

    def call(self, number, tool, arguments):
        self.send("tools/call", {"name": tool, "arguments": arguments | self.device} | self.meta, id=number)

    async def answer(self):
        return json.loads(await asyncio.wait_for(self.process.stdout.readline(), PATIENCE))

    async def finish(self):
        """Closes the server's input, and returns the answers that follow."""
        self.process.stdin.close()
        output, errors = await asyncio.wait_for(self.process.communicate(), PATIENCE)
        assert (self.process.returncode, b"Traceback" in errors) == (0, False), errors.decode()
        return [json.loads(line) for line in output.splitlines()]


@pytest.fixture
def era():
    return "2025"


@pytest.fixture(params=["stdio", "bridge", "fleet by login", "fleet by key"])
async def client(request, era, server, simulator, camera_url, tmp_path):
    await server.change(accessLevel="full", directPortEnabled=True, directPort=(port := free_port()))
    key = (await server.post("keys.cgi", {"name": "test", "level": "full"}))["key"]
    far_end, inventory = f"http://127.0.0.1:{port}/mcp", tmp_path / "cameras.yaml"
    by_key = {"url": far_end, "key_env": "EDGEMCP_KEY"}
    by_login = {"url": str(camera_url), "password_env": "EDGEMCP_PASSWORD"}
    inventory.write_text(json.dumps({"cameras": [{"name": "Gate"} | (by_key if "key" in request.param else by_login)]}))
    own = ["--data", tmp_path / "child", "--level", "full"]
    commands = {
        "stdio": ["stdio", "--camera", camera_url, "--user", simulator.login.user, *own],
        "bridge": ["stdio", "--url", far_end],
    }
    command = commands.get(request.param, ["fleet", inventory, "--stdio", *own])
    process = await start(PROGRAM, *command, EDGEMCP_KEY=key, EDGEMCP_PASSWORD=simulator.login.password)
    client = StdioClient(process, era, {} if request.param in commands else {"device": "Gate"})
    try:
        if era == "2025":
            client.send("initialize", HELLO, id=0)
            await client.answer()
            client.send("notifications/initialized", {})
        yield client
    finally:
        if process.returncode is None:
            process.kill()
        await process.communicate()


def is_failure(answer):
    return "error" in answer or answer["result"]["isError"]


async def stops_early(head, origin):
    """Waits for the head to stand, well short of the 12 degrees of the whole sweep."""
    await until(lambda: not head.is_moving())
    assert head.position().pan - origin.pan < 10


async def test_at_the_end_of_input_a_write_finishes_and_is_answered(client, simulator):
    simulator.fault = held = HeldWrite()
    client.call(1, *WRITE)
    await until(lambda: held.is_applied)
    finishing = asyncio.create_task(client.finish())
    await asyncio.wait([finishing], timeout=0.5)  # Time for a faulty server to drop the call.
    held.released.set()
    (answer,) = await finishing
    assert answer["result"]["structuredContent"]["verified"] is True


async def test_at_the_end_of_input_a_move_stops_and_is_answered(client, simulator):
    head = simulator.device.api(Ptz)
    origin = head.position()
    client.call(1, *SWEEP)
    await until(head.is_moving)
    (answer,) = await client.finish()
    assert answer["id"] == 1 and is_failure(answer)
    await stops_early(head, origin)


async def test_a_move_that_arrives_with_the_end_of_input_does_not_run_on(client, simulator):
    head = simulator.device.api(Ptz)
    origin = head.position()
    client.call(1, "run_write_tool", {"tool": SWEEP[0], "arguments": SWEEP[1]})
    (answer,) = await client.finish()
    assert is_failure(answer) and "stop" in json.dumps(answer)
    await stops_early(head, origin)


@every_era
async def test_a_cancelled_move_stops_and_is_not_answered(client, simulator):
    head = simulator.device.api(Ptz)
    origin = head.position()
    client.call(1, *SWEEP)
    await until(head.is_moving)
    client.send("notifications/cancelled", {"requestId": 1})
    await stops_early(head, origin)
    assert await client.finish() == []


@every_era
async def test_a_write_is_finished_and_logged_when_its_http_client_disconnects(server, simulator, era, monkeypatch):
    await server.change(accessLevel="full")
    dispatcher, has_left = server.core.dispatcher, asyncio.Event()
    call = dispatcher.call

    async def watched_call(*arguments):
        try:
            return await call(*arguments)
        except asyncio.CancelledError:
            has_left.set()
            raise

    monkeypatch.setattr(dispatcher, "call", watched_call)
    simulator.fault = held = HeldWrite()
    params, headers = {"name": WRITE[0], "arguments": WRITE[1]}, {}
    if era == "2026":
        params["_meta"] = ENVELOPE
        headers = {"MCP-Protocol-Version": "2026-07-28", "Mcp-Method": "tools/call", "Mcp-Name": WRITE[0]}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    posting = asyncio.ensure_future(server.http.post(server.url / "mcp", json=message, headers=headers))
    await until(lambda: held.is_applied)
    posting.cancel()
    await asyncio.wait_for(has_left.wait(), PATIENCE)
    held.released.set()
    await dispatcher.close(grace=PATIENCE)
    rows = (await server.get(f"audit.cgi?tool={WRITE[0]}"))["rows"]
    assert [(row["kind"], row["outcome"]) for row in rows] == [("write", "ok")]
