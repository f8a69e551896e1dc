"""One write on many cameras."""

import time
from typing import Annotated, Any

from edgemcp.catalog.tool import Outcome, Tool
from edgemcp.catalog.validation import validate
from edgemcp.fleet.members import Member
from edgemcp.fleet.pages import Answer, Row, failed, fitted
from edgemcp.fleet.routing import DEVICE
from edgemcp.fleet.site import SiteContext
from edgemcp.fleet.sweep import CAMERA_SECONDS, sweep, within
from edgemcp.fleet.tools.arguments import Cursor, Names
from edgemcp.tools import OPERATE, Code, EdgeError, Result, arg, tool

TOOLSET = "fleet"

LAST_START_SECONDS, LAST_END_SECONDS = 25.0, 44.0
"""Within the call's own limit, so that what was done is always told."""
_KEPT = ("change_id", "undoable", "verified")


@tool(OPERATE, evidence=None, open_world=True, example={"tool": "autofocus", "devices": ["Lobby"]})
async def fleet_apply(
    ctx: SiteContext,
    tool: Annotated[str, arg("A tool for one camera that is not destructive.", max_length=200)],
    devices: Annotated[list[Names], arg("Whole names or serial numbers, in order.", min_length=1, max_length=2000)],
    arguments: Annotated[dict[str, Any] | None, arg("Its arguments, without device.")] = None,
    dry_run: Annotated[bool, arg("Only preview it. Set it to false to make the change.")] = True,
    cursor: Cursor = None,
) -> Outcome:
    """Make the same change on many cameras: "set NTP everywhere". By default it only previews. For real it goes one by
    one and stops at the first failure, or after 25 s; `applied` has each change id for undo_change, and `not_reached`
    the cameras left untouched. It is done only if `complete` is true.
    """
    site, started = ctx.site, time.monotonic()
    if cursor:
        return await site.pages.following(ctx.caller, "fleet_apply", cursor)
    found, arguments = site.camera_tool(ctx.caller, tool), arguments or {}
    if found.is_read_only or found.destructive or tool == "undo_change":
        message = f"fleet_apply takes only a write that can be set back, and not {tool}."
        raise EdgeError(Code.PERMISSION_DENIED, message, "Use fleet_query to read, or call it on one camera.")
    if "dry_run" in arguments:
        raise EdgeError(Code.INVALID_ARGUMENT, "dry_run goes beside arguments, not among them.")
    validate(found, arguments)
    selection = await site.select(ctx.caller, devices, None, whole=True)
    if names := [member.name for member in selection.excluded]:
        raise EdgeError(Code.PERMISSION_DENIED, "Nothing was changed: some are not this key's cameras.", excluded=names)
    if dry_run:
        return await site.pages.first(
            ctx.caller, "fleet_apply", await _preview(ctx, found, arguments, selection.members)
        )
    rows = await _one_by_one(ctx, tool, arguments, selection.members, started)
    failure = next((row.content for row in rows if row.section == "failed"), None)
    head: Result = {"dry_run": False, "complete": all(row.section == "applied" for row in rows)}
    if not (failure or head["complete"]):
        head["note"] = "The time for one call ran out. Call again with the cameras under not_reached."
    if failure and rows[0].section == "failed":
        head = {name: failure[name] for name in ("code", "message", "hint")} | head
    answer = Answer(("failed", "applied", "not_reached"), head).add(rows)
    outcome = await site.pages.first(ctx.caller, "fleet_apply", answer)
    return Outcome(outcome.data, is_error="code" in head)


async def _preview(ctx: SiteContext, found: Tool, arguments: Result, members: list[Member]) -> Answer:
    site = ctx.site

    async def ask(member: Member) -> Outcome:
        if found.takes_dry_run:
            return await site.read(ctx.caller, member, found.name, arguments | {"dry_run": True})
        site.require_offered(member, found)
        identity = await site.identify(member)
        return (
            identity if identity.is_error else Outcome({"checked": "Only that it answers: this tool has no preview."})
        )

    def shown(member: Member, data: Result) -> Row:
        return fitted(
            "previews", {DEVICE: member.name} | {k: v for k, v in data.items() if k not in ("dry_run", "note")}
        )

    rows = [
        failed(member, outcome) if outcome.is_error else shown(member, outcome.data)
        for member, outcome in await sweep(members, ask, CAMERA_SECONDS)
    ]
    note = "Nothing was changed. For real, call again with dry_run: false; it stops at the first camera that fails."
    return Answer(("failed", "previews"), {"dry_run": True, "note": note}).add(rows)


async def _one_by_one(
    ctx: SiteContext, name: str, arguments: Result, members: list[Member], started: float
) -> list[Row]:
    rows = []
    for member in members:
        if (spent := time.monotonic() - started) > LAST_START_SECONDS:
            break
        write = ctx.tools.call_inner(ctx.caller, name, arguments | {DEVICE: member.name})
        outcome = await within(LAST_END_SECONDS - spent, write, Code.OUTCOME_UNKNOWN)
        if outcome.is_error:
            rows.append(fitted("failed", {DEVICE: member.name} | outcome.data))
            break
        remarks = {key: outcome.data[key] for key in (*_KEPT, "note", "warnings", "unavailable") if key in outcome.data}
        rows.append(Row("applied", {DEVICE: member.name} | remarks))
    return rows + [Row("not_reached", member.name) for member in members[len(rows) :]]
