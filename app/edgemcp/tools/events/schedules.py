"""The schedules that action rules use as conditions."""

import re
from typing import Annotated

from edgemcp.camera.writing.change import changed_since, previewing
from edgemcp.camera.writing.plan import Step
from edgemcp.camera.writing.rest_items import Collection
from edgemcp.catalog.undo import removal
from edgemcp.common.json import Json, without_none
from edgemcp.tools import OPERATE, READONLY, Code, Context, EdgeError, Needs, Paged, Result, arg, tool
from edgemcp.vapix.dialects.rest_api import RestApi

TOOLSET = "events"


def _tidy(item: Json) -> Json:
    """The camera joins the lines with a bare newline; iCalendar elsewhere has CRLF and a final one."""
    if not isinstance(item.get("schedule"), str):
        return item
    return item | {"schedule": "\n".join(filter(None, map(str.strip, item["schedule"].splitlines())))}


_API = RestApi("event-schedules", 2)
_SCHEDULES = Collection(_API, "schedules", "schedule", names=("name",), tidy=_tidy)
_NEEDS = Needs(rest="event-schedules")
_NIGHT = "DTSTART:19700101T220000\nDTEND:19700102T060000\nRRULE:FREQ=DAILY"
_RULE_PARTS = {"WEEKLY": "BYDAY", "MONTHLY": "BYDAY", "YEARLY": "BYMONTH"}
"""What a frequency takes beside INTERVAL."""

_NAME = arg("The name that users see.", min_length=1)
_SCHEDULE = arg(f"iCalendar lines in the camera's time, such as {_NIGHT!r}. Without DTEND it is a pulse.")
_Existing = Annotated[str, arg("The schedule's id or name, from eventschedule_list.")]


def _checked(**members: str | None) -> Json:
    item = _tidy(without_none(**members))
    lines = item.get("schedule", "DTSTART").split("\n")
    if not any(line.startswith("DTSTART") for line in lines) or any(line.startswith("BEGIN:") for line in lines):
        message = "schedule needs a DTSTART line, and takes no BEGIN:VCALENDAR or BEGIN:VEVENT around it."
        raise EdgeError(Code.INVALID_ARGUMENT, message, f"Every night from 22:00 to 06:00 is {_NIGHT!r}.")
    if lacking := [name for line in lines for name in _unsupported(line.upper())]:
        hint = (
            "It takes DTSTART and DTEND in its own local time, and an RRULE with FREQ, INTERVAL, BYDAY (weekly or "
            "monthly) and BYMONTH (yearly). A repeating schedule cannot be given an end."
        )
        names = ", ".join(dict.fromkeys(lacking))[:200]
        raise EdgeError(Code.INVALID_ARGUMENT, f"The camera's schedules do not support {names}.", hint)
    return item


def _unsupported(line: str) -> list[str]:
    """What a line has beyond the part of iCalendar that Axis documents. The camera may store it and not follow it."""
    head, _, value = line.partition(":")
    name, *parameters = head.split(";")
    if name == "RRULE":
        parts = dict(part.partition("=")[::2] for part in value.split(";") if part)
        frequency = parts.get("FREQ", "")
        return [
            f"{part} with FREQ={frequency}" if part in _RULE_PARTS.values() else part
            for part in parts
            if part not in ("FREQ", "INTERVAL", _RULE_PARTS.get(frequency))
        ]
    if name not in ("DTSTART", "DTEND"):
        return [name]
    zone = ["a time in UTC or with an offset"] if re.search(r"T[\d:]+(Z|[+-][\d:]+)$", value) else []
    return [parameter.partition("=")[0] for parameter in parameters] + zone


@tool(READONLY, evidence="doc", needs=_NEEDS, paged=Paged("schedules"))
async def eventschedule_list(ctx: Context) -> Result:
    """The schedules for action rules, such as office hours or weekends, as iCalendar lines in the camera's time. An
    INTERVAL is active for a period; a PULSE fires at moments.
    """
    return {"schedules": await _SCHEDULES.read(ctx.camera)}


@tool(
    OPERATE,
    evidence="doc",
    needs=_NEEDS,
    undo=removal("eventschedule_remove", "id"),
    example={"name": "Night", "schedule": _NIGHT},
)
async def eventschedule_create(
    ctx: Context,
    name: Annotated[str, _NAME],
    schedule: Annotated[str, _SCHEDULE],
    id: Annotated[str | None, arg("A new id; the camera makes one if omitted.", pattern=r"[^.\s]")] = None,
) -> Result:
    """Add a recurring schedule or pulse. It does nothing until an action rule uses it."""
    ctx.camera.name_subject(f'schedule "{name}"')
    return await _SCHEDULES.add(ctx.camera, _checked(id=id, name=name, schedule=schedule))


@tool(OPERATE, evidence="doc", needs=_NEEDS, idempotent=True, example={"id": "After Hours", "schedule": _NIGHT})
async def eventschedule_update(
    ctx: Context,
    id: _Existing,
    name: Annotated[str | None, _NAME] = None,
    schedule: Annotated[str | None, _SCHEDULE] = None,
) -> Result:
    """Rename a schedule or change its times, for every action rule that uses it."""
    changes = _checked(name=name, schedule=schedule)

    async def send(item: Json) -> None:
        ctx.camera.name_subject(_subject(item))
        with previewing(steps=[Step("Change a schedule, for every action rule that uses it.", "", item, changes)]):
            await _API.set(ctx.camera, *_SCHEDULES.path(item), data=changes)

    return await _SCHEDULES.update(
        ctx.camera,
        id,
        changes,
        settings=lambda item: without_none(name=item.get("name"), schedule=item.get("schedule")),
        send=send,
    )


def _subject(item: Json) -> str:
    return f'schedule "{item.get("name") or item["id"]}"'


async def _restore(ctx: Context, item: Json) -> Result:
    """It gets its old id, by which action rules know it."""
    if taken := [each for each in await _SCHEDULES.read(ctx.camera) if each["id"] == item["id"]]:
        raise changed_since(None, taken[0])
    ctx.camera.name_subject(_subject(item))
    with previewing(steps=[Step("Put a schedule back under its old id.", "", after=item)]):
        return await _SCHEDULES.add(ctx.camera, item)


@tool(
    OPERATE,
    evidence="doc",
    needs=_NEEDS,
    destructive=True,
    idempotent=True,
    restore=_restore,
    example={"id": "Weekends"},
)
async def eventschedule_remove(ctx: Context, id: _Existing) -> Result:
    """Remove a schedule. The camera allows this even if an action rule uses it, and that rule is then left broken."""
    found = await _SCHEDULES.find(ctx.camera, id, whole=True)
    ctx.camera.name_subject(_subject(found))
    does = "Remove a schedule. An action rule that uses it is left broken."
    with previewing(steps=[Step(does, "", found, removes=True)]):
        result = await _SCHEDULES.remove(ctx.camera, found["id"])
    item = {name: result["before"].get(name) for name in ("id", "name", "schedule")}
    if all(item.values()):
        ctx.undo_with(item=item)
    return result
