"""Recent changes and their undo."""

from contextlib import suppress
from typing import Annotated, Any

from edgemcp.catalog.tool import Outcome
from edgemcp.guard.changes import Change
from edgemcp.guard.policy import is_in_scope
from edgemcp.tools import OPERATE, READONLY, Code, Context, EdgeError, Paged, Result, arg, tool


@tool(READONLY, evidence=None, paged=Paged("changes"))
async def get_activity(
    ctx: Context, limit: Annotated[int, arg("How many of the newest changes to list.", ge=1, le=500)] = 20
) -> Result:
    """What was changed through EdgeMCP recently, newest first: who, when, which tool, the values before and after,
    and the change_id for undo_change. Changes made in other ways are not here; auditlog_get may have them.
    """
    changes = [change for change in await ctx.tools.changes.recent() if _is_visible(ctx, change)]
    return {"changes": [change.as_json() for change in changes[:limit]], "kept": len(changes)}


@tool(OPERATE, evidence=None, example={"change_id": 1})
async def undo_change(
    ctx: Context, change_id: Annotated[int, arg("From a write's result, or from get_activity.", ge=1, le=2**53)]
) -> Result:
    """Undo or revert one earlier change, setting back the old values. It is refused if they have changed since, and
    needs the same permission as the change did.
    """
    change = await ctx.tools.changes.get(change_id)
    if not _is_visible(ctx, change):
        raise EdgeError(Code.PERMISSION_DENIED, "That change was made with a tool that is not among this key's.")
    if change.undo is None or change.undone_by:
        why = f"was undone already, by change {change.undone_by}" if change.undone_by else "cannot be undone"
        hint = "get_activity shows what it found, which may help to set it back by hand."
        raise EdgeError(Code.NOT_SUPPORTED, f"Change {change_id} ({change.tool}) {why}.", hint)
    members, old = change.undo.members, change.facts["before"]
    now = _data_of(await ctx.tools.call_inner(ctx.caller, change.tool, change.undo.arguments | {"dry_run": True}))
    left, found = _only(change.facts["after"], members), _only(now.get("before"), members)
    if found != left:
        hint = "Undoing would overwrite a later change. Set the value directly if that is what the user wants."
        raise EdgeError(
            Code.INVALID_ARGUMENT, f"The value has changed since change {change_id}.", hint, left=left, now=found
        )
    result = _data_of(await ctx.tools.call_inner(ctx.caller, change.tool, change.undo.arguments))
    if _only(result.get("after"), members) != _only(old, members):
        raise EdgeError(
            Code.NOT_APPLIED, "The camera did not return to the old values.", wanted=old, after=result.get("after")
        )
    with suppress(EdgeError):  # The undo itself stands.
        await ctx.tools.changes.mark_undone(change_id, result["change_id"])
    side_effects = [name for name in old if change.facts["after"].get(name) == result["after"].get(name) != old[name]]
    return result | {"undone": change_id} | ({"not_restored": side_effects} if side_effects else {})


def _is_visible(ctx: Context, change: Change) -> bool:
    return change.tool in ctx.tools.catalog and is_in_scope(ctx.caller, ctx.tools.catalog[change.tool])


def _only(state: object, members: list[str]) -> dict[str, Any] | None:
    return {name: state.get(name) for name in members} if isinstance(state, dict) else None


def _data_of(outcome: Outcome) -> dict[str, Any]:
    if outcome.is_error:
        details = dict(outcome.data)
        raise EdgeError(Code(details.pop("code")), **details)
    return outcome.data
