"""The thread that runs all callers' SQL. There is one, since each thread keeps the most memory that it has used."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")


class SqlThread:
    def __init__(self) -> None:
        self._executor = ThreadPoolExecutor(1, "query")

    async def run(self, query: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self._executor.submit(query))

    def close(self) -> None:
        self._executor.shutdown(wait=False)
