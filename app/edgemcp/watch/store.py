"""The watches as the engine, the tools and the console share them."""

import asyncio
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from edgemcp.database import Database
from edgemcp.journal.store import Journal
from edgemcp.watch.schema import MIGRATIONS
from edgemcp.watch.vision import Vision

T = TypeVar("T")


class Watch:
    def __init__(self, folder: Path, journal: Journal) -> None:
        self.database = Database(folder / "watch.db", MIGRATIONS)
        self.journal = journal
        self.settings = journal.settings
        self.vision = Vision(journal.settings)
        self.has_mail = asyncio.Event()
        """Set after something has been put into the outbox."""

    async def run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """In one transaction, which sees all that has been observed so far."""
        return await self.database.run(work)

    async def close(self) -> None:
        await self.database.close()
