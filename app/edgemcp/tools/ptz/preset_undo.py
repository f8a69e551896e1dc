"""Puts back a preset that was overwritten or removed."""

from edgemcp.camera.parts import attempt
from edgemcp.camera.video.presets import (
    home_number,
    list_presets,
    move_exactly,
    numbered,
    paused,
    store_again,
    tours_of,
)
from edgemcp.camera.video.ptz import Head, axes_of, is_near
from edgemcp.camera.writing.change import change, changed_since, previewing
from edgemcp.camera.writing.plan import Step
from edgemcp.common.json import Json
from edgemcp.tools import Code, Context, EdgeError, Result

_LENS = "A focus or iris setting that the preset held is not restored."


def require_room(ctx: Context, count: int) -> None:
    if count >= ctx.settings.max_presets:
        message = f"This view has {count} presets, and the limit through EdgeMCP is {ctx.settings.max_presets}."
        raise EdgeError(Code.PERMISSION_DENIED, message, "Remove one, or ask the administrator to raise the limit.")


def offer_undo(ctx: Context, head: Head, old: Json, after: list[Json], *, new_home: int | None = None) -> None:
    """Makes the change undoable if `restore_preset` could run. `new_home` took over from a removed home preset."""
    left = numbered(after, old["number"])
    has_room = left is not None or len(after) < ctx.settings.max_presets
    if axes_of(old) and has_room and not _namesake(after, old):
        ctx.undo_with(view=head.view, old=old, left=left, new_home=new_home)


async def restore_preset(ctx: Context, view: int, old: Json, left: Json | None, new_home: int | None) -> Result:
    head, number, was_home = await Head.of(ctx.camera, str(view)), old["number"], new_home is not None
    ctx.camera.name_subject(f'preset "{old["name"]}"')
    running = [tour for tour in await tours_of(head) if tour["running"]]
    notes = [_LENS]

    async def write(presets: list[Json]) -> None:
        if (now := _namesake(presets, old) or numbered(presets, number)) != left:
            raise changed_since(left, now)
        if was_home and (home := await home_number(head)) != new_home:
            raise changed_since({"home": new_home}, {"home": home})
        if left is None:
            require_room(ctx, len(presets))
        start = axes_of(await head.position())
        async with paused(head, running):
            await store_again(head, old, is_home=was_home)
            if error := await attempt(move_exactly(head, start)):
                notes.append(f"The camera did not return to where it pointed before: {error.message}")

    def is_back(presets: list[Json]) -> bool:
        now = numbered(presets, number)
        return now is not None and now["name"] == old["name"] and is_near(now, axes_of(old))

    does = [f"Put {'the home' if was_home else 'a'} preset back: the camera turns there, stores it and turns back."]
    does += [f'The guard tour "{tour["name"]}" is stopped meanwhile and started again.' for tour in running]
    with previewing(steps=[Step(" ".join([*does, _LENS]), "", left, old)]):
        result = await change(lambda: list_presets(head, number), write, is_back)
    if was_home and await attempt(home_number(head)) != number:
        return result | {"camera": view, "verified": None, "note": "The preset is back, but is not shown as home."}
    return result | {"camera": view, "note": " ".join(notes)}


def _namesake(presets: list[Json], old: Json) -> Json | None:
    return next((each for each in presets if each["name"] == old["name"] and each["number"] != old["number"]), None)
