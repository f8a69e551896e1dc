"""Running as a process: signals and logging."""

import asyncio
import logging
import signal
from collections.abc import Callable, Collection, Coroutine
from contextlib import suppress
from typing import Any

from edgemcp.common.live_log import SafeFormatter

TERMINAL_LAYOUT = "%(asctime)s %(levelname)s %(message)s"


def run_until_signal(work: Coroutine[Any, Any, None]) -> int:
    """SIGINT and SIGTERM cancel the work, which cleans up; both are a normal end."""

    async def supervise() -> None:
        loop, task = asyncio.get_running_loop(), asyncio.create_task(work)

        def stop() -> None:
            if not task.cancelling():  # A second signal must not interrupt the cleaning up.
                task.cancel()

        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop))
        with suppress(asyncio.CancelledError):
            await task
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_IGN)

    asyncio.run(supervise())
    return 0


async def forever() -> None:
    await asyncio.Event().wait()


def log_to(handler: logging.Handler, secrets: Callable[[], Collection[str]], layout: str = "%(message)s") -> None:
    """Our own lines from INFO up, and the libraries' from WARNING up."""
    handler.setFormatter(SafeFormatter(layout, secrets))
    logging.logThreads = logging.logProcesses = logging.logMultiprocessing = False  # No layout of ours shows them.
    logging.getLogger().addHandler(handler)
    logging.getLogger("edgemcp").setLevel(logging.INFO)
