"""Puts the parts together, for every command that reaches a camera."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

import edgemcp.tools
from edgemcp.catalog.collect import collect
from edgemcp.cli.config import Config
from edgemcp.database import Database
from edgemcp.guard.dispatcher import Dispatcher
from edgemcp.guard.keys import Keys
from edgemcp.guard.policy import Policy
from edgemcp.guard.store import open_store
from edgemcp.settings import SettingsStore
from edgemcp.vapix.client import Camera
from edgemcp.vapix.service_account import ServiceAccount


@dataclass(frozen=True)
class Core:
    config: Config
    store: SettingsStore
    database: Database
    dispatcher: Dispatcher
    keys: Keys

    def secrets(self) -> list[str]:
        return self.dispatcher.camera.secrets


@asynccontextmanager
async def open_core(config: Config) -> AsyncIterator[Core]:
    store = SettingsStore(config.data)
    camera = Camera(lambda: config.target(store.current), ServiceAccount() if config.on_camera else None)
    catalog, database = collect(edgemcp.tools), open_store(config.data)
    dispatcher = Dispatcher(catalog, camera, Policy(lambda: store.current, config.level), database)
    keys = Keys(database, {*catalog, *(tool.toolset for tool in catalog.values())})
    try:
        yield Core(config, store, database, dispatcher, keys)
    finally:
        await dispatcher.close()
        await camera.close()
        await database.close()
