"""Servers as child processes, and a bare client for either era of the protocol."""

import asyncio
import json
import subprocess
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import aiohttp
from mcp_types import CLIENT_CAPABILITIES_META_KEY, PROTOCOL_VERSION_META_KEY

from tests.support.process import PROGRAM, environment, free_port

OLD, NEW = "2025-11-25", "2026-07-28"
HELLO = {"protocolVersion": OLD, "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}


@dataclass
class Client:
    http: aiohttp.ClientSession
    url: str
    pid: int
    headers: dict = field(default_factory=dict)

    async def ask(self, method, params, era=OLD):
        headers = self.headers | {"MCP-Protocol-Version": era, "Accept": "application/json, text/event-stream"}
        if era == NEW:
            params = params | {"_meta": {PROTOCOL_VERSION_META_KEY: NEW, CLIENT_CAPABILITIES_META_KEY: {}}}
            headers |= {"Mcp-Method": method} | ({"Mcp-Name": params["name"]} if "name" in params else {})
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        async with self.http.post(self.url, json=message, headers=headers) as response:
            answer = await response.json()
        assert not answer.get("result", {"isError": True}).get("isError"), answer
        return answer["result"]

    async def call(self, tool="get_device_info", era=OLD, **arguments):
        return await self.ask("tools/call", {"name": tool, "arguments": arguments}, era)

    async def first_answer(self):
        while True:
            try:
                return await self.ask("initialize", HELLO)
            except aiohttp.ClientConnectionError:
                assert Path(f"/proc/{self.pid}/stat").read_text().split()[2] != "Z", "it did not start"
                await asyncio.sleep(0.01)


@contextmanager
def child(*command, **variables):
    quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    with subprocess.Popen([*map(str, command)], env=environment(**variables), **quiet) as process:
        try:
            yield process
        finally:
            process.terminate()


@asynccontextmanager
async def edgemcp(http, camera, password, data, *, keyed=True):
    """`edgemcp serve` with its journal, as a client with a key at the level operate reaches it."""
    data.mkdir()
    port, direct = free_port(), free_port()
    settings = {"callsPerMinute": 100_000, "directPortEnabled": keyed, "directPort": direct}
    (data / "settings.json").write_text(json.dumps(settings))
    command = (PROGRAM, "serve", "--port", port, "--direct-host", "127.0.0.1", "--camera", camera, "--data", data)
    with child(*command, EDGEMCP_PASSWORD=password) as process:
        client = Client(http, f"http://127.0.0.1:{port}/mcp", process.pid)
        await client.first_answer()
        if keyed:
            issued = await http.post(client.url.replace("mcp", "keys.cgi"), json={"name": "a", "level": "operate"})
            key = (await issued.json())["key"]
            client = Client(http, f"http://127.0.0.1:{direct}/mcp", process.pid, {"X-EdgeMCP-Key": key})
            await client.first_answer()
        yield client
