"""Puts the parts together, for every command that reaches a camera."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass

import edgemcp.tools
from edgemcp.catalog.collect import Catalog, collect
from edgemcp.cli.config import Config
from edgemcp.guard.dispatcher import Dispatcher
from edgemcp.guard.keys import Keys
from edgemcp.guard.policy import Policy
from edgemcp.guard.store import open_store
from edgemcp.journal.files import SD_CARD, Files
from edgemcp.journal.running import running
from edgemcp.journal.store import Journal
from edgemcp.settings import SettingsStore
from edgemcp.storage.database import Database
from edgemcp.vapix.client import Camera
from edgemcp.vapix.service_account import ServiceAccount
from edgemcp.watch.engine.running import watching
from edgemcp.watch.store import Watch

Dispatching = Callable[[Catalog, Camera, Policy, Database, Watch], Dispatcher]


@dataclass(frozen=True)
class Core:
    config: Config
    store: SettingsStore
    database: Database
    dispatcher: Dispatcher
    keys: Keys

    @asynccontextmanager
    async def journaling(self) -> AsyncIterator[None]:
        """The journal and the watches, for the commands that stay."""
        camera = self.dispatcher.camera.for_call(self.dispatcher.limits.camera, is_dry_run=False)
        async with running(self.dispatcher.journal, camera), watching(self.dispatcher.watch, camera):
            yield

    def secrets(self) -> list[str]:
        return self.dispatcher.secrets


@asynccontextmanager
async def open_core(config: Config, dispatching: Dispatching = Dispatcher) -> AsyncIterator[Core]:
    store = SettingsStore(config.data)
    camera = Camera(lambda: config.target(store.current), ServiceAccount() if config.on_camera else None)
    catalog, database = collect(edgemcp.tools), open_store(config.data)
    journal = Journal(Files(config.data, SD_CARD if config.on_camera else None), lambda: store.current)
    watch = Watch(config.data, journal)
    dispatcher = dispatching(catalog, camera, Policy(lambda: store.current, config.level), database, watch)
    keys = Keys(
        database, {*dispatcher.catalog, *(tool.toolset for tool in dispatcher.catalog.values())}, dispatcher.site
    )
    try:
        yield Core(config, store, database, dispatcher, keys)
    finally:
        await dispatcher.close()
        await camera.close()
        await database.close()
        await watch.close()
        await journal.close()
