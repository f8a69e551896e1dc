"""The ids of the things that scenarios, tours and rules refer to, by the names that a baseline uses."""

from collections.abc import Awaitable
from typing import TypeVar

from edgemcp.baseline.sections._names import by_name
from edgemcp.camera.analytics.scenarios import OBJECT_ANALYTICS, read_object_analytics
from edgemcp.camera.automation.rules import Rule, read_rules
from edgemcp.camera.automation.schedules import read_schedules
from edgemcp.camera.device.apps import blame_app
from edgemcp.camera.device.clips import read_clips
from edgemcp.camera.video.ptz import Head
from edgemcp.common.json import Json
from edgemcp.errors import Code, EdgeError
from edgemcp.vapix.client import Camera

T = TypeVar("T")


async def read_configuration(camera: Camera) -> Json:
    """Of Object Analytics. A stopped app raises APP_NOT_RUNNING, since its scenarios are still there."""
    try:
        return await read_object_analytics(camera)
    except EdgeError as error:
        raise await blame_app(camera, [OBJECT_ANALYTICS.package], error) from None


def named_scenarios(configuration: Json) -> dict[str, Json]:
    scenarios = sorted(configuration["scenarios"], key=lambda each: int(each["id"]))
    return by_name(scenarios, lambda each: str(each.get("name", "")))


async def named_schedules(camera: Camera) -> dict[str, Json]:
    schedules = sorted(await read_schedules(camera), key=lambda each: str(each["id"]))
    return by_name(schedules, lambda each: str(each.get("name") or ""))


async def scenario_ids(camera: Camera) -> dict[str, int]:
    configuration = await _or_nothing(read_configuration(camera), {"scenarios": []})
    return {name: int(each["id"]) for name, each in named_scenarios(configuration).items()}


async def schedule_ids(camera: Camera) -> dict[str, str]:
    return {name: str(each["id"]) for name, each in (await _or_nothing(named_schedules(camera), {})).items()}


async def preset_numbers(camera: Camera, view: int) -> dict[str, int]:
    presets = await _or_nothing(Head(camera, view).presets(), {})
    return by_name(presets, presets.__getitem__)


def preset_key(name: str, view: int) -> str:
    """A preset's item in the section `presets`."""
    return name if view == 1 else f"view {view}: {name}"


async def clip_locations(camera: Camera) -> dict[str, str]:
    clips = by_name((await _or_nothing(read_clips(camera), {})).values(), lambda each: each["Name"])
    return {name: each["Location"] for name, each in clips.items() if each.get("Location")}


async def existing_rules(camera: Camera) -> list[Rule]:
    return await _or_nothing(read_rules(camera), [])


def broken_rules(rules: list[Rule]) -> list[str]:
    """Sentences for the plan of a removal."""
    return [f'The action rule "{rule.name}" uses it.' for rule in rules]


async def _or_nothing(work: Awaitable[T], nothing: T) -> T:
    try:
        return await work
    except EdgeError as error:
        if error.code in (Code.NOT_SUPPORTED, Code.APP_NOT_INSTALLED):
            return nothing
        raise
