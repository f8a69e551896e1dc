"""Guard tours: those of presets, which are parameter groups, and recorded ones, which have CGIs of their own."""

import re
from collections.abc import Mapping
from typing import Any
from xml.etree.ElementTree import Element

from edgemcp.camera.video.views import list_views, name_view
from edgemcp.camera.writing.change import change
from edgemcp.camera.writing.parameters import update_checked
from edgemcp.common.json import Json, without_none
from edgemcp.common.names import pick
from edgemcp.errors import Code, EdgeError
from edgemcp.vapix.client import Camera
from edgemcp.vapix.dialects.xml_api import XmlApi, child_texts
from edgemcp.vapix.exchange import Arguments
from edgemcp.vapix.parameters.param_cgi import add_group, list_parameters, members, remove_group
from edgemcp.vapix.shapes import flag, misshapen, number

Tour = dict[str, Any]

# Our name for each setting, with its parameter and type.
_SETTINGS: dict[str, tuple[str, type]] = {
    "name": ("Name", str),
    "running": ("Running", bool),
    "camNbr": ("CamNbr", int),
    "randomEnabled": ("RandomEnabled", bool),
    "timeBetweenSequencesMinutes": ("TimeBetweenSequences", int),
    "presetNbr": ("PresetNbr", int),
    "position": ("Position", int),
    "moveSpeedPercent": ("MoveSpeed", int),
    "waitTime": ("WaitTime", int),
    "waitTimeUnit": ("WaitTimeViewType", str),
    "maxTours": ("MaxGuardTours", int),
    "minWaitSeconds": ("MinGuardTourWaitTime", int),
}
_RECORDED_ERRORS = {10: Code.NOT_FOUND, 20: Code.INVALID_ARGUMENT, 50: Code.INVALID_ARGUMENT, 70: Code.NOT_SUPPORTED}


async def tour_view(camera: Camera, view: str) -> int:
    """The number of a view area that exists. A camera would store a tour for any number."""
    chosen = int(pick(view, {found["camera"]: found["name"] for found in await list_views(camera)}, "view area"))
    await name_view(camera, chosen)
    return chosen


async def read_guard_tours(camera: Camera) -> dict[str, Any]:
    """`tours`, and the camera's limits."""
    values = (await list_parameters(camera, "GuardTour", "Properties.GuardTour")).values
    # With no tour the group is missing, just as on a camera that cannot have any.
    groups, properties = _entries(values, "GuardTour", "G"), members(values, "Properties.GuardTour")
    if not groups and properties.get("GuardTour") != "yes":
        raise EdgeError(Code.NOT_SUPPORTED, "This camera has no guard tours.")
    tours = []
    for group, tour in groups.items():
        settings = _settings(tour, "name", "running", "camNbr")
        stops = [
            {"tourEntry": entry} | _settings(stop, "presetNbr", "position")
            for entry, stop in _entries(tour, "Tour", "T").items()
        ]
        tours.append({"group": group} | settings | {"stops": sorted(stops, key=lambda stop: stop["position"])})
    return {"tours": tours} | _settings(properties)


async def read_tour(camera: Camera, group: str | None) -> Tour | None:
    return next((tour for tour in (await read_guard_tours(camera))["tours"] if tour["group"] == group), None)


async def read_stop(camera: Camera, group: str, entry: str | None) -> Json | None:
    tour = await read_tour(camera, group)
    return next((stop for stop in tour["stops"] if stop["tourEntry"] == entry), None) if tour else None


async def add_tour(camera: Camera, settings: Json) -> str:
    return await add_group(camera, "GuardTour", "guardtour", "G", _as_parameters(settings))


async def add_stop(camera: Camera, group: str, settings: Json) -> str:
    return await add_group(camera, f"GuardTour.{group}.Tour", "tour", "T", _as_parameters(settings))


async def update_tour(camera: Camera, group: str, settings: Json) -> None:
    await update_checked(camera, {f"GuardTour.{group}.{name}": text for name, text in _as_parameters(settings).items()})


async def remove_tour(camera: Camera, group: str) -> None:
    await remove_group(camera, f"GuardTour.{group}")


async def remove_stop(camera: Camera, group: str, entry: str) -> None:
    await remove_group(camera, f"GuardTour.{group}.Tour.{entry}")


async def set_running(camera: Camera, group: str, *, running: bool) -> Json:
    async def read() -> Json:
        if (tour := await read_tour(camera, group)) is None:
            raise EdgeError(Code.NOT_FOUND, f"There is no guard tour {group}.")
        return {"running": tour["running"]}

    value = {f"GuardTour.{group}.Running": "yes" if running else "no"}
    return await change(read, lambda _: update_checked(camera, value), {"running": running}, settle=1)


def settings_of(item: Json) -> Json:
    """Of a tour or a stop, what can be set: not its id or its stops."""
    return {name: value for name, value in item.items() if name in _SETTINGS}


def tour_subject(tour: Tour) -> str:
    return f'guard tour "{tour["name"]}" ({tour["group"]})'


def _as_parameters(settings: Mapping[str, Any]) -> dict[str, str]:
    return {
        _SETTINGS[name][0]: ("yes" if value else "no") if isinstance(value, bool) else str(value)
        for name, value in settings.items()
    }


def _entries(values: Mapping[str, str], parent: str, letter: str) -> dict[str, dict[str, str]]:
    found = {match[1] for name in values if (match := re.match(rf"{parent}\.({letter}[0-9]+)\.", name))}
    return {entry: members(values, f"{parent}.{entry}") for entry in sorted(found, key=lambda entry: int(entry[1:]))}


def _settings(values: Mapping[str, str], *required: str) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for name, (parameter, kind) in _SETTINGS.items():
        if (text := values.get(parameter)) is not None:
            settings[name] = text if kind is str else flag(text, parameter) if kind is bool else number(text, parameter)
        elif name in required:
            raise misshapen(f"a guard tour lacks {parameter}")
    return settings


async def read_recorded_tours(camera: Camera, view: int | None = None) -> list[Tour]:
    listed = await _recorded("list").read(camera, {"schemaversion": 1, "camera": view}, expect="Success/ListSuccess")
    return [_recorded_tour(child_texts(node)) for node in listed.findall("RecordingInformation")]


async def command_recorded_tours(
    camera: Camera, cgi: str, arguments: Arguments, expect: str = "GeneralSuccess"
) -> Element:
    return await _recorded(cgi).write(camera, {"schemaversion": 1, **arguments}, expect=expect)


def _recorded(cgi: str) -> XmlApi:
    return XmlApi(f"/axis-cgi/recordedtour/{cgi}.cgi", "POST", _RECORDED_ERRORS)


def _recorded_tour(texts: Mapping[str, str]) -> Tour:
    if not texts.get("Status"):
        raise misshapen("a recorded tour lacks Status")
    delay = texts.get("DefaultLoopDelay")
    return without_none(
        recordedTourId=number(texts.get("RecordingId"), "RecordingId"),
        niceName=texts.get("NiceName"),
        status=texts["Status"],
        camera=number(texts.get("Camera"), "Camera"),
        defaultLoopDelaySeconds=number(delay, "DefaultLoopDelay") if delay else None,
    )
