"""The scenarios of Object Analytics in the terms of the picture: where they lie, and what they look for."""

from dataclasses import dataclass
from typing import Literal, Self

from edgemcp.camera.analytics.crossing import Place, directions_of
from edgemcp.camera.analytics.scenarios import read_object_analytics
from edgemcp.camera.video.coordinates import analytics_caveat, from_analytics, read_geometry
from edgemcp.common.json import Json, without_none
from edgemcp.vapix.client import Camera
from edgemcp.vapix.shapes import Shape, records

ZoneType = Literal["area", "line", "count", "occupancy"]
TIME_IN_AREA = "individualTimeInArea"
ANY_MOTION = "any"


@dataclass(frozen=True)
class ScenarioType:
    """One of our types in the camera's words."""

    name: str
    trigger: str
    filters: tuple[str, ...] = ()
    direction_member: str | None = None
    """Only a line has one."""


TYPES: dict[ZoneType, ScenarioType] = {
    "area": ScenarioType(
        "motion", "includeArea", ("excludeArea", "sizePercentage", "timeShortLivedLimit", "distanceSwayingObject")
    ),
    "line": ScenarioType("fence", "fence", ("sizePercentage", "timeShortLivedLimit"), "alarmDirection"),
    "count": ScenarioType("crosslinecounting", "countingLine", (), "countingDirection"),
    "occupancy": ScenarioType("occupancyInArea", "includeArea", ("excludeArea",)),
}
_ARROWS: dict[str | None, Literal["left_to_right", "right_to_left", "both"]] = {
    "leftToRight": "left_to_right",
    "rightToLeft": "right_to_left",
    "both": "both",
}


class _Outline(Shape):
    vertices: list[Place] | None = None
    alarm_direction: str | None = None
    counting_direction: str | None = None

    def places(self) -> list[Place]:
        return [from_analytics(*vertex) for vertex in self.vertices or ()]


class Device(Shape):
    """A video input. Its id is the `camera` number of its view."""

    id: int
    type: str = "camera"
    rotation: int = 0
    is_active: bool = True


@dataclass(frozen=True)
class Zone:
    id: int
    name: str
    type: str
    """A `ZoneType`, or the camera's own word for any other."""
    kind: Literal["area", "line"]
    points: list[Place]
    """Fractions from the top left of the snapshot."""
    sides: str | None
    """The camera's word for the way across a line."""
    exclusions: list[list[Place]]
    views: list[int]

    @classmethod
    def of(cls, scenario: Json) -> Self:
        trigger = _Outline.of(next(iter(listed(scenario, "triggers")), {}))
        sides = trigger.alarm_direction or trigger.counting_direction
        return cls(
            int(scenario["id"]),
            str(scenario.get("name", "")),
            type_of(scenario) or str(scenario.get("type")),
            "line" if sides or len(trigger.places()) == 2 else "area",
            trigger.places(),
            sides,
            [_Outline.of(each).places() for each in listed(scenario, "filters", "excludeArea")],
            [Device.of(each).id for each in listed(scenario, "devices")],
        )

    @property
    def arrow(self) -> Literal["left_to_right", "right_to_left", "both"] | None:
        """For a drawing: the way across, as seen from the first point, facing the next."""
        return _ARROWS.get(self.sides)

    @property
    def direction(self) -> str | None:
        """The way across by the picture's edges, such as `top_to_bottom`."""
        return self.sides and (" and ".join(directions_of(self.points, self.sides)) or self.sides)


async def read_zones(camera: Camera, view: int) -> list[Zone]:
    """The scenarios of the view with this `camera` number that have an area or a line."""
    zones = map(Zone.of, (await read_object_analytics(camera))["scenarios"])
    return [zone for zone in zones if view in zone.views and zone.points]


async def read_placement_caveat(camera: Camera, configuration: Json, view: int) -> str | None:
    """Says why the view's zones may not lie where they are drawn. None for an upright view."""
    rotation = next((each.rotation for each in devices_of(configuration) if each.id == view), 0)
    return analytics_caveat(await read_geometry(camera, view), rotation)


def devices_of(configuration: Json) -> list[Device]:
    return [device for device in map(Device.of, listed(configuration, "devices")) if device.type == "camera"]


def type_of(scenario: Json) -> ZoneType | None:
    return next((ours for ours, theirs in TYPES.items() if theirs.name == scenario.get("type")), None)


def listed(parent: Json, member: str, of_type: str | None = None) -> list[Json]:
    """The objects in an optional list, which the camera may also give as null or `{}`."""
    return [each for each in records(parent.get(member) or []) if of_type in (None, each.get("type"))]


def class_names(classifications: list[Json]) -> list[str]:
    """A class that is narrowed to some of its subtypes is named by those."""
    return [
        name for each in classifications for name in class_names(listed(each, "subTypes")) or [each.get("type", "")]
    ]


def loitering_times(scenario: Json) -> list[Json]:
    """The time in area of each class."""
    conditions = [
        each for trigger in listed(scenario, "triggers") for each in listed(trigger, "conditions", TIME_IN_AREA)
    ]
    return [entry for condition in conditions for entry in listed(condition, "data")]


def describe(scenario: Json) -> Json:
    """A scenario under the names of the tools' arguments."""
    zone, filters = Zone.of(scenario), {each.get("type"): each for each in listed(scenario, "filters")}
    times = {each.get("type"): each.get("time") for each in loitering_times(scenario)}
    size, threshold = filters.get("sizePercentage"), scenario.get("thresholdConfiguration") or {}
    above = listed(threshold, "thresholds", "moreThan") if threshold.get("enabled") else []
    return without_none(
        id=zone.id,
        name=zone.name,
        type=zone.type,
        classes=class_names(listed(scenario, "objectClassifications")) or [ANY_MOTION],
        seconds=times if len(set(times.values())) > 1 else next(iter(times.values()), None),
        direction=zone.direction,
        min_size=size and {"width": size.get("width"), "height": size.get("height")},
        min_age_seconds=filters.get("timeShortLivedLimit", {}).get("time"),
        sway_percent=filters.get("distanceSwayingObject", {}).get("distance"),
        alarm_above=above[0].get("level") if above else None,
        points=_as_points(zone.points),
        exclusions=[{"points": _as_points(each)} for each in zone.exclusions] or None,
    )


def _as_points(places: list[Place]) -> list[Json]:
    return [{"x": x, "y": y} for x, y in places]
