"""What the people and queue counters show right now."""

import re
from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, NaiveDatetime, NonNegativeInt, model_validator

from edgemcp.vapix.client import Camera
from edgemcp.vapix.dialects.counter_api import CounterApi
from edgemcp.vapix.shapes import Moment, Shape, within_calendar

PEOPLE_COUNTER, QUEUE_MONITOR = "tvpc", "queue"


def app_api(package: str, selector: str) -> CounterApi:
    return CounterApi(f"/local/{package}/.api", selector)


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
    return Passages.of(await app_api(PEOPLE_COUNTER, "live-sum.json").read(camera, expect="in"))


async def read_queues(camera: Camera) -> Queues:
    return Queues.of(await app_api(QUEUE_MONITOR, "live-sum-people.json").read(camera, expect="timestamp"))


async def read_occupancy(camera: Camera) -> Occupancy:
    return Occupancy.of(await CounterApi("/a3dpc/api/occupancy").read(camera, expect="occupancy"))
