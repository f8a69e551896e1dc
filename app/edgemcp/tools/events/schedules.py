"""The schedules that action rules use as conditions."""

import re
from datetime import date, datetime, time, timedelta
from typing import Annotated

from edgemcp.camera.automation.schedules import read_schedules, schedule_collection, tidy
from edgemcp.camera.writing.change import changed_since, previewing
from edgemcp.camera.writing.plan import Step
from edgemcp.catalog.undo import removal
from edgemcp.common.json import Json, without_none
from edgemcp.tools import OPERATE, READONLY, Code, Context, EdgeError, Paged, Result, arg, tool
from edgemcp.tools.events import dependents
from edgemcp.watch.setup.windows import DAYS, parse_window

TOOLSET = "events"

_NIGHT = "DTSTART:19700101T220000\nDTEND:19700102T060000\nRRULE:FREQ=DAILY"
_RULE_PARTS = {"WEEKLY": "BYDAY", "MONTHLY": "BYDAY", "YEARLY": "BYMONTH"}
"""What a frequency takes beside INTERVAL."""
_A_MONDAY = date(1970, 1, 5)

_HOURS = arg(
    "In place of schedule: one window in the camera's time, such as 22:00-06:00, mon-fri 18:00-06:00 or "
    "2026-12-24 08:00-13:00. One that passes midnight belongs to the day on which it starts.",
    max_length=200,
)
_NAME = arg("The name that users see.", min_length=1)
_SCHEDULE = arg(f"iCalendar lines in the camera's time, such as {_NIGHT!r}. Without DTEND it is a pulse.")
_Existing = Annotated[str, arg("The schedule's id or name, from eventschedule_list.")]


def _times(schedule: str | None, hours: str | None) -> str | None:
    """The iCalendar lines from whichever of the two was given."""
    if hours is None:
        return schedule
    if schedule is not None:
        raise EdgeError(Code.INVALID_ARGUMENT, "Give either hours or schedule, not both.")
    if len(spans := re.findall(r"\d+:\d\d\D+\d+:\d\d", hours)) > 1:
        message = f"A camera schedule has one start and one end time, but hours has {' and '.join(spans)}."
        hint = "Make a schedule and a rule for each window. Days with the same times fit in one: mon,wed 08:00-12:00."
        raise EdgeError(Code.INVALID_ARGUMENT, message, hint)
    try:
        window = parse_window(hours)
        # iCalendar wants the first occurrence to be on a day that the rule names.
        midnight = datetime.combine(window.day or _A_MONDAY + timedelta(days=min(window.weekdays)), time())
        start = midnight + timedelta(minutes=window.start)
        end = midnight + timedelta(days=window.end < window.start, minutes=window.end)
    except (ValueError, OverflowError) as error:
        raise EdgeError(Code.INVALID_ARGUMENT, f"hours: {error}.") from None
    days = ",".join(DAYS[day][:2].upper() for day in sorted(window.weekdays))
    repeats = "" if window.day else f"\nRRULE:FREQ=WEEKLY;BYDAY={days}"
    return f"DTSTART:{start:%Y%m%dT%H%M%S}\nDTEND:{end:%Y%m%dT%H%M%S}{repeats}"


def _checked(**members: str | None) -> Json:
    item = tidy(without_none(**members))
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


@tool(READONLY, evidence="doc", paged=Paged("schedules"))
async def eventschedule_list(ctx: Context) -> Result:
    """The schedules for action rules, such as office hours or weekends, as iCalendar lines in the camera's time. An
    INTERVAL is active for a period; a PULSE fires at moments.
    """
    return {"schedules": await read_schedules(ctx.camera)}


@tool(
    OPERATE,
    evidence="doc",
    undo=removal("eventschedule_remove", "id"),
    example={"name": "Night", "schedule": _NIGHT},
)
async def eventschedule_create(
    ctx: Context,
    name: Annotated[str, _NAME],
    schedule: Annotated[str | None, _SCHEDULE] = None,
    hours: Annotated[str | None, _HOURS] = None,
    id: Annotated[str | None, arg("A new id; the camera makes one if omitted.", pattern=r"[^.\s]")] = None,
) -> Result:
    """Add a recurring schedule or pulse. Give hours or schedule. It does nothing until an action rule uses it."""
    if schedule is None and hours is None:
        raise EdgeError(Code.INVALID_ARGUMENT, "Give hours, such as mon-fri 18:00-06:00, or schedule.")
    item = _checked(id=id, name=name, schedule=_times(schedule, hours))
    ctx.camera.name_subject(f'schedule "{name}"')
    return await (await schedule_collection(ctx.camera)).add(ctx.camera, item)


@tool(
    OPERATE,
    evidence="doc",
    idempotent=True,
    undo=lambda _call, _before: {"hours": None},
    example={"id": "After Hours", "schedule": _NIGHT},
)
async def eventschedule_update(
    ctx: Context,
    id: _Existing,
    name: Annotated[str | None, _NAME] = None,
    schedule: Annotated[str | None, _SCHEDULE] = None,
    hours: Annotated[str | None, _HOURS] = None,
) -> Result:
    """Rename a schedule or change its times, for every action rule that uses it."""
    changes = _checked(name=name, schedule=_times(schedule, hours))
    schedules = await schedule_collection(ctx.camera)

    async def send(item: Json) -> None:
        ctx.camera.name_subject(_subject(item))
        with previewing(steps=[Step("Change a schedule, for every action rule that uses it.", "", item, changes)]):
            await schedules.api.set(ctx.camera, *schedules.path(item), data=changes)

    return await schedules.update(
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
    schedules = await schedule_collection(ctx.camera)
    if taken := [each for each in await schedules.read(ctx.camera) if each["id"] == item["id"]]:
        raise changed_since(None, taken[0])
    ctx.camera.name_subject(_subject(item))
    with previewing(steps=[Step("Put a schedule back under its old id.", "", after=item)]):
        return await schedules.add(ctx.camera, item)


@tool(
    OPERATE,
    evidence="doc",
    destructive=True,
    idempotent=True,
    restore=_restore,
    example={"id": "Weekends"},
)
async def eventschedule_remove(ctx: Context, id: _Existing) -> Result:
    """Remove a schedule. The action rules that use it are left broken; the plan and used_by name them."""
    schedules = await schedule_collection(ctx.camera)
    found = await schedules.find(ctx.camera, id, whole=True)
    ctx.camera.name_subject(_subject(found))
    users = await dependents.of_schedule(ctx, found["id"])
    with previewing(steps=[Step(" ".join(["Remove a schedule.", *users.in_words()]), "", found, removes=True)]):
        result = await schedules.remove(ctx.camera, found["id"])
    item = {name: result["before"].get(name) for name in ("id", "name", "schedule")}
    if all(item.values()):
        ctx.undo_with(item=item)
    return users.added_to(result)
