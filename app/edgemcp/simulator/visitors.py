"""The people and vehicles that come into the yard: who is where when, and what they look like."""

from dataclasses import dataclass
from datetime import datetime

from edgemcp.simulator.lens import Aim
from edgemcp.simulator.yard import Face, Point, ground_point, person, vehicle

Spot = tuple[float, float]
"""Where someone stands, in fractions from the left and the top of the first view area at its home position."""

_COLOURS = {
    "black": (24, 24, 28),
    "white": (238, 238, 232),
    "gray": (160, 164, 170),
    "blue": (46, 100, 190),
    "red": (200, 52, 44),
    "green": (50, 140, 84),
    "yellow": (240, 200, 48),
}
HEIGHT_IN_WIDTHS = 9 / 16


def ground_at(spot: Spot) -> Point:
    return ground_point(*Aim().towards(spot[0] - 0.5, (spot[1] - 0.5) * HEIGHT_IN_WIDTHS))


@dataclass(frozen=True)
class Visitor:
    kind: str
    """One of human, car and truck."""
    colour: str
    start: datetime
    end: datetime
    path: tuple[Spot, ...]
    """Each leg takes the same time."""

    def spot(self, at: datetime) -> Spot | None:
        """None before it comes and after it has left."""
        if not self.start <= at < self.end:
            return None
        leg, share = divmod((at - self.start) / (self.end - self.start) * (len(self.path) - 1), 1)
        (x, y), (next_x, next_y) = self.path[int(leg) : int(leg) + 2]
        return x + (next_x - x) * share, y + (next_y - y) * share

    def faces(self, at: datetime) -> list[Face]:
        if (spot := self.spot(at)) is None:
            return []
        place = ground_at(spot)
        if self.kind == "human":
            return person(place, _COLOURS[self.colour], (at - self.start).total_seconds())
        return vehicle(place, _COLOURS[self.colour], is_truck=self.kind == "truck")
