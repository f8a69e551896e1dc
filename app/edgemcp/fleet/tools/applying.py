"""One write on many cameras."""

import asyncio
import time
from typing import Annotated, Any

from edgemcp.catalog.collect import Catalog
from edgemcp.catalog.size import fit
from edgemcp.catalog.tool import Outcome, Tool
from edgemcp.catalog.validation import validate
from edgemcp.fleet.members import Member
from edgemcp.fleet.pages import Answer, Row, failed, fitted
from edgemcp.fleet.remote_executor import may_have_written
from edgemcp.fleet.routing import DEVICE
from edgemcp.fleet.site import SiteContext
from edgemcp.fleet.sweep import CAMERA_SECONDS, sweep, within
from edgemcp.fleet.tools.arguments import Cursor, Names
from edgemcp.guard.call import Plan
from edgemcp.tools import OPERATE, Code, EdgeError, Result, arg, tool

TOOLSET = "fleet"

LAST_START_SECONDS, LAST_END_SECONDS = 25.0, 44.0
"""Within the call's own limit, so that what was done is always told."""
_MOST_CHARACTERS_REPEATED = 8000
_KEPT = ("change_id", "undoable", "verified", "note", "warnings", "unavailable")
_ONLY_THE_REST = (
    "Call again with only the cameras under not_reached, from every page. The others would be written twice."
)
_LOST_PAGE = "Do not repeat a real call: it would write its cameras again. get_activity shows what each one got."


@tool(OPERATE, evidence=None, open_world=True, example={"tool": "autofocus", "devices": ["Lobby"]})
async def fleet_apply(
    ctx: SiteContext,
    tool: Annotated[str, arg("A tool for one camera that is not destructive.", max_length=200)],
    devices: Annotated[list[Names], arg("Whole names or serial numbers, in order.", min_length=1, max_length=2000)],
    arguments: Annotated[dict[str, Any] | None, arg("Its arguments, without device.")] = None,
    dry_run: Annotated[bool, arg("Only preview it. Set it to false to make the change.")] = True,
    cursor: Cursor = None,
) -> Outcome:
    """Make the same change on many cameras: "set NTP everywhere". By default it only previews. For real it checks
    all cameras first, then goes one by one and stops at the first failure, or after 25 s; `applied` has each change id
    for undo_change, and `not_reached` the cameras left untouched. It is done only if `complete` is true.
    """
    site, started = ctx.site, time.monotonic()
    if cursor:
        try:
            page = await site.pages.following(ctx.caller, "fleet_apply", cursor)
        except EdgeError as error:
            raise EdgeError(error.code, error.message, _LOST_PAGE) from None
        return Outcome(fit(page.data))
    found, arguments = site.camera_tool(ctx.caller, tool), arguments or {}
    if not found.writes or found.destructive or found.runs_plans:
        message = f"fleet_apply takes only a write that can be set back, and not {tool}."
        raise EdgeError(Code.PERMISSION_DENIED, message, "Use fleet_query to read, or call it on one camera.")
    if "dry_run" in arguments:
        raise EdgeError(Code.INVALID_ARGUMENT, "dry_run goes beside arguments, not among them.")
    validate(found, arguments)
    is_stop = not dry_run and _is_stop(found, arguments)
    selection = await site.select(ctx.caller, devices, None, whole=True, is_stop=is_stop)
    if names := [member.name for member in selection.excluded]:
        raise EdgeError(Code.PERMISSION_DENIED, "Nothing was changed: some are not this key's cameras.", excluded=names)
    if dry_run:
        answer = await _preview(ctx, found, arguments, selection.members)
    elif is_stop:
        answer = _report(await asyncio.gather(*(_stop(ctx, tool, arguments, each) for each in selection.members)))
    else:
        answer = _report(await _plan_and_apply(ctx, found, arguments, selection.members, started))
    page = await site.pages.first(ctx.caller, "fleet_apply", answer)
    # One camera's row can fill a page by itself.
    return Outcome(fit(page.data), is_error="code" in page.data)


def only_stops(catalog: Catalog, values: Result) -> bool:
    """Whether a call of `fleet_apply` only stops something, on each of its cameras."""
    found = catalog.get(values["tool"])
    try:
        return bool(found and not values["cursor"] and _is_stop(found, values["arguments"] or {}))
    except EdgeError:
        return False


def _is_stop(found: Tool, arguments: Result) -> bool:
    return bool(found.stops and found.stops(validate(found, arguments)))


def _report(rows: list[Row]) -> Answer:
    return Answer(("failed", "applied", "not_reached"), _summary(rows)).add(rows)


def _summary(rows: list[Row]) -> Result:
    """What stands above the lists. It is an error if a camera failed and none was applied."""
    sections = {row.section for row in rows}
    head: Result = {"dry_run": False, "complete": sections == {"applied"}}
    if "failed" not in sections:
        return head if head["complete"] else head | {"note": f"The time for one call ran out. {_ONLY_THE_REST}"}
    failure = next(row.content for row in rows if row.section == "failed")
    if "applied" in sections:
        return head | {"note": failure["hint"]}
    message = f"{failure[DEVICE]}: {failure['message']}"[:_MOST_CHARACTERS_REPEATED]
    return {"code": failure["code"], "message": message, "hint": failure["hint"]} | head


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


async def _plan_and_apply(
    ctx: SiteContext, found: Tool, arguments: Result, members: list[Member], started: float
) -> list[Row]:
    """Writes nothing, and asks nobody, unless every camera could be planned."""
    plans: dict[Member, Plan] = {}

    async def plan(member: Member) -> Outcome:
        ctx.site.require_offered(member, found)
        plans[member] = await ctx.tools.plan(found.name, arguments | {DEVICE: member.name})
        return Outcome({})

    answers = await sweep(members, plan, CAMERA_SECONDS)
    if len(plans) < len(members) or time.monotonic() - started > LAST_START_SECONDS:
        return [
            _unplanned(member, each) if each.is_error else Row("not_reached", member.name) for member, each in answers
        ]
    await _approve(ctx, [plans[member] for member in members])
    rows: list[Row] = []
    for member in members:
        if (spent := time.monotonic() - started) > LAST_START_SECONDS and rows:
            break
        outcome = await ctx.tools.apply(plans[member], LAST_END_SECONDS - spent)
        if outcome.is_error:
            rows.append(_failed_write(member, outcome.data))
            break
        rows.append(_applied(member, outcome.data))
    return rows + [Row("not_reached", member.name) for member in members[len(rows) :]]


async def _approve(ctx: SiteContext, plans: list[Plan]) -> None:
    try:
        await ctx.tools.approve(plans)
    except EdgeError as error:
        if "plan" in error.details:
            error.details["plan"] = [f"{step[DEVICE]}: {step['text']}" for plan in plans for step in plan.steps]
        raise


async def _stop(ctx: SiteContext, name: str, arguments: Result, member: Member) -> Row:
    stop = ctx.tools.call_inner(ctx.caller, name, arguments | {DEVICE: member.name})
    outcome = await within(CAMERA_SECONDS, stop, Code.OUTCOME_UNKNOWN)
    if outcome.is_error:
        hint = "The cameras under failed may not have stopped. Call again with only those."
        return fitted("failed", {DEVICE: member.name} | outcome.data | {"hint": hint})
    return _applied(member, outcome.data)


def _applied(member: Member, result: Result) -> Row:
    return fitted("applied", {DEVICE: member.name} | {key: result[key] for key in _KEPT if key in result})


def _unplanned(member: Member, outcome: Outcome) -> Row:
    hint = f"No camera was changed. {outcome.data['hint']} Or call again without the cameras under failed."
    return fitted("failed", {DEVICE: member.name} | outcome.data | {"hint": hint})


def _failed_write(member: Member, error: Result) -> Row:
    """Replaces the hint. One camera's says to repeat the call, which would write the earlier cameras again."""
    if may_have_written(error):
        hint = f"{member.name} may have been changed: read its state, and do not report it as done. {_ONLY_THE_REST}"
    else:
        own_approval = "Ask the user to approve it on the settings page of that camera's own EdgeMCP."
        first = own_approval if error["code"] == Code.APPROVAL_PENDING else "Resolve the cause first."
        hint = (
            f"{member.name} was not changed. {first} Then call again with only {member.name} and the cameras under "
            "not_reached, from every page. The others would be written twice."
        )
    return fitted("failed", {DEVICE: member.name} | error | {"hint": hint})
