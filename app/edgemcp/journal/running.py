"""Keeps the journal's feeds going, through whatever befalls the camera or the storage."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from edgemcp.errors import Code, EdgeError
from edgemcp.journal.event_recorder import record_events
from edgemcp.journal.feed import HEARTBEAT_SECONDS
from edgemcp.journal.metric_recorder import record_metrics
from edgemcp.journal.schema import prune
from edgemcp.journal.store import EVENTS, METRICS, TRACKS, Journal
from edgemcp.journal.track_recorder import record_tracks
from edgemcp.vapix.client import Camera

log = logging.getLogger(__name__)

Recorder = Callable[[Journal, Camera], Awaitable[None]]

FIRST_PAUSE, _LONGEST_PAUSE, _LACKING_PAUSE = 1.0, 30.0, 600.0
TIDY_SECONDS = 20
_STEADY_SECONDS = 600
"""Nothing is pruned by age until the clock has run so long without a step. A camera can start with a wrong date."""
_AGE_PRUNED_EVERY = 3600

RECORDERS: dict[str, Recorder] = {EVENTS: record_events, TRACKS: record_tracks, METRICS: record_metrics}


@asynccontextmanager
async def running(journal: Journal, camera: Camera) -> AsyncIterator[None]:
    jobs = {**RECORDERS, "housekeeping": keep_tidy}
    tasks = [asyncio.create_task(_keep_going(journal, camera, name, job)) for name, job in jobs.items()]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


async def _keep_going(journal: Journal, camera: Camera, name: str, job: Recorder) -> None:
    pause = FIRST_PAUSE
    while True:
        started = time.monotonic()
        if not journal.files.lock():
            trouble = EdgeError(Code.BUSY, journal.files.why_unlocked)
        else:
            trouble = await _outcome_of(job(journal, camera))
        if name not in journal.troubles or journal.troubles[name].code is not trouble.code:
            log.info("Journal, %s: %s", name, trouble.message)
        journal.troubles[name] = trouble
        is_ours = trouble.code in (Code.NOT_CONFIGURED, Code.BUSY)  # Trying again then asks nothing of the camera.
        pause = FIRST_PAUSE if time.monotonic() - started > 10 or is_ours else min(pause * 2, _LONGEST_PAUSE)
        # A camera that is starting can answer 404 for a while.
        is_lacking = trouble.code is Code.NOT_SUPPORTED and pause == _LONGEST_PAUSE and name != EVENTS
        await asyncio.sleep(_LACKING_PAUSE if is_lacking else pause * (3 if trouble.code is Code.NOT_CONFIGURED else 1))


async def _outcome_of(work: Awaitable[None]) -> EdgeError:
    try:
        await work
    except EdgeError as error:
        return error
    except Exception as error:
        log.exception("The journal failed")
        return EdgeError(Code.INTERNAL, f"It failed with {type(error).__name__}.")
    return EdgeError(Code.INTERNAL, "It ended.")


async def keep_tidy(journal: Journal, camera: Camera) -> None:
    synced_at, aged_at, days = time.monotonic(), 0.0, 0
    while True:
        await asyncio.sleep(TIDY_SECONDS)
        settings, now = journal.settings(), time.monotonic()
        if not camera.is_local and now - synced_at >= HEARTBEAT_SECONDS:
            await journal.clock.read(camera)
            synced_at = now
        # A feed that has yet to notice a step of the clock is not live.
        is_steady = any(feed.is_live and now - feed.steady_since >= _STEADY_SECONDS for feed in journal.feeds.values())
        oldest = None
        if is_steady and (now - aged_at >= _AGE_PRUNED_EVERY or days != settings.journal_days):
            aged_at, days = now, settings.journal_days
            oldest = journal.clock.now() - days * 86_400_000
        await tidy(journal, camera, oldest)
        journal.troubles.pop("housekeeping", None)


async def tidy(journal: Journal, camera: Camera, oldest_wanted: int | None) -> None:
    settings, database = journal.settings(), await journal.database(camera)
    most_bytes = settings.journal_megabytes * 1_000_000
    await database.run(lambda db: prune(db, oldest_wanted, most_bytes))
