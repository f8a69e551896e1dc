"""A small site: cameras by login, and one that runs EdgeMCP, behind a fleet's HTTP listeners."""

from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from types import SimpleNamespace

import aiohttp
from yarl import URL

from edgemcp.cli.config import Config
from edgemcp.cli.fleet import open_fleet
from edgemcp.cli.listeners import serving
from edgemcp.fleet.inventory.entry import Entry
from edgemcp.simulator.device import Device
from edgemcp.simulator.profiles import PROFILES
from edgemcp.simulator.server import Simulator
from edgemcp.vapix.login import Credentials
from tests.support.agent import Agent, config_for
from tests.support.keyed import KeyedClients
from tests.support.process import free_port
from tests.support.server import Server, server_for

UNLIMITED = {"accessLevel": "full", "callsPerMinute": 100_000, "writesPerMinute": 100_000}
SERIALS = {"Front gate": "ACCC8E000001", "Back gate": "ACCC8E000002", "Lobby": "ACCC8E000003"}


async def keyed_clients(server):
    port = free_port()
    await server.change(**UNLIMITED, directPortEnabled=True, directPort=port)
    return KeyedClients(server, f"http://127.0.0.1:{port}/mcp")


def by_login(name, url, simulator, tags=()):
    return Entry(name, URL(url), credentials=Credentials(simulator.login.user, simulator.login.password), tags=tags)


@asynccontextmanager
async def fleet_of(entries, data):
    async with (
        open_fleet(Config(data), entries) as core,
        serving(core, 0, "127.0.0.1") as url,
        aiohttp.ClientSession() as http,
    ):
        server = Server(core, url, http)
        yield SimpleNamespace(
            server=server, clients=await keyed_clients(server), agent=Agent(core, SimpleNamespace(requests=[]))
        )


@asynccontextmanager
async def small_site(folder, more=(), **camera_key):
    """`edge` is the EdgeMCP on Front gate."""
    async with AsyncExitStack() as stack:
        cameras = {
            name: Simulator(Device(replace(PROFILES["everything"], serial=each), speed=1000))
            for name, each in SERIALS.items()
        }
        urls = {name: await stack.enter_async_context(camera.serving()) for name, camera in cameras.items()}
        config = config_for(cameras["Front gate"], urls["Front gate"], folder / "edge", level=None)
        edge = await stack.enter_async_context(server_for(config))
        direct = await keyed_clients(edge)
        entries = [
            Entry("Front gate", URL(direct.url).origin(), await direct.key("fleet", **camera_key), tags=("outdoor",)),
            by_login("Back gate", urls["Back gate"], cameras["Back gate"], ("Outdoor",)),
            by_login("Lobby", urls["Lobby"], cameras["Lobby"]),
            *more,
        ]
        site = await stack.enter_async_context(fleet_of(entries, folder / "fleet"))
        site.cameras, site.urls, site.edge = cameras, urls, edge
        yield site
