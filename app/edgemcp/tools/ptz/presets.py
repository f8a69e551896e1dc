"""Named positions."""

from typing import Annotated, Any

from edgemcp.camera.parts import unavailable
from edgemcp.camera.video.ptz import Head, has_arrived, has_moved
from edgemcp.camera.writing.change import change, not_applied, previewing, unverifiable
from edgemcp.catalog.undo import UndoRule
from edgemcp.common.names import pick
from edgemcp.tools import OPERATE, READONLY, Code, Context, EdgeError, Result, View, arg, tool
from edgemcp.tools.ptz import MOVE_BACK, PTZ

TOOLSET = "ptz"


@tool(READONLY, evidence="device", needs=PTZ)
async def ptz_preset_list(ctx: Context, camera: View = "1") -> Result:
    """The saved PTZ preset positions, by number and name."""
    head = await Head.of(ctx.camera, camera)
    return {"camera": head.view, "presets": await _listed(head)}


@tool(OPERATE, evidence="device", needs=PTZ, idempotent=True, moves=True, undo=MOVE_BACK, example={"name": "Gate"})
async def ptz_preset_goto(
    ctx: Context,
    name: Annotated[str | None, arg("The preset's name or a unique part of it (ptz_preset_list).")] = None,
    number: Annotated[int | None, arg("The preset's number, in place of its name.", ge=1)] = None,
    camera: View = "1",
) -> Result:
    """Point the camera at a saved preset position, and wait until it is there."""
    if (name is None) == (number is None):
        raise EdgeError(Code.INVALID_ARGUMENT, "Give either name or number.")
    head = await Head.of(ctx.camera, camera)
    presets = await head.presets()
    if number is None:
        number = _number_of(name or "", presets, whole=False)
    elif number not in presets:
        raise EdgeError(Code.NOT_FOUND, f"There is no preset number {number}.", candidates=await _listed(head))
    before, target = await head.position(), await head.preset_position(number)
    await head.move_from(before, {"gotoserverpresetno": number})
    after = await head.come_to_rest(lambda now: has_arrived(before, now, target) if target else has_moved(before, now))
    preset = {"number": number, "name": presets[number]}
    facts = {"camera": head.view, "preset": preset, "before": before, "after": after}
    if not target:
        return unverifiable("The camera does not say where this preset is; it now stands at `after`.", **facts)
    if not has_arrived(before, after, target):
        raise not_applied(before, after)
    return facts | {"verified": True}


def _remove_if_new(call: Result, _before: Result) -> Result | None:
    """Without its position, nothing would tell whether it has been saved anew since."""
    if _named(call["before"], call["name"]) or "unavailable" in call:
        return None
    return {"name": call["name"], "camera": call["camera"]}


@tool(
    OPERATE,
    evidence="doc",
    needs=PTZ,
    destructive=True,
    idempotent=True,
    undo=UndoRule(_remove_if_new, "ptz_preset_remove", removes=True, shown_in="preset"),
    example={"name": "Side door"},
)
async def ptz_preset_save(
    ctx: Context,
    name: Annotated[str, arg('The name, without " < > ~ or :.', pattern=r'^[^"<>~:\x00-\x1f]+$', max_length=31)],
    camera: View = "1",
) -> Result:
    """Save where the camera points now as a named preset. A preset of that name is overwritten."""
    if name != name.strip():
        raise EdgeError(Code.INVALID_ARGUMENT, "A preset's name cannot start or end with a space.")
    head = await Head.of(ctx.camera, camera, whole=True)
    position = await head.position()

    async def save(presets: list[dict[str, Any]]) -> None:
        if len(presets) >= ctx.settings.max_presets and not _named(presets, name):
            message = (
                f"This view has {len(presets)} presets, and the limit through EdgeMCP is {ctx.settings.max_presets}."
            )
            raise EdgeError(Code.PERMISSION_DENIED, message, "Remove one, or ask the administrator to raise the limit.")
        await head.configure({"setserverpresetname": name})

    result = await change(lambda: _listed(head), save, lambda now: _named(now, name) != [])
    preset = _named(result["after"], name)[0]
    stored = await head.preset_position(preset["number"])
    result |= {"camera": head.view, "preset": preset | (stored or {})}
    if not _named(result["before"], name):
        unseen = EdgeError(Code.NOT_SUPPORTED, "The camera did not say where the preset is.")
        return result if stored else result | {"unavailable": [unavailable("position", unseen)]}
    if stored is None:
        return result | {"verified": None, "note": "It replaced a preset, whose position the camera does not show."}
    if not has_arrived(position, position, stored):
        raise not_applied(position, stored)
    return result


@tool(OPERATE, evidence="doc", needs=PTZ, destructive=True, idempotent=True, example={"name": "Parking"})
async def ptz_preset_remove(
    ctx: Context, name: Annotated[str, arg("The preset's whole name (ptz_preset_list).")], camera: View = "1"
) -> Result:
    """Delete a saved preset position. Guard tours skip a stop whose preset is gone."""
    head = await Head.of(ctx.camera, camera, whole=True)
    presets = await head.presets()
    number = _number_of(name, presets, whole=True)
    listed = {"number": number, "name": presets[number]}
    preset = listed | (await head.preset_position(number) or {})
    with previewing(preset=preset):
        return {"preset": preset} | await change(
            lambda: _listed(head),
            lambda _: head.configure({"removeserverpresetno": number}),
            lambda now: listed not in now,
        )


async def _listed(head: Head) -> list[dict[str, Any]]:
    return [{"number": number, "name": name} for number, name in (await head.presets()).items()]


def _named(presets: list[dict[str, Any]], name: str) -> list[dict[str, Any]]:
    return [preset for preset in presets if preset["name"] == name]


def _number_of(name: str, presets: dict[int, str], *, whole: bool) -> int:
    """A preset may be named "2" without being number 2, and here the name comes first."""
    exact = {number: title for number, title in presets.items() if title == name}
    return next(iter(exact)) if len(exact) == 1 else pick(name, presets, "preset", whole=whole)
