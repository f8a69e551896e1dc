"""Calls tools as a client does, and shows what they sent to the camera."""

import asyncio
import base64
import io
import json
from contextlib import asynccontextmanager

from mcp import Client
from PIL import Image

from edgemcp.access import Level
from edgemcp.cli.assembly import open_core
from edgemcp.cli.config import Config
from edgemcp.protocol.server import build_server
from edgemcp.vapix.login import Credentials


def config_for(simulator, url, data, **more):
    credentials = Credentials(simulator.login.user, simulator.login.password)
    return Config(**{"data": data, "level": Level.FULL, "camera": url, "credentials": credentials} | more)


def picture_in(result):
    (image,) = [block for block in result.content if block.type == "image"]
    return Image.open(io.BytesIO(base64.b64decode(image.data)))


def unlogged(result):
    """A write's result without its place in the change log, which it must have."""
    assert result.keys() >= {"change_id", "undoable"}
    return {name: value for name, value in result.items() if name not in ("change_id", "undoable", "subject")}


class Agent:
    def __init__(self, core, simulator):
        self.core = core
        self.simulator = simulator
        self._server = build_server(core.dispatcher, core.guidance)

    async def raw(self, tool, /, **arguments):
        self.simulator.requests.clear()
        async with Client(self._server, validate_tool_results=False) as client:
            return await client.call_tool(tool, arguments)

    async def call(self, tool, /, **arguments):
        """The result of a call that must succeed."""
        result = await self.raw(tool, **arguments)
        assert not result.is_error, result.content[-1].text
        return json.loads(result.content[-1].text)

    async def fails(self, code, tool, /, **arguments):
        """The error of a call that must fail with this code."""
        result = await self.raw(tool, **arguments)
        assert result.is_error, result.content[-1].text
        assert result.structured_content["code"] == code, result.structured_content
        return result.structured_content

    def allow(self, *entries):
        """Sets the operator's allow-list of parameters."""
        self.core.store.save(self.core.store.current.changed({"allowedParameters": list(entries)}))

    def sent(self, path, what=None):
        """What the last call sent to a path that ends so, one entry a request.

        `what` selects by JSON method, `action` argument, argument name or HTTP method. An entry is a JSON CGI's
        `params`, a REST request's `data`, any other JSON body whole, or else the query and form arguments.
        """
        found = []
        for request in self.simulator.requests:
            body = request.json if isinstance(request.json, dict) else {}
            marks = (None, body.get("method"), request.args.get("action"), *request.args, request.method)
            if request.path.endswith(path) and what in marks:
                found.append(body.get("params", {}) if "method" in body else body.get("data", body or request.args))
        return found


@asynccontextmanager
async def agent_for(simulator, url, data, **config):
    """Without rate limits, which have their own tests."""
    async with open_core(config_for(simulator, url, data, **config)) as core:
        core.safeguards.limits.calls.charge = core.safeguards.limits.writes.charge = lambda _who: None
        yield Agent(core, simulator)


@asynccontextmanager
async def in_own_task(manager):
    """For fixtures: the SDK must be left in the task that entered it, and pytest tears down in another."""
    entered, finish = asyncio.get_running_loop().create_future(), asyncio.Event()

    async def hold():
        async with manager as value:
            entered.set_result(value)
            await finish.wait()

    task = asyncio.create_task(hold())
    await asyncio.wait([entered, task], return_when=asyncio.FIRST_COMPLETED)
    try:
        yield entered.result() if entered.done() else task.result()
    finally:
        finish.set()
        await task
