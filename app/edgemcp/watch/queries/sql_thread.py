"""The thread that runs all callers' SQL. There is one, since each thread keeps the most memory that it has used."""

import asyncio
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import TypeVar

T = TypeVar("T")


class SqlThread:
    def __init__(self) -> None:
        self._executor = ThreadPoolExecutor(1, "query")
        self.reserved_megabytes = 0
        """Of SQLite's heap, which the whole process shares, on top of what a query may use."""

    def reserve(self, megabytes: int) -> None:
        """Sets memory aside for a fleet's many databases. Their caches stop growing once it is used up."""
        self.reserved_megabytes = megabytes
        with closing(sqlite3.connect(":memory:")) as db:
            db.execute(f"PRAGMA soft_heap_limit = {megabytes << 20}")

    async def run(self, query: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self._executor.submit(query))

    def close(self) -> None:
        self._executor.shutdown(wait=False)
