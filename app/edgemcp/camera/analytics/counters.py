"""What the people and queue counters show right now."""

import re
from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, NaiveDatetime, NonNegativeInt, model_validator

from edgemcp.camera.parts import attempt
from edgemcp.errors import Code, EdgeError
from edgemcp.vapix.client import Camera
from edgemcp.vapix.dialects.counter_api import CounterApi
from edgemcp.vapix.shapes import Moment, Shape, within_calendar

PEOPLE_COUNTER, QUEUE_MONITOR = "tvpc", "queue"
OLDER_PEOPLE_COUNTER = "people-counter"


def app_api(package: str, selector: str) -> CounterApi:
    older = f"/local/{OLDER_PEOPLE_COUNTER}/.api" if package == PEOPLE_COUNTER else None
    return CounterApi(f"/local/{package}/.api", selector, older)


def _wall_time(text: object) -> datetime:
    # pydantic would take the 14 digits for an epoch time.
    return within_calendar(datetime.fromisoformat(re.sub(r"^(\d{8})(\d{6})$", r"\1T\2", str(text))))


WallTime = Annotated[NaiveDatetime, BeforeValidator(_wall_time)]
"""A reading of the camera's clock, with no zone."""


class Passages(Shape):
    """People through the door since midnight."""

    name: str | None = None
    serial: str | None = None
    timestamp: WallTime
    entered: NonNegativeInt = Field(alias="in")
    left: NonNegativeInt = Field(alias="out")


class Region(Shape):
    region: int
    name: str | None = None
    people: NonNegativeInt


class Queues(Shape):
    name: str | None = None
    serial: str | None = None
    timestamp: WallTime
    regions: list[Region] = Field(min_length=1)

    @model_validator(mode="before")
    @classmethod
    def _gather_regions(cls, flat: Mapping[str, Any]) -> dict[str, Any]:
        regions: dict[str, dict[str, Any]] = {}
        for key, value in flat.items():
            if match := re.fullmatch(r"region(\d+)(name|people)", key):
                regions.setdefault(match[1], {"region": match[1]})[match[2]] = value
        return {**flat, "regions": list(regions.values())}


class Occupancy(Shape):
    """The estimate of a P8815-2, with the counters that are linked to it."""

    serial: str | None = None
    timestamp: Moment
    occupancy: int
    entered: NonNegativeInt = Field(alias="total_in")
    left: NonNegativeInt = Field(alias="total_out")


async def read_passages(camera: Camera) -> Passages:
    passages = Passages.of(await app_api(PEOPLE_COUNTER, "live-sum.json").read(camera, expect="in"))
    if not (passages.entered or passages.left):
        await _refuse_if_switched_off(camera, PEOPLE_COUNTER)
    return passages


async def read_queues(camera: Camera) -> Queues:
    queues = Queues.of(await app_api(QUEUE_MONITOR, "live-sum-people.json").read(camera, expect="timestamp"))
    if not any(region.people for region in queues.regions):
        await _refuse_if_switched_off(camera, QUEUE_MONITOR)
    return queues


async def read_occupancy(camera: Camera) -> Occupancy:
    return Occupancy.of(await CounterApi("/a3dpc/api/occupancy").read(camera, expect="occupancy"))


async def _refuse_if_switched_off(camera: Camera, package: str) -> None:
    """Axis spells the setting in two ways and does not show the reply's layout, so only a clear "off" counts."""
    settings = await attempt(app_api(package, "params.json").read(camera, expect=None))
    if isinstance(settings, EdgeError):
        return
    group = settings["Counter"] if isinstance(settings.get("Counter"), dict) else {}
    switches = [settings.get(f"Counter.{name}", group.get(name)) for name in ("Enabled", "Enable")]
    if any(str(switch).lower() in ("0", "false", "no") for switch in switches):
        message = "Counting is switched off in the app (Counter.Enabled), so its 0 is not a count."
        raise EdgeError(Code.NOT_CONFIGURED, message, "Switch it on in the app's settings.")
