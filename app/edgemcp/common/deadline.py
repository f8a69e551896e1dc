"""The end of a wait, which another task can bring forward."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class Deadline:
    def __init__(self, seconds: float) -> None:
        self.when = time.monotonic() + seconds
        self._timer: asyncio.Timeout | None = None

    @classmethod
    def of(cls, limit: "float | Deadline") -> "Deadline":
        return limit if isinstance(limit, Deadline) else cls(limit)

    @property
    def seconds_left(self) -> float:
        return max(0, self.when - time.monotonic())

    def end_now(self) -> None:
        self.when = min(self.when, time.monotonic())
        if self._timer and not self._timer.expired():
            self._timer.reschedule(asyncio.get_running_loop().time())

    @asynccontextmanager
    async def timeout(self) -> AsyncIterator[None]:
        """Raises `TimeoutError` at the deadline. One task at a time may wait in it."""
        try:
            async with asyncio.timeout(self.seconds_left) as self._timer:
                yield
        finally:
            self._timer = None
