"""The scenarios of Object Analytics, and the profiles of VMD 4 and the Guards, with the topics of their alarms."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from edgemcp.camera.events.model import Event, bare
from edgemcp.camera.parts import attempt
from edgemcp.common.json import Json
from edgemcp.errors import Code, EdgeError
from edgemcp.vapix.client import Camera
from edgemcp.vapix.dialects.json_api import JsonApi
from edgemcp.vapix.shapes import Shape, number, records

T = TypeVar("T")

APP_TOPICS = "tnsaxis:CameraApplicationPlatform"
COUNTING = {"crosslinecounting": "getAccumulatedCounts", "occupancyInArea": "getOccupancy"}
"""The types of scenario that count, and the method that reads each."""

_ERRORS = {
    2000: Code.NOT_SUPPORTED,
    2004: Code.INVALID_ARGUMENT,
    2005: Code.NOT_SUPPORTED,
    8000: Code.NOT_SUPPORTED,
    9000: Code.NOT_CONFIGURED,
}


class _Versions(Shape):
    api_versions: list[str]


@dataclass(frozen=True)
class Alarm:
    id: int
    name: str
    path: str
    """A regular expression for its stateful topic, without prefixes."""

    def is_about(self, event: Event) -> bool:
        return re.fullmatch(self.path, event.path) is not None


@dataclass(frozen=True)
class AnalyticsApp:
    package: str
    node: str
    """Its part of a topic."""

    @property
    def topic(self) -> str:
        return f"{APP_TOPICS}/{self.node}"

    async def read(self, camera: Camera, method: str, params: Json | None = None, *, expect: str) -> Json:
        return await self._in_offered_version(camera, lambda api: api.read(camera, method, params, expect=expect))

    async def write(self, camera: Camera, method: str, params: Json) -> None:
        await self._in_offered_version(camera, lambda api: api.write(camera, method, params))

    async def _in_offered_version(self, camera: Camera, call: Callable[[JsonApi], Awaitable[T]]) -> T:
        """Calls again only if the app refused the API version, and so did nothing."""
        api = JsonApi(f"/local/{self.package}/control.cgi", "1.2", _ERRORS)
        try:
            return await call(api)
        except EdgeError as error:
            # Devices send this code as a number or as text.
            if str(error.details.get("camera", {}).get("code")) != "2000":
                raise
            answer = await attempt(api.read(camera, "getSupportedVersions", expect="apiVersions"))
            offered = [] if isinstance(answer, EdgeError) else _Versions.of(answer).api_versions
            if not (known := [version for version in offered if version.startswith("1.")]):
                raise
        return await call(replace(api, version=known[0]))


OBJECT_ANALYTICS = AnalyticsApp("objectanalytics", "ObjectAnalytics")
VMD4 = AnalyticsApp("vmd", "VMD")
FENCE_GUARD = AnalyticsApp("fenceguard", "FenceGuard")
LOITERING_GUARD = AnalyticsApp("loiteringguard", "LoiteringGuard")
MOTION_GUARD = AnalyticsApp("motionguard", "MotionGuard")


class _Condition(Shape):
    type: str = ""


class _Trigger(Shape):
    conditions: list[_Condition] | None = None


class Scenario(Shape):
    id: int
    name: str
    type: str
    triggers: list[_Trigger] | None = None

    @property
    def is_time_in_area(self) -> bool:
        """The configuration has no type for it: it is a scenario of type `motion` with a condition."""
        conditions = [each for trigger in self.triggers or () for each in trigger.conditions or ()]
        return any(each.type == "individualTimeInArea" for each in conditions)

    @property
    def alarm(self) -> Alarm | None:
        """A counting scenario's own topic carries counts. Occupancy raises its alarm on another."""
        if self.type == "crosslinecounting":
            return None
        leaf = rf"Device\d+Scenario{self.id}{'Threshold' if self.type in COUNTING else ''}"
        return Alarm(self.id, self.name, f"{bare(OBJECT_ANALYTICS.topic)}/{leaf}")


class _Profile(Shape):
    uid: int
    name: str


async def read_object_analytics(camera: Camera) -> Json:
    configuration = await OBJECT_ANALYTICS.read(camera, "getConfiguration", expect="scenarios")
    records(configuration["scenarios"], "id")
    return configuration


async def read_scenarios(camera: Camera) -> list[Scenario]:
    return [Scenario.of(scenario) for scenario in (await read_object_analytics(camera))["scenarios"]]


async def read_counts(camera: Camera, scenario: Scenario) -> Json:
    """Of a scenario that counts. `total` is a number."""
    counts = await OBJECT_ANALYTICS.read(camera, COUNTING[scenario.type], {"scenario": scenario.id}, expect="total")
    return counts | {"total": number(str(counts["total"]), "total")}


async def read_profiles(camera: Camera, app: AnalyticsApp) -> Json:
    configuration = await app.read(camera, "getConfiguration", expect="profiles")
    records(configuration["profiles"], "uid")
    return configuration


async def read_profile_alarms(camera: Camera, app: AnalyticsApp) -> list[Alarm]:
    return profile_alarms(await read_profiles(camera, app), app)


def profile_alarms(configuration: Json, app: AnalyticsApp) -> list[Alarm]:
    profiles = map(_Profile.of, configuration["profiles"])
    return [Alarm(each.uid, each.name, rf"{bare(app.topic)}/Camera\d+Profile{each.uid}") for each in profiles]
