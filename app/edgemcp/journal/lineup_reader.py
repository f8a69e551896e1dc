"""One check of which detectors run. It asks little of the camera unless something has changed."""

import time

from edgemcp.camera.analytics import scenarios as analytics
from edgemcp.camera.device.apps import read_apps
from edgemcp.camera.parts import attempt
from edgemcp.errors import Code, EdgeError
from edgemcp.journal.labels import PROFILE_APPS, Labels
from edgemcp.journal.lineups import Lineup
from edgemcp.vapix.client import Camera

_SETTLING_SECONDS = 40
"""An app that has just started or been set up declares its events a little later."""
_SETTLING_PAUSE_SECONDS = 2
"""Meanwhile, questions in quick succession do not each have the declarations read."""


class LineupReader:
    def __init__(self, labels: Labels) -> None:
        """The labels have just been refreshed."""
        self._labels = labels
        self._set_up: list[object] | None = None
        self._changed_at = self._refreshed_at = time.monotonic()
        self._revision: int | None = None
        self._last: Lineup | None = None

    async def read(self, camera: Camera) -> Lineup | None:
        """None if the camera did not tell. The large declarations are read only around a change."""
        set_up = await attempt(_read_set_up(camera))
        if isinstance(set_up, EdgeError):
            return None
        if self._set_up is not None:
            now, has_changed = time.monotonic(), set_up != self._set_up
            self._changed_at = now if has_changed else self._changed_at
            is_due = now - self._changed_at < _SETTLING_SECONDS and now - self._refreshed_at >= _SETTLING_PAUSE_SECONDS
            if has_changed or is_due or self._lineup() is None:
                await self._labels.refresh(camera)
                self._refreshed_at = now
        self._set_up = set_up
        return self._lineup()

    def _lineup(self) -> Lineup | None:
        """Worked out again only when the labels have changed, since it costs more than the requests of a check."""
        if self._revision != self._labels.revision:
            self._revision, self._last = self._labels.revision, self._work_out()
        return self._last

    def _work_out(self) -> Lineup | None:
        detectors = self._labels.detectors()
        if detectors is None or any(each.is_running is None for each in detectors):
            return None
        return Lineup(frozenset(detectors))


async def _read_set_up(camera: Camera) -> list[object]:
    """The apps that run, and their scenarios. An app that refuses to list its own counts as a change."""
    apps = await attempt(read_apps(camera))
    if isinstance(apps, EdgeError):
        if apps.code is Code.NOT_SUPPORTED:
            return []
        raise apps
    running = {app["Name"] for app in apps if app.get("Status") == "Running"}
    answers: list[object] = [
        await attempt(analytics.read_profile_alarms(camera, app)) for app in PROFILE_APPS if app.package in running
    ]
    if analytics.OBJECT_ANALYTICS.package in running:
        answers.append(await attempt(analytics.read_scenarios(camera)))
    return [running, *(each.code if isinstance(each, EdgeError) else each for each in answers)]
