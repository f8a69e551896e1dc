"""What Object Analytics accepts in a configuration, and the capabilities that say so.

The limits on names, vertices, exclusion zones and scenarios are those that a client reports of one real camera. The
other numbers are invented, because Axis documents only the members.
"""

from collections.abc import Collection
from typing import Any

from edgemcp.simulator.json_cgi import CgiError, Params

INCOHERENT = 2002
VEHICLES = ("car", "bus", "truck", "bike", "otherVehicle")
LONG_STOCK_NAME = "Parking occupancy"
"""The one name that may pass the limit, so that the simulator's own configuration can be saved again."""

_DIRECTIONS = ("leftToRight", "rightToLeft")
_NAME_LENGTH, _MAX_SCENARIOS, _MAX_EXCLUSIONS, _MAX_PRESETS = (1, 15), 10, 5, 1
_LEVEL, _DELAY, _PERIOD, _TIME_IN_AREA = (0, 100), (0, 3600), (1, 1000), (1, 3600)
_VERTICES = {"includeArea": (3, 20), "excludeArea": (3, 20), "fence": (2, 10), "countingLine": (2, 10)}
_DIRECTION_MEMBERS = {"fence": "alarmDirection", "countingLine": "countingDirection"}
_TRIGGERS = {
    "motion": "includeArea",
    "fence": "fence",
    "crosslinecounting": "countingLine",
    "occupancyInArea": "includeArea",
}
_FILTER_RANGES = {
    "sizePercentage": {"width": (3, 100), "height": (3, 100)},
    "sizePerspective": {"width": (10, 9999), "height": (10, 9999)},
    "timeShortLivedLimit": {"time": (1, 5)},
    "distanceSwayingObject": {"distance": (3, 20)},
}
_FILTERS = {
    "motion": (*_FILTER_RANGES, "excludeArea"),
    "fence": ("sizePercentage", "sizePerspective", "timeShortLivedLimit"),
    "crosslinecounting": ("sizePerspective",),
    "occupancyInArea": ("sizePerspective", "excludeArea"),
}


def _bounds(name: str, limits: tuple[int, int]) -> dict[str, int]:
    return {f"min{name}": limits[0], f"max{name}": limits[1]}


def _shape(kind: str, instances: tuple[int, int] = (1, 1)) -> dict[str, Any]:
    shape: dict[str, Any] = {"type": kind, **_bounds("PosX", (-1, 1)), **_bounds("PosY", (-1, 1))}
    shape |= _bounds("NbrVertices", _VERTICES[kind]) | _bounds("NbrInstances", instances)
    if kind not in _DIRECTION_MEMBERS:
        return shape | {"defaultInstance": [[-0.97, -0.97], [-0.97, 0.97], [0.97, 0.97], [0.97, -0.97]]}
    word = "Alarm" if kind == "fence" else "Counting"
    directions = {f"valid{word}Directions": _DIRECTIONS, f"default{word}Direction": _DIRECTIONS[0]}
    return shape | directions | {"defaultInstance": [[0, -0.7], [0, 0.7]]}


def capabilities(device: dict[str, Any], *, has_presets: bool) -> dict[str, Any]:
    """The `data` of getConfigurationCapabilities."""
    filters = [_shape("excludeArea", (0, _MAX_EXCLUSIONS))]
    for kind, members in _FILTER_RANGES.items():
        filters.append({"type": kind})
        for name, limits in members.items():
            filters[-1] |= _bounds(name.title(), limits) | {f"default{name.title()}": limits[0]}
    threshold = {"minLevelWithMoreThanType": _LEVEL[0], "minLevelWithLessThanType": 1, "maxLevel": _LEVEL[1]}
    presets = {"presets": _bounds("NbrPresetsPerScenario", (0, _MAX_PRESETS)) | {"defaultPreset": 1}}
    return {
        "devices": [device],
        "filters": filters,
        "objectClassifications": [
            {"type": "human"},
            {"type": "vehicle", "subTypes": [{"type": kind} for kind in VEHICLES]},
        ],
        "scenarios": {
            **_bounds("NbrScenariosPerCamera", (0, _MAX_SCENARIOS)),
            **_bounds("LengthName", _NAME_LENGTH),
            **_bounds("NbrDevices", (1, 1)),
            "defaultScenario": "motion",
            "supportedScenarios": list(_TRIGGERS),
            "passthroughConfiguration": {"defaultEnabled": False, **_bounds("Period", _PERIOD)},
            "thresholdConfiguration": {"defaultEnabled": False, **threshold, **_bounds("TriggerDelay", _DELAY)},
        },
        "triggers": [_shape(kind) for kind in ("includeArea", "fence", "countingLine")],
    } | (presets if has_presets else {})


def check_configuration(configuration: Params, *, has_presets: bool) -> None:
    """Raises the camera's error for the first thing that is wrong. Unknown members pass."""
    devices = [device.get("id", int) for device in configuration.objects("devices")]
    if devices != [1]:
        raise CgiError(INCOHERENT, "Incoherent configuration: devices")
    perspectives = [each.get("id", int) for each in _optional(configuration, "perspectives")]
    overlays = [each.get("id", int) for each in _optional(configuration, "metadataOverlay")]
    scenarios = _counted(configuration, "scenarios", (0, _MAX_SCENARIOS))
    if len({scenario.get("id", int, between=(1, 2**31 - 1)) for scenario in scenarios}) < len(scenarios):
        raise CgiError(INCOHERENT, "Incoherent configuration: two scenarios have the same id")
    for scenario in scenarios:
        _check_scenario(scenario)
        _check_references("devices", [each.get("id", int) for each in _counted(scenario, "devices", (1, 1))], devices)
        _check_references("perspectives", _optional_list(scenario, "perspectives"), perspectives)
        if _is_given(scenario, "metadataOverlay"):
            _check_references("metadataOverlay", [scenario.get("metadataOverlay", int)], overlays)
        presets = _optional_list(scenario, "presets")
        is_known = all(type(each) is int and each >= -2 and each != 0 for each in presets)
        if not is_known or len(presets) > (_MAX_PRESETS if has_presets else 0):
            raise scenario.invalid("presets")


def _is_given(owner: Params, name: str) -> bool:
    return owner.values.get(name) not in (None, [], {})


def _optional(owner: Params, name: str) -> list[Params]:
    return owner.objects(name) if _is_given(owner, name) else []


def _optional_list(owner: Params, name: str) -> list[object]:
    return owner.get(name, list) if _is_given(owner, name) else []


def _counted(owner: Params, name: str, limits: tuple[int, int]) -> list[Params]:
    items = owner.objects(name)
    if not limits[0] <= len(items) <= limits[1]:
        raise owner.invalid(name)
    return items


def _check_references(name: str, used: Collection[object], defined: Collection[object]) -> None:
    if any(each not in defined for each in used):
        raise CgiError(INCOHERENT, f"Incoherent configuration: mismatched id in {name}")


def _check_scenario(scenario: Params) -> None:
    name = scenario.get("name", str)
    if name != LONG_STOCK_NAME and not _NAME_LENGTH[0] <= len(name) <= _NAME_LENGTH[1]:
        raise scenario.invalid("name")
    kind = scenario.get("type", str, among=_TRIGGERS)
    (trigger,) = _counted(scenario, "triggers", (1, 1))
    _check_shape(trigger, trigger.get("type", str, among=[_TRIGGERS[kind]]))
    for condition in _optional(trigger, "conditions"):
        condition.get("type", str, among=["individualTimeInArea"] if kind == "motion" else [])
        for entry in condition.objects("data"):
            entry.get("type", str, among=("human", "vehicle", *VEHICLES))
            entry.get("time", int, between=_TIME_IN_AREA)
    for wanted in _optional(scenario, "objectClassifications"):
        is_vehicle = wanted.get("type", str, among=("human", "vehicle")) == "vehicle"
        for subtype in _optional(wanted, "subTypes"):
            subtype.get("type", str, among=VEHICLES if is_vehicle else ())
    _check_filters(scenario, kind)
    _check_counting(scenario)


def _check_shape(shape: Params, kind: str) -> None:
    def is_point(vertex: object) -> bool:
        if not isinstance(vertex, list) or len(vertex) != 2:
            return False
        return all(type(each) in (int, float) and -1 <= each <= 1 for each in vertex)

    vertices, (fewest, most) = shape.get("vertices", list), _VERTICES[kind]
    if not fewest <= len(vertices) <= most or not all(map(is_point, vertices)):
        raise shape.invalid("vertices")
    if kind in _DIRECTION_MEMBERS:
        shape.get(_DIRECTION_MEMBERS[kind], str, among=_DIRECTIONS)


def _check_filters(scenario: Params, scenario_kind: str) -> None:
    filters = _optional(scenario, "filters")
    kinds = [each.get("type", str, among=_FILTERS[scenario_kind]) for each in filters]
    for each, kind in zip(filters, kinds, strict=True):
        if kinds.count(kind) > (_MAX_EXCLUSIONS if kind == "excludeArea" else 1):
            raise scenario.invalid("filters")
        if kind == "excludeArea":
            _check_shape(each, kind)
        for name, limits in _FILTER_RANGES.get(kind, {}).items():
            each.get(name, int, between=limits)
    if "sizePerspective" in kinds and ("sizePercentage" in kinds or not _is_given(scenario, "perspectives")):
        raise CgiError(INCOHERENT, "Incoherent configuration: sizePerspective")


def _check_counting(scenario: Params) -> None:
    if _is_given(scenario, "accumulatedCounts"):
        scenario.object("accumulatedCounts").get("timedResetEnabled", bool)
    if _is_given(scenario, "passthroughConfiguration"):
        scenario.object("passthroughConfiguration").get("enabled", bool)
        scenario.object("passthroughConfiguration").get("period", int, between=_PERIOD)
    if _is_given(scenario, "thresholdConfiguration"):
        settings = scenario.object("thresholdConfiguration")
        settings.get("enabled", bool)
        settings.get("triggerDelay", int, between=_DELAY)
        for threshold in settings.objects("thresholds"):
            is_floor = threshold.get("type", str, among=("moreThan", "lessThan")) == "lessThan"
            threshold.get("level", int, between=(1, _LEVEL[1]) if is_floor else _LEVEL)


def wanted_kinds(scenario: dict[str, Any]) -> list[str]:
    """The kinds of object that a scenario heeds, such as human and car. Without classes it heeds all."""
    kinds: list[str] = []
    for wanted in scenario.get("objectClassifications") or [{"type": "human"}, {"type": "vehicle"}]:
        subtypes = [each["type"] for each in wanted.get("subTypes") or ()]
        kinds += ["human"] if wanted["type"] == "human" else subtypes or VEHICLES
    return kinds
