"""Real processes on one data folder, with settings that are shared or damaged."""

import asyncio
import json
from contextlib import asynccontextmanager

import aiohttp
from yarl import URL

from tests.support.process import PROGRAM, run, running, start
from tests.support.server import Server

TRAILING_COMMA = '{"requireApproval": true, "journalEnabled": false,}'
RESET = {"name": "factory_default", "arguments": {"confirm": True}}


@asynccontextmanager
async def serve(folder, *flags):
    command = (PROGRAM, "serve", "--data", folder, "--port", 0, *flags)
    async with running(*command) as (_, url), aiohttp.ClientSession() as http:
        yield Server(None, URL(url).origin(), http)


@asynccontextmanager
async def stdio(*arguments):
    """Yields a function that calls a tool and returns its result."""
    process = await start(PROGRAM, *arguments)

    async def ask(method, params):
        process.stdin.write(
            json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode() + b"\n"
        )
        return json.loads(await process.stdout.readline())["result"]

    async def call(params):
        return json.loads((await ask("tools/call", params))["content"][0]["text"])

    try:
        client = {"name": "test", "version": "1"}
        await ask("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
        yield call
    finally:
        await process.communicate(b"")


async def test_what_one_process_saves_lasts_and_binds_the_others(tmp_path):
    async with serve(tmp_path) as first, serve(tmp_path) as second, stdio("stdio", "--data", tmp_path) as call:
        for number in range(100, 120):
            await asyncio.gather(first.change(maxPresets=number), second.change(journalDays=number))
            for server in (first, second):
                shown = await server.get("settings.cgi")
                assert (shown["maxPresets"], shown["journalDays"]) == (number, number)
        assert "the level is 'operate'" in (await call(RESET))["message"]
        await second.change(accessLevel="readonly")
        assert "the level is 'readonly'" in (await call(RESET))["message"]


async def test_damaged_settings_beat_the_flag_in_every_command(tmp_path):
    (tmp_path / "settings.json").write_text(TRAILING_COMMA)
    (site := tmp_path / "site.csv").write_text("name,url,user,password_env\nGate,http://127.0.0.1:1,root,PATH\n")
    flags = ("--data", tmp_path, "--level", "full")
    refusals = [json.loads((await run(PROGRAM, "call", *flags, "factory_default", "confirm=true"))[1])]
    async with stdio("stdio", *flags) as call:
        refusals.append(await call(RESET))
    async with stdio("fleet", site, "--stdio", *flags) as call:
        refusals.append(await call(RESET | {"arguments": {"confirm": True, "device": "Gate"}}))
    for refusal in refusals:
        assert refusal["code"] == "PERMISSION_DENIED" and "not valid JSON" in refusal["hint"]
    async with serve(tmp_path, "--level", "full") as server:
        status = await server.get("status.cgi")
        assert (status["accessLevel"], status["journal"]["enabled"]) == ("readonly", False)
        assert refusals[0]["hint"] in status["problems"]
    assert (tmp_path / "settings.json").read_text() == TRAILING_COMMA
