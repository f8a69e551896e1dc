from contextlib import asynccontextmanager

import aiohttp

from edgemcp.cli.assembly import open_core
from edgemcp.cli.listeners import serving

LIST = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}


class Server:
    def __init__(self, core, url, http):
        self.core, self.url, self.http = core, url, http

    async def get(self, cgi):
        return await (await self.http.get(f"{self.url}/{cgi}")).json()

    async def change(self, expect=200, **changes):
        return await self.post("settings.cgi", changes, expect)

    async def post(self, cgi, body, expect=200):
        response = await self.http.post(self.url / cgi, json=body)
        answer = await response.json()
        assert (response.status, answer["ok"]) == (expect, expect == 200), answer
        return answer


@asynccontextmanager
async def server_for(config):
    async with open_core(config) as core, serving(core, 0, "127.0.0.1") as url, aiohttp.ClientSession() as http:
        yield Server(core, url, http)
