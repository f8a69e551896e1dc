"""Sends visitors through the yard while the camera's Object Analytics watches them."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from edgemcp.simulator.apis.object_analytics import ObjectAnalytics
from edgemcp.simulator.apis.ptz import Ptz
from edgemcp.simulator.apis.surroundings import Surroundings
from edgemcp.simulator.detection import Scenario, Sighting, has_crossed, has_stayed_long_enough, is_heeded, is_in_area
from edgemcp.simulator.device import Device
from edgemcp.simulator.lens import Aim
from edgemcp.simulator.visitors import HEIGHT_IN_WIDTHS, Spot, Visitor, ground_at
from edgemcp.simulator.yard import Point, ground_point

_STEP = timedelta(seconds=0.2)
_FENCE_ALARM = timedelta(seconds=2)


@dataclass(frozen=True)
class _Framing:
    """Converts between the yard and fractions of a snapshot, which is turned clockwise and then mirrored."""

    aim: Aim
    rotation: int = 0
    is_mirrored: bool = False

    @classmethod
    def of(cls, device: Device) -> "_Framing":
        aim, tree = device.api(Ptz).aim() if device.has(Ptz) else Aim(), device.parameters
        return cls(aim, int(tree["Image.I0.Appearance.Rotation"]), tree["Image.I0.Appearance.MirrorEnabled"] == "yes")

    def fractions(self, point: Point) -> Spot | None:
        """None for a point behind the lens."""
        right, down, ahead = self.aim.see(point)
        if ahead <= 0:
            return None
        scale = self.aim.focal_length / ahead
        x, y = 0.5 + right * scale, 0.5 + down * scale / HEIGHT_IN_WIDTHS
        for _ in range(self.rotation // 90):
            x, y = 1 - y, x
        return 1 - x if self.is_mirrored else x, y

    def home_spot(self, fractions: Spot) -> Spot:
        x, y = 1 - fractions[0] if self.is_mirrored else fractions[0], fractions[1]
        for _ in range(self.rotation // 90):
            x, y = y, 1 - x
        pan, tilt = self.aim.towards(x - 0.5, (y - 0.5) * HEIGHT_IN_WIDTHS)
        if tilt >= 0 or (spot := _Framing(Aim()).fractions(ground_point(pan, tilt))) is None:
            raise ValueError(f"Nobody can stand at {fractions}: it is in the sky or behind the home view.")
        return spot


async def walk(
    device: Device, path: Sequence[Spot], seconds: float = 10, *, kind: str = "human", colour: str = "blue"
) -> None:
    """Walks a visitor along a path in fractions of the snapshot, and returns when it has left.

    Each leg takes the same time, so a repeated point is a pause. `Device.speed` only shortens the wait.
    """
    framing = _Framing.of(device)
    await walk_in_yard(device, [framing.home_spot(each) for each in path], seconds, kind=kind, colour=colour)


async def stand(device: Device, spot: Spot, seconds: float, *, kind: str = "human", colour: str = "blue") -> None:
    """Has a visitor stand at a spot of the snapshot, and returns when it has left."""
    await walk(device, [spot, spot], seconds, kind=kind, colour=colour)


async def walk_in_yard(device: Device, path: Sequence[Spot], seconds: float, *, kind: str, colour: str) -> None:
    """Like `walk`, for a path in the upright home view, wherever the camera points."""
    if len(path) < 2 or seconds <= 0:
        raise ValueError("A walk needs at least two points and more than 0 seconds.")
    now, duration, loop = device.now(), timedelta(seconds=seconds), asyncio.get_running_loop()
    visitor = Visitor(kind, colour, now, now + duration, tuple(path))
    device.api(Surroundings).visitors.append(replace(visitor, end=now + duration / device.speed))
    track, began, elapsed = _Track(device, visitor), loop.time(), timedelta()
    try:
        # Time is counted in steps, so that a busy host detects the same as an idle one.
        while elapsed < duration:
            track.observe(elapsed)
            elapsed += _STEP
            await asyncio.sleep(began + elapsed.total_seconds() / device.speed - loop.time())
        track.observe(duration)
    finally:
        track.end()


class _Track:
    """What Object Analytics remembers of one visitor."""

    def __init__(self, device: Device, visitor: Visitor) -> None:
        self._device, self._visitor = device, visitor
        self._scenarios: list[Scenario] = []
        self._since: dict[int, timedelta] = {}
        """When it entered the area or crossed the fence, by scenario."""
        self._first_seen: timedelta | None = None
        self._spot = visitor.path[0]

    def observe(self, elapsed: timedelta) -> None:
        if not self._device.has(ObjectAnalytics):
            return
        analytics, seen = self._device.api(ObjectAnalytics), self._look(elapsed)
        if analytics.state["scenarios"] is not self._scenarios:
            self._scenarios, self._since = analytics.state["scenarios"], {}
        if seen is None or not analytics.is_watching:
            self._first_seen, self._since = None, {}
            self.end()
            return
        for scenario in self._scenarios:
            if scenario["type"] != "crosslinecounting":
                analytics.report(scenario, self, seen.kind if self._holds(scenario, seen, elapsed) else None)
            elif is_heeded(scenario, seen) and has_crossed(scenario, seen):
                analytics.count(scenario, seen.kind)

    def end(self) -> None:
        if self._device.has(ObjectAnalytics):
            analytics = self._device.api(ObjectAnalytics)
            for scenario in analytics.state["scenarios"]:
                analytics.report(scenario, self, None)

    def _holds(self, scenario: Scenario, seen: Sighting, elapsed: timedelta) -> bool:
        """Whether the visitor keeps the scenario's alarm on, or counts towards its occupancy."""
        number = scenario["id"]
        if scenario["type"] == "fence":
            if is_heeded(scenario, seen) and has_crossed(scenario, seen):
                self._since[number] = elapsed
            return number in self._since and elapsed - self._since[number] < _FENCE_ALARM
        if not is_in_area(scenario, seen):
            self._since.pop(number, None)
            return False
        stay = elapsed - self._since.setdefault(number, elapsed)
        return is_heeded(scenario, seen) and has_stayed_long_enough(scenario, seen.kind, stay)

    def _look(self, elapsed: timedelta) -> Sighting | None:
        visitor, framing = self._visitor, _Framing.of(self._device)
        at = min(visitor.start + elapsed, visitor.end - timedelta.resolution)
        previous, self._spot = self._spot, visitor.spot(at) or self._spot
        # Both places are seen with the present aim, so that a turning camera makes nobody cross a line.
        feet, before = framing.fractions(ground_at(self._spot)), framing.fractions(ground_at(previous))
        if feet is None or before is None or not all(0 <= each <= 1 for each in feet):
            return None
        outline = [spot for face in visitor.faces(at) for corner in face.corners if (spot := framing.fractions(corner))]
        width, height = (100 * (max(axis) - min(axis)) for axis in zip(*outline, strict=True))
        if self._first_seen is None:
            self._first_seen = elapsed
        return Sighting(visitor.kind, _vertex(feet), _vertex(before), (width, height), elapsed - self._first_seen)


def _vertex(fractions: Spot) -> tuple[float, float]:
    return 2 * fractions[0] - 1, 1 - 2 * fractions[1]
