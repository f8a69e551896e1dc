"""Saves one scenario of Object Analytics. The camera takes only whole configurations, so the rest is checked too."""

from collections.abc import Sequence
from dataclasses import dataclass

from edgemcp.camera.analytics.scenarios import OBJECT_ANALYTICS, read_object_analytics
from edgemcp.camera.analytics.zones import describe
from edgemcp.camera.writing.change import changed_since, not_applied, previewing, read_back
from edgemcp.camera.writing.plan import Step
from edgemcp.common.json import Json, matches_subset
from edgemcp.common.names import pick
from edgemcp.vapix.client import Camera

ENDS_ALARMS = (
    "Saving ends the active alarms of all scenarios and the recordings that they started, and may reset counts."
)
_SETTLE_SECONDS = 1
_NOT_SETTINGS = ("scenarios", "status")


@dataclass(frozen=True)
class Saved:
    scenario: Json | None
    """As it was read back. None after a removal."""
    position: int
    """Its place in the camera's list, or the place that it had."""
    also_changed: list[str]
    """The other scenarios and members that did not read back as they were sent."""


def find_scenario(configuration: Json, wanted: str, *, whole: bool = False) -> Json:
    """The scenario with this id, name or part of a name."""
    scenarios = _by_id(configuration)
    return scenarios[pick(wanted, {key: each.get("name") for key, each in scenarios.items()}, "scenario", whole=whole)]


async def save_scenario(
    camera: Camera, old: Json | None, new: Json | None, position: int | None = None, effects: Sequence[str] = ()
) -> Saved:
    """Replaces `old` with `new`, both in the camera's form. Without `old` it adds, and without `new` it removes.

    It refuses if the camera no longer has `old` under that id. An added scenario goes to `position`, or last.
    `effects` are sentences for the plan of a removal.
    """
    subject = new or old or {}
    key, configuration = int(subject["id"]), await read_object_analytics(camera)
    camera.name_subject(f'scenario {key} "{(old or subject).get("name")}"')
    found = _by_id(configuration)
    if found.get(key) != old:
        raise changed_since(_shown(old), _shown(found.get(key)))
    position = list(found).index(key) if old else len(found) if position is None else position
    scenarios = [each for number, each in found.items() if number != key]
    scenarios[position:position] = [new] if new else []
    wanted = configuration | {"scenarios": scenarios}
    with previewing(before=_shown(old), would_be=_shown(new), steps=[_step(old, new, effects)]):
        await OBJECT_ANALYTICS.write(camera, "setConfiguration", wanted)

    def is_applied(now: Json) -> bool:
        stored = _by_id(now).get(key)
        return matches_subset(stored, new) and _shown(stored) == _shown(new)

    after = await read_back(lambda: read_object_analytics(camera), is_applied, _SETTLE_SECONDS)
    if not is_applied(after):
        raise not_applied(_shown(old), _shown(_by_id(after).get(key)))
    return Saved(_by_id(after).get(key), position, _differences(wanted, after))


def _step(old: Json | None, new: Json | None, effects: Sequence[str]) -> Step:
    before, after = _in_brief(old), _in_brief(new)
    if new is None:
        return Step(
            " ".join(["Remove a scenario of Object Analytics.", *effects, ENDS_ALARMS]), "", before, removes=True
        )
    does = f"{'Change' if old else 'Add'} a scenario of Object Analytics. {ENDS_ALARMS}"
    return Step(does, "", before, dict.fromkeys(before) | after)


def _in_brief(scenario: Json | None) -> Json:
    """For a plan's words, where each coordinate would otherwise be a value of its own."""
    if scenario is None:
        return {}
    shown = describe(scenario)
    exclusions = [_outline(each["points"]) for each in shown.pop("exclusions", ())]
    return shown | {"points": _outline(shown["points"])} | ({"exclusions": exclusions} if exclusions else {})


def _outline(points: list[Json]) -> str:
    return " ".join(f"({each['x']:g}, {each['y']:g})" for each in points)


def _differences(wanted: Json, after: Json) -> list[str]:
    sent, stored = _by_id(wanted), _by_id(after)
    scenarios = [key for key in sent | stored if not matches_subset(stored.get(key), sent.get(key))]
    members = [
        name for name in wanted if name not in _NOT_SETTINGS and not matches_subset(after.get(name), wanted[name])
    ]
    return [f"scenario {key}" for key in scenarios] + members


def _shown(scenario: Json | None) -> Json | None:
    return describe(scenario) if scenario else None


def _by_id(configuration: Json) -> dict[int, Json]:
    return {int(each["id"]): each for each in configuration["scenarios"]}
