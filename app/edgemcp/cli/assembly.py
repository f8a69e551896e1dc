"""Puts the parts together, for every command that reaches a camera."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

import edgemcp.tools
from edgemcp.catalog.collect import collect
from edgemcp.cli.config import Config
from edgemcp.guard.dispatcher import Access, Dispatcher
from edgemcp.settings import SettingsStore
from edgemcp.vapix.client import Camera
from edgemcp.vapix.service_account import ServiceAccount

_PINNED = "It is pinned by --level or EDGEMCP_LEVEL; whoever starts EdgeMCP can change that."


@dataclass(frozen=True)
class Core:
    config: Config
    store: SettingsStore
    dispatcher: Dispatcher

    def secrets(self) -> list[str]:
        return self.dispatcher.camera.secrets


@asynccontextmanager
async def open_core(config: Config) -> AsyncIterator[Core]:
    store = SettingsStore(config.data)
    camera = Camera(lambda: config.target(store.current), ServiceAccount() if config.on_camera else None)
    level = config.level
    access = Access(lambda: level, _PINNED) if level else Access(lambda: store.current.access_level)
    dispatcher = Dispatcher(collect(edgemcp.tools), camera, access)
    try:
        yield Core(config, store, dispatcher)
    finally:
        await dispatcher.close()
        await camera.close()
