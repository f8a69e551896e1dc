"""The guard tours of presets. Whether one runs is left out, since rules and operators start and stop them."""

from typing import Literal

from pydantic import Field

from edgemcp.baseline.section import Edit, Items, LeftAlone, Section
from edgemcp.baseline.sections._names import by_name, id_of, name_of, own_name, renamed
from edgemcp.baseline.sections._references import preset_key, preset_numbers
from edgemcp.baseline.sections.planning import change_step, differing
from edgemcp.camera.video import tours
from edgemcp.camera.video.tours import Tour
from edgemcp.camera.video.views import list_views
from edgemcp.camera.writing.change import change
from edgemcp.camera.writing.plan import Step
from edgemcp.common.fields import Fields
from edgemcp.common.json import Json, matches_subset
from edgemcp.vapix.client import Camera

# The name of each setting in a baseline, and in the camera layer.
_TOUR = {"view": "camNbr", "random_order": "randomEnabled", "pause_minutes": "timeBetweenSequencesMinutes"}
_STOP = {"speed_percent": "moveSpeedPercent", "wait": "waitTime", "wait_unit": "waitTimeUnit"}


class _Stop(Fields):
    preset: str
    speed_percent: int = 70
    wait: int = 10
    wait_unit: Literal["Seconds", "Minutes"] = "Seconds"


class _Tour(Fields):
    name: str = ""
    view: int = 1
    random_order: bool = False
    pause_minutes: int = 0
    stops: list[_Stop] = Field(default_factory=list)


def _ours(theirs: Json, names: dict[str, str]) -> Json:
    return {name: theirs[other] for name, other in names.items() if other in theirs}


def _theirs(ours: Json, names: dict[str, str]) -> Json:
    return {other: ours[name] for name, other in names.items() if name in ours}


def _named(listed: Json) -> dict[str, Tour]:
    return by_name(listed["tours"], lambda tour: tour["name"])


async def _read(camera: Camera) -> Items:
    named = _named(await tours.read_guard_tours(camera))
    views = sorted({tour["camNbr"] for tour in named.values() if tour["stops"]})
    presets, items = {view: await preset_numbers(camera, view) for view in views}, {}
    for key, tour in named.items():
        known = presets.get(tour["camNbr"], {})
        stops = [{"preset": name_of(known, stop["presetNbr"])} | _ours(stop, _STOP) for stop in tour["stops"]]
        items[key] = own_name(key, tour["name"]) | _ours(tour, _TOUR) | {"stops": stops}
    return items


async def _plan(camera: Camera, present: Items, wanted: Items) -> list[Edit | LeftAlone]:
    listed, views = await tours.read_guard_tours(camera), [view["camera"] for view in await list_views(camera)]
    named, old_keys = _named(listed), renamed(present, wanted)
    unwanted = [key for key in present if key not in wanted and key not in old_keys.values() and key in named]
    edits: list[Edit | LeftAlone] = [_removal(camera, key, named[key], present[key]) for key in unwanted]
    total = len(named) - len(unwanted)
    for key, item in wanted.items():
        old_key = old_keys.get(key, key)
        old = named.get(old_key)
        now = {"name": old_key} | present.get(old_key, {}) if old else {}
        new = (now or {"view": 1, "stops": []}) | ({"name": key} if key != old_key or not old else {}) | item
        if matches_subset(now, new):
            continue
        if new["view"] not in views:
            edits.append(LeftAlone(key, f"This camera has no view area {new['view']}."))
        elif old is None and total >= listed.get("maxTours", total + 1):
            edits.append(LeftAlone(key, f"This camera holds at most {listed['maxTours']} guard tours."))
        else:
            total += old is None
            edits.append(await _saving(camera, key, old, now, new))
    return edits


def _removal(camera: Camera, key: str, tour: Tour, item: Json) -> Edit:
    async def apply() -> None:
        group = tour["group"]
        await change(
            lambda: tours.read_tour(camera, group), lambda _: tours.remove_tour(camera, group), lambda now: now is None
        )

    does = f"Delete a {'running ' if tour['running'] else ''}guard tour with its stops."
    route = {"route": [stop["preset"] for stop in item["stops"]]}
    return Edit(key, Step(does, f'guard tour "{key}"', route, removes=True), apply, "tour.remove")


async def _saving(camera: Camera, key: str, old: Tour | None, now: Json, new: Json) -> Edit:
    """A tour that exists keeps its id, by which action rules know it."""
    settings, group = {"name": new["name"]} | _theirs(new, _TOUR), old["group"] if old else None

    async def apply() -> None:
        presets = await preset_numbers(camera, new["view"])
        stops = [
            {"presetNbr": id_of(presets, each["preset"], "preset")} | _theirs(each, _STOP) for each in new["stops"]
        ]

        async def write(tour: Tour | None) -> None:
            nonlocal group
            if tour is None:
                group = await tours.add_tour(camera, settings)
            elif changes := differing(tour, settings):
                await tours.update_tour(camera, tour["group"], changes)
            await _set_stops(camera, str(group), tour["stops"] if tour else [], stops)

        await change(lambda: tours.read_tour(camera, group), write, settings | {"stops": stops})

    known = await preset_numbers(camera, new["view"])
    lacking = dict.fromkeys(stop["preset"] for stop in new["stops"] if stop["preset"] not in known)
    does = "Change a guard tour." if old else "Add a guard tour. It is not started."
    step = change_step(does, f'guard tour "{key}"', now, differing(now, new))
    needs = tuple(("presets", preset_key(name, new["view"])) for name in lacking)
    return Edit(key, step, apply, "tour.change" if old else "tour.add", needs=needs)


async def _set_stops(camera: Camera, group: str, old: list[Json], new: list[Json]) -> None:
    if not matches_subset(old, new):
        for stop in old:
            await tours.remove_stop(camera, group, stop["tourEntry"])
        for position, stop in enumerate(new, 1):
            await tours.add_stop(camera, group, stop | {"position": position})


SECTION = Section("tours", _Tour, _read, _plan, dict)
