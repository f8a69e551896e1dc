"""Keeps an automatic baseline on each day that something differs."""

import logging
import random
from collections.abc import Callable, Collection
from contextlib import suppress

from edgemcp.baseline.diff import differences
from edgemcp.baseline.document import Document, read_document, section_names
from edgemcp.baseline.store import Baseline, Baselines
from edgemcp.common.jobs import Job
from edgemcp.errors import Code, EdgeError
from edgemcp.storage.clock import DAY, Clock, elapsed
from edgemcp.vapix.client import Camera

log = logging.getLogger(__name__)

DAILY = "daily"
FIRST_SECONDS = (300.0, 900.0)
"""The first reading comes at some time in this range, when the apps have started, and not for a whole fleet at once."""
LOOK_SECONDS, RETRY_SECONDS = 60.0, 3600.0
_SECTIONS_AT_ONCE = 2


class DailyKeeper:
    """Counts its days in running time, which a step of the clock does not change."""

    def __init__(self, baselines: Baselines, camera: Camera, clock: Clock, has_lock: Callable[[], bool]) -> None:
        """`clock` is this machine's, which dates a baseline. `has_lock` tells whether the data folder is ours."""
        self._baselines = baselines
        self._camera = camera
        self._clock = clock
        self._has_lock = has_lock
        self._due = elapsed() + random.uniform(*FIRST_SECONDS)  # noqa: S311 - it only spreads the load
        self._is_first = True

    def job(self) -> Job:
        return Job("The daily baseline", self.keep_if_due, lambda _failure, _seconds_run: LOOK_SECONDS)

    async def keep_if_due(self) -> None:
        """Waits while the clock is in doubt, since a wrong date would give wrong answers about the past."""
        if elapsed() < self._due or self._clock.doubt() or not self._has_lock():
            return
        began = elapsed()
        self._due = began + RETRY_SECONDS
        try:
            self._due = began + await self._keep()
        except EdgeError as error:
            log.warning("The daily baseline is put off for an hour: %s", error.code.value)
            raise

    async def _keep(self) -> float:
        """Returns the seconds until the next reading."""
        kept = sorted((each for each in await self._baselines.all() if each.name is None), key=lambda each: -each.id)
        is_first, self._is_first = self._is_first, False
        last = next((each for each in kept if each.reason == DAILY), None)
        if is_first and last and 0 <= (age := self._clock.now() - last.stored) < DAY:  # A restart is not a new day.
            return DAY - age
        document = await read_slowly(self._camera)
        if not document.sections:
            raise EdgeError(Code.CAMERA_ERROR, "No section of the set-up could be read.")
        if _has_news(document, kept):
            await self._baselines.keep_automatic(document, DAILY)
        return DAY


async def read_slowly(camera: Camera, sections: Collection[str] | None = None) -> Document:
    """Reads a few sections at a time, so that work in the background leaves the camera free for callers."""
    names = section_names(sections)
    starts = range(0, len(names) or 1, _SECTIONS_AT_ONCE)
    parts = [await read_document(camera, names[start : start + _SECTIONS_AT_ONCE]) for start in starts]
    return Document(
        camera=parts[0].camera,
        time=parts[0].time,
        sections={name: items for part in parts for name, items in part.sections.items()},
        unavailable={name: failure for part in parts for name, failure in part.unavailable.items()},
        unsupported=tuple(name for part in parts for name in part.unsupported),
    )


def _has_news(document: Document, newest_first: list[Baseline]) -> bool:
    """Compares each section with the last baseline that could read it, so that passing failures write nothing."""
    left = set(filter(document.has_read, document.names))
    for baseline in newest_first:
        with suppress(EdgeError):  # A damaged one has read nothing.
            old = baseline.document
            if old.camera != document.camera or differences(old.only(left), document):
                return True
            left = {name for name in left if not old.has_read(name)}
        if not left:
            return False
    return True
