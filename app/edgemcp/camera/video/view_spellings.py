"""The ways in which VAPIX's APIs number a view area or a sensor, each with its translation from `camera`."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from edgemcp.camera.video.views import find_view, sensor_of
from edgemcp.common.json import Json
from edgemcp.vapix.client import Camera


@dataclass(frozen=True)
class ViewSpelling:
    """In an argument's `Annotated`, it makes the tool take `camera` too. The tool's function sees only its own."""

    of_view: Callable[[Camera, int], Awaitable[Any]]
    """The argument's value for a `camera` number."""
    meaning: Callable[[Camera, Any], Awaitable[Json]]
    """What a value picks: `camera`, from 1, or `sensor`, from 0."""
    picks_sensor: bool = False


async def _as_text(_camera: Camera, number: int) -> str:
    return str(number)


async def _view_by_number_or_name(camera: Camera, view: str) -> Json:
    return {"camera": (await find_view(camera, view))[0]}


async def _as_index(_camera: Camera, number: int) -> int:
    return number - 1


async def _view_by_index(_camera: Camera, index: int) -> Json:
    return {"camera": index + 1}


async def _sensor(_camera: Camera, index: int) -> Json:
    return {"sensor": index}


async def _lens_of(camera: Camera, number: int) -> str:
    return str(await sensor_of(camera, number))


async def _sensor_by_lens(_camera: Camera, lens: str) -> Json:
    return {"sensor": int(lens)} if lens.isdecimal() and len(lens) < 10 else {}


VIEW_NUMBER = ViewSpelling(_as_text, _view_by_number_or_name)
VIEW_INDEX = ViewSpelling(_as_index, _view_by_index)
SENSOR_INDEX = ViewSpelling(sensor_of, _sensor, picks_sensor=True)
LENS_ID = ViewSpelling(_lens_of, _sensor_by_lens, picks_sensor=True)
