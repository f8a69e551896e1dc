"""Runs background jobs, and starts each again whenever it returns or fails."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass

from edgemcp.errors import Code, EdgeError

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Job:
    name: str
    """The subject of the log line for an unexpected failure, such as "The journal"."""
    run: Callable[[], Awaitable[None]]
    pause_after: Callable[[EdgeError | None, float], float]
    """Given a run's failure, if any, and the seconds that it ran, returns the seconds to wait before the next."""


@asynccontextmanager
async def supervising(jobs: Iterable[Job]) -> AsyncIterator[None]:
    """Keeps the jobs going during the block. At its end it cancels them, and waits until they have stopped."""
    tasks = [asyncio.create_task(_repeat(job)) for job in jobs]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


async def _repeat(job: Job) -> None:
    while True:
        started = time.monotonic()
        failure = await _run_once(job)
        await asyncio.sleep(job.pause_after(failure, time.monotonic() - started))


async def _run_once(job: Job) -> EdgeError | None:
    try:
        await job.run()
    except EdgeError as error:
        return error
    except Exception as error:
        log.exception("%s failed", job.name)
        return EdgeError(Code.INTERNAL, f"It failed with {type(error).__name__}.")
    return None
