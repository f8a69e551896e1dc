"""Watches that the camera carries out by itself: use cases, monitors, plans, alerts and reports."""

from contextlib import AbstractAsyncContextManager
from typing import Annotated

from edgemcp.tools import Context, Result, arg
from edgemcp.watch.setup.editing import Edit, editing
from edgemcp.watch.setup.roster import Roster

MonitorFilter = Annotated[str | None, arg("Only this monitor.", max_length=200)]
UseCaseFilter = Annotated[str | None, arg("Only this use case.", max_length=200)]


def shows_images(ctx: Context) -> bool:
    return not ctx.caller.withholds_images


def edit_watches(ctx: Context) -> AbstractAsyncContextManager[Edit]:
    return editing(ctx.watch, ctx.camera, ctx.caller.name, may_use_model=shows_images(ctx))


async def read_roster(ctx: Context) -> Roster:
    await ctx.watch.now(ctx.camera)
    return await ctx.watch.refresh(force=True)


def edited(edit: Edit, before: object, after: object) -> Result:
    """Leaving `edit_watches` has read it back."""
    warnings = {"warnings": edit.warnings} if edit.warnings else {}
    return {"before": before, "after": after, "changed": edit.new != edit.old, "verified": True} | warnings
