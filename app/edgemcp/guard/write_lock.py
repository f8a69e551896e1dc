"""Lets one write at a time reach a camera, also between the processes that share a data folder."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path

from edgemcp.errors import Code, EdgeError
from edgemcp.storage.lock import FileLock

PATIENCE_SECONDS = 25
_POLL_SECONDS = 0.02


class WriteLock:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._in_process = asyncio.Lock()
        self._between_processes = FileLock(path)

    @asynccontextmanager
    async def held(self) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            try:
                async with asyncio.timeout(PATIENCE_SECONDS):
                    await stack.enter_async_context(self._in_process)
                    stack.callback(self._between_processes.release)
                    with suppress(OSError):  # A folder that fails must not take the camera tools down.
                        while not self._between_processes.acquire():  # noqa: ASYNC110 - no process tells another
                            await asyncio.sleep(_POLL_SECONDS)
            except TimeoutError:
                message = f"Other changes to this camera took over {PATIENCE_SECONDS} s. Nothing was sent."
                raise EdgeError(Code.BUSY, message, retry_after_seconds=5) from None
            yield
