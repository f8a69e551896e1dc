"""Where a view points, and the projection between the yard and its picture."""

import math
from dataclasses import dataclass
from functools import cached_property

from edgemcp.simulator.yard import EYE, Point, direction

WIDEST_ANGLE = 76.0
"""The horizontal field of view without zoom, in degrees."""


@dataclass(frozen=True)
class Aim:
    pan: float = 0.0
    tilt: float = -9.0
    magnification: float = 1.0

    @property
    def focal_length(self) -> float:
        """In picture widths."""
        return self.magnification / 2 / math.tan(math.radians(WIDEST_ANGLE / 2))

    @property
    def field_angle(self) -> float:
        return math.degrees(2 * math.atan(0.5 / self.focal_length))

    @cached_property
    def _axes(self) -> tuple[Point, Point, Point]:
        """Right, down and ahead."""
        sin_pan, cos_pan = math.sin(math.radians(self.pan)), math.cos(math.radians(self.pan))
        sin_tilt, cos_tilt = math.sin(math.radians(self.tilt)), math.cos(math.radians(self.tilt))
        return (
            (cos_pan, -sin_pan, 0.0),
            (sin_pan * sin_tilt, cos_pan * sin_tilt, -cos_tilt),
            (sin_pan * cos_tilt, cos_pan * cos_tilt, sin_tilt),
        )

    def see(self, point: Point) -> Point:
        """How far a point of the yard lies right of, below and ahead of the lens."""
        x, y, z = point[0], point[1], point[2] - EYE[2]
        right, down, ahead = [x * east + y * north + z * up for east, north, up in self._axes]
        return right, down, ahead

    def towards(self, right: float, down: float) -> tuple[float, float]:
        """The pan and tilt of a spot that lies so many picture widths from the picture's centre."""
        x, y, z = (right * a + down * b + self.focal_length * c for a, b, c in zip(*self._axes, strict=True))
        return direction((x, y, z + EYE[2]))
