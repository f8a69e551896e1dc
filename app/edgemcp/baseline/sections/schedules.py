"""The schedules that action rules use."""

from functools import partial

from pydantic import Field

from edgemcp.baseline.section import Edit, Items, LeftAlone, Section
from edgemcp.baseline.sections._names import own_name, renamed
from edgemcp.baseline.sections._references import broken_rules, existing_rules, named_schedules
from edgemcp.baseline.sections.planning import change_step, differing
from edgemcp.camera.automation.schedules import can_edit, checked_schedule, schedule_collection
from edgemcp.camera.writing.plan import Step
from edgemcp.camera.writing.rest_items import Collection
from edgemcp.camera.writing.steps import write_in_turn
from edgemcp.common.fields import Fields
from edgemcp.common.json import Json
from edgemcp.errors import EdgeError
from edgemcp.vapix.client import Camera
from edgemcp.vapix.shapes import records


class _Schedule(Fields):
    name: str = ""
    times: list[str] = Field(default_factory=list)
    """Lines of iCalendar, in the camera's time."""


async def _read(camera: Camera) -> Items:
    schedules = await named_schedules(camera)
    records(list(schedules.values()), "schedule")
    return {
        key: own_name(key, str(each.get("name") or "")) | {"times": str(each["schedule"]).split("\n")}
        for key, each in schedules.items()
    }


async def _plan(camera: Camera, present: Items, wanted: Items) -> list[Edit | LeftAlone]:
    collection, schedules = await schedule_collection(camera), await named_schedules(camera)
    old_keys = renamed(present, wanted)
    unwanted = [key for key in present if key not in wanted and key not in old_keys.values() and key in schedules]
    edits = [await _removal(camera, collection, key, schedules[key]) for key in unwanted]
    for key, item in wanted.items():
        old_key = old_keys.get(key, key)
        old = schedules.get(old_key)
        now = {"name": old_key} | present.get(old_key, {}) if old else {}
        new = now | ({"name": key} if key != old_key or not old else {}) | item
        if new != now:
            edits.append(_saving(camera, collection, key, old, now, new))
    return edits


async def _removal(camera: Camera, collection: Collection, key: str, schedule: Json) -> Edit | LeftAlone:
    try:
        checked_schedule(schedule=schedule["schedule"])
    except EdgeError as error:
        return LeftAlone(key, f"It is not removed, because it could not be put back. {error.message}")
    users = [rule for rule in await existing_rules(camera) if schedule["id"] in rule.schedule_ids]
    does = " ".join(["Remove a schedule.", *broken_rules(users)])
    step = Step(does, f'schedule "{key}"', {"times": schedule["schedule"].split("\n")}, removes=True)
    return Edit(key, step, partial(collection.remove, camera, str(schedule["id"])), "schedule.remove")


def _saving(
    camera: Camera, collection: Collection, key: str, old: Json | None, now: Json, new: Json
) -> Edit | LeftAlone:
    try:
        data = checked_schedule(name=new["name"], schedule="\n".join(new.get("times", ())))
    except EdgeError as error:
        return LeftAlone(key, error.message)
    does = "Change a schedule, for every action rule that uses it." if old else "Add a schedule."
    step = change_step(does, f'schedule "{key}"', now, differing(now, new))
    if old is None:
        return Edit(key, step, partial(collection.add, camera, data), "schedule.add")
    number = str(old["id"])
    if can_edit(collection):
        send = partial(_send, camera, collection, data)
        update = partial(collection.update, camera, number, data, settings=dict, send=send, whole=True)
        return Edit(key, step, update, "schedule.change")
    steps = {
        "the removal of the old schedule": partial(collection.remove, camera, number),
        "the new schedule, under the id by which rules know it": partial(collection.add, camera, {"id": number} | data),
    }
    return Edit(key, step, partial(write_in_turn, steps), "schedule.replace")


async def _send(camera: Camera, collection: Collection, data: Json, schedule: Json) -> None:
    await collection.api.set(camera, *collection.path(schedule), data=data)


SECTION = Section("schedules", _Schedule, _read, _plan, dict)
