"""Decides what one visitor means to one Object Analytics scenario. Points run from -1 to 1, with y up."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import pairwise
from typing import Any

from edgemcp.simulator.scenario_limits import wanted_kinds

Vertex = Sequence[float]
Scenario = dict[str, Any]


@dataclass(frozen=True)
class Sighting:
    """A visitor in the picture at one moment."""

    kind: str
    feet: Vertex
    feet_before: Vertex
    size: tuple[float, float]
    """Width and height in percent of the picture."""
    age: timedelta
    """How long it has been in view."""


def is_in_area(scenario: Scenario, seen: Sighting) -> bool:
    excluded = [each["vertices"] for each in _filters(scenario, "excludeArea")]
    return _encloses(scenario["triggers"][0]["vertices"], seen.feet) and not any(
        _encloses(polygon, seen.feet) for polygon in excluded
    )


def has_crossed(scenario: Scenario, seen: Sighting) -> bool:
    """Whether the last step crossed the line in its direction, as seen from a vertex facing the next."""
    trigger, before, after = scenario["triggers"][0], seen.feet_before, seen.feet
    rightwards = sum(
        _is_left(start, end, before) - _is_left(start, end, after)
        for start, end in pairwise(trigger["vertices"])
        if _is_left(before, after, start) != _is_left(before, after, end)
    )
    direction = trigger["alarmDirection" if trigger["type"] == "fence" else "countingDirection"]
    return rightwards > 0 if direction == "leftToRight" else rightwards < 0


def is_heeded(scenario: Scenario, seen: Sighting) -> bool:
    """Whether the visitor is of a wanted class, and neither too small nor too new."""
    width, height = seen.size
    is_small = any(width < each["width"] and height < each["height"] for each in _filters(scenario, "sizePercentage"))
    is_new = any(seen.age.total_seconds() < each["time"] for each in _filters(scenario, "timeShortLivedLimit"))
    return seen.kind in wanted_kinds(scenario) and not is_small and not is_new


def has_stayed_long_enough(scenario: Scenario, kind: str, stay: timedelta) -> bool:
    """True at once without time in area. With it, a class that is given no time never alarms."""
    conditions = scenario["triggers"][0].get("conditions") or ()
    classes = (kind,) if kind == "human" else (kind, "vehicle")
    times = [entry["time"] for each in conditions for entry in each["data"] if entry["type"] in classes]
    return not conditions or any(stay.total_seconds() >= seconds for seconds in times)


def _filters(scenario: Scenario, kind: str) -> list[dict[str, Any]]:
    return [each for each in scenario.get("filters") or () if each["type"] == kind]


def _is_left(start: Vertex, end: Vertex, point: Vertex) -> bool:
    return (end[0] - start[0]) * (point[1] - start[1]) > (end[1] - start[1]) * (point[0] - start[0])


def _encloses(polygon: Sequence[Vertex], point: Vertex) -> bool:
    """A ray to the right leaves the polygon once more often than it enters."""
    edges = [sorted(edge, key=lambda vertex: vertex[1]) for edge in pairwise([*polygon, polygon[0]])]
    return sum(low[1] <= point[1] < high[1] and _is_left(low, high, point) for low, high in edges) % 2 == 1
