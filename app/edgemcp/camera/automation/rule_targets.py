"""Whether what a rule points at is there. The camera lets these be removed, and the rule then fails in silence."""

from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import partial

from edgemcp.camera.analytics.scenarios import OBJECT_ANALYTICS, read_scenarios
from edgemcp.camera.automation.rule_model import Rule
from edgemcp.camera.automation.schedules import read_schedules
from edgemcp.camera.device.apps import blame_app
from edgemcp.camera.recording.disks import State, disk_states
from edgemcp.camera.video.ptz import Head
from edgemcp.errors import EdgeError
from edgemcp.vapix.client import Camera
from edgemcp.vapix.parameters.param_cgi import read_group


@dataclass(frozen=True)
class Target:
    name: str
    """Such as `scenario 4`."""
    exists: Callable[[Camera], Awaitable[bool]]


def targets_of(rule: Rule) -> Iterator[Target]:
    for number in sorted(rule.scenario_ids):
        yield Target(f"scenario {number}", partial(_has_scenario, number))
    for key in sorted(rule.schedule_ids):
        yield Target(f'schedule "{key}"', partial(_has_schedule, key))
    if rule.action is None:
        return
    if rule.preset:
        yield Target(f'preset "{rule.preset}"', partial(_has_preset, rule.preset, rule.preset_view))
    if rule.clip:
        yield Target(f'clip "{rule.clip}"', partial(_has_clip, rule))
    if disk := rule.action.parameters.get("storage_id"):
        yield Target(f"working disk {disk}", partial(_has_disk, disk))


def plays(rule: Rule, location: str) -> bool:
    """Whether the rule can play the clip stored there. It may give only the end of the path, and `*` for any text."""
    return rule.clip is not None and fnmatchcase(f"/{location}", f"*/{rule.clip.lstrip('/').replace('[', '[[]')}")


async def _has_scenario(number: int, camera: Camera) -> bool:
    try:
        return any(scenario.id == number for scenario in await read_scenarios(camera))
    except EdgeError as error:
        raise await blame_app(camera, [OBJECT_ANALYTICS.package], error) from None


async def _has_schedule(key: str, camera: Camera) -> bool:
    return any(schedule["id"] == key for schedule in await read_schedules(camera))


async def _has_preset(name: str, view: int, camera: Camera) -> bool:
    return name in (await Head(camera, view).presets()).values()


async def _has_clip(rule: Rule, camera: Camera) -> bool:
    values = await read_group(camera, "MediaClip")
    return any(plays(rule, value) for name, value in values.items() if name.endswith(".Location"))


async def _has_disk(diskid: str, camera: Camera) -> bool:
    return any(
        disk.diskid == diskid and disk.state in (State.HEALTHY, State.WORN) for disk in await disk_states(camera)
    )
