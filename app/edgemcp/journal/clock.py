"""The camera's time, to the millisecond, without asking it each time."""

import time
from datetime import datetime, tzinfo

from edgemcp.camera.device.clock import camera_now
from edgemcp.vapix.client import Camera

_SAME_CLOCK_SECONDS = 2.5
"""A camera tells whole seconds, and its answer takes a while."""


class CameraClock:
    def __init__(self) -> None:
        self._skew = 0.0
        self.zone: tzinfo | None = None
        """As last read."""

    def now(self) -> int:
        return int((time.time() + self._skew) * 1000)

    async def read(self, camera: Camera) -> datetime:
        """Now, in the camera's zone. On a PC this also learns how far the two clocks are apart."""
        asked = time.time()
        told = await camera_now(camera)
        answered = time.time()
        earliest, latest = told.timestamp() - answered, told.timestamp() + 1 - asked
        if not camera.is_local and not earliest - _SAME_CLOCK_SECONDS <= self._skew <= latest + _SAME_CLOCK_SECONDS:
            self._skew = (earliest + latest) / 2
        self.zone = told.tzinfo
        return moment(self.now() + 1, self.zone)


def millis(time_of_day: datetime) -> int:
    return round(time_of_day.timestamp() * 1000)


def moment(milliseconds: int, zone: tzinfo | None) -> datetime:
    return datetime.fromtimestamp(milliseconds / 1000, zone)
