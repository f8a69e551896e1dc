"""The camera's own text and image overlays."""

from pathlib import PurePosixPath
from typing import Annotated

from edgemcp.camera.video.views import find_view, name_view, view_number
from edgemcp.camera.writing.change import change, changed_since, previewing
from edgemcp.camera.writing.plan import Step
from edgemcp.catalog.undo import removal
from edgemcp.common.json import Json, without_none
from edgemcp.common.names import pick
from edgemcp.tools import OPERATE, READONLY, Code, Context, EdgeError, Needs, OptionalView, Result, arg, tool
from edgemcp.tools.overlays.fields import (
    Identity,
    ImageChange,
    NewImage,
    NewText,
    TextChange,
    can_be_sent,
    from_camera,
    overlay_subject,
    shows,
    to_camera,
)
from edgemcp.vapix.client import Camera
from edgemcp.vapix.dialects.json_api import JsonApi
from edgemcp.vapix.shapes import records, texts

TOOLSET = "overlays"

_OVERLAYS = JsonApi(
    "/axis-cgi/dynamicoverlay/dynamicoverlay.cgi",
    errors={100: Code.NOT_SUPPORTED, 203: Code.NOT_SUPPORTED, 301: Code.NOT_FOUND, 302: Code.NOT_FOUND}
    | dict.fromkeys((103, *range(303, 322)), Code.INVALID_ARGUMENT),
)
_NEEDS = Needs(api="dynamicoverlay", property="DynamicOverlay.DynamicOverlay")


@tool(READONLY, evidence="device", needs=_NEEDS)
async def overlay_list(
    ctx: Context, camera: Annotated[str | None, arg("Only this view area: its number, from 1, or its name.")] = None
) -> Result:
    """The text and image overlays drawn on the video, each with its identity, and the image files available. Text
    comes back with its % and # codes unexpanded; %% and ## show as one.
    """
    view = None if camera is None else await view_number(ctx.camera, camera)
    return await _OVERLAYS.read(ctx.camera, "list", without_none(camera=view), expect="textOverlays")


@tool(READONLY, evidence="device", needs=_NEEDS)
async def overlay_get_capabilities(
    ctx: Context,
    camera: Annotated[str | None, arg("Has no effect: the limits are the same for every view area.")] = None,  # noqa: ARG001
) -> Result:
    """The limits on overlays: font sizes, text length, image size, and the slots per view area, used ones included."""
    return await _OVERLAYS.read(ctx.camera, "getOverlayCapabilities", {}, expect="maxTextLength")


@tool(
    OPERATE,
    evidence="device",
    needs=_NEEDS,
    undo=removal("overlay_remove", "identity"),
    example={"params": {"text": "Gate 1", "position": "bottomRight"}},
)
async def overlay_add_text(
    ctx: Context, params: Annotated[NewText, arg("The new overlay.")], camera: OptionalView = None
) -> Result:
    """Put text on the video: a label, a message, or with expandCodes a date and time stamp. It shows in streams and
    recordings. Each call adds another; overlay_set_text changes one.
    """
    view = await _view(ctx.camera, params, camera)
    return {"camera": view} | await _add(ctx.camera, "addText", view, to_camera(params.given()))


@tool(
    OPERATE,
    evidence="doc",
    needs=_NEEDS,
    undo=removal("overlay_remove", "identity"),
    example={"params": {"overlayPath": "logo", "position": "bottomRight"}},
)
async def overlay_add_image(
    ctx: Context, params: Annotated[NewImage, arg("The new overlay.")], camera: OptionalView = None
) -> Result:
    """Put a logo or other image on the video. The file must be on the camera already."""
    view, members = await _view(ctx.camera, params, camera), await _with_file(ctx.camera, to_camera(params.given()))
    return {"camera": view} | await _add(ctx.camera, "addImage", view, members)


@tool(OPERATE, evidence="doc", needs=_NEEDS, idempotent=True, example={"params": {"identity": 1, "text": "Gate 1"}})
async def overlay_set_text(ctx: Context, params: Annotated[TextChange, arg("What is left out stays.")]) -> Result:
    """Change a text overlay's words, position, size or colours."""
    if params.expandCodes and params.text is None:
        raise EdgeError(Code.INVALID_ARGUMENT, "expandCodes goes with text; give that too.")
    return await _set(ctx.camera, "setText", params.identity, to_camera(params.given()))


@tool(OPERATE, evidence="doc", needs=_NEEDS, idempotent=True, example={"params": {"identity": 2, "position": "top"}})
async def overlay_set_image(ctx: Context, params: Annotated[ImageChange, arg("What is left out stays.")]) -> Result:
    """Move an image overlay, or change its file."""
    return await _set(ctx.camera, "setImage", params.identity, await _with_file(ctx.camera, to_camera(params.given())))


async def _restore(ctx: Context, identity: int, settings: Json, copies: int) -> Result:
    """`copies` is how many overlays just like it the removal left."""
    if (now := await _copies(ctx.camera, settings)) != copies:
        raise changed_since({"overlaysLikeIt": copies}, {"overlaysLikeIt": now})
    method = "addText" if "text" in settings else "addImage"
    limits = "It may get a new identity, and may lie above or below other overlays than before."
    with previewing(steps=[Step(f"Put an overlay back. {limits}", "", after=settings)]):
        result = await _add(ctx.camera, method, settings["camera"], await _with_file(ctx.camera, to_camera(settings)))
    if result["identity"] != identity:
        result["note"] = (
            f"It was overlay {identity} and is {result['identity']}. Whatever uses the old identity must be updated."
        )
    return result


@tool(OPERATE, evidence="device", needs=_NEEDS, destructive=True, restore=_restore, example={"identity": 1})
async def overlay_remove(ctx: Context, identity: Identity) -> Result:
    """Remove a text or image overlay from the video."""

    async def write(before: Json | None) -> None:
        if before is None:
            raise _unknown(identity)
        await _name(ctx.camera, before)
        with previewing(removes=before):
            await _OVERLAYS.write(ctx.camera, "remove", {"identity": identity})

    overlays = await _overlays(ctx.camera)
    result = await change(lambda: _overlay(ctx.camera, identity), write, lambda now: now is None)
    if can_be_sent(removed := result["before"]):
        copies = sum(key != identity and overlay == removed for key, overlay in overlays.items())
        ctx.undo_with(identity=identity, settings=removed, copies=copies)
    return {"identity": identity} | result


async def _overlays(camera: Camera) -> dict[int, Json]:
    data = await _OVERLAYS.read(camera, "list", {}, expect="textOverlays")
    written = records(data["textOverlays"], "identity", "text")
    images = records(data.get("imageOverlays"), "identity", "overlayPath")
    return {overlay["identity"]: from_camera(overlay) for overlay in written + images}


async def _overlay(camera: Camera, identity: int) -> Json | None:
    return (await _overlays(camera)).get(identity)


async def _copies(camera: Camera, settings: Json) -> int:
    return list((await _overlays(camera)).values()).count(settings)


async def _name(camera: Camera, settings: Json) -> None:
    camera.name_subject(overlay_subject(settings))
    if "camera" in settings:
        await name_view(camera, settings["camera"])


def _unknown(identity: int, kind: str = "overlay") -> EdgeError:
    return EdgeError(Code.NOT_FOUND, f"There is no {kind} {identity}.", "overlay_list shows each one's identity.")


async def _with_file(camera: Camera, members: Json) -> Json:
    if "overlayPath" not in members:
        return members
    paths = (await _OVERLAYS.read(camera, "list", {}, expect="imageFiles"))["imageFiles"]
    names = {path: PurePosixPath(path).name for path in texts(paths, "imageFiles")}
    return members | {"overlayPath": pick(members["overlayPath"], names, "image file")}


def _check_reference(settings: Json, members: Json) -> None:
    if members.keys() & {"ptPosition", "zoomInterval"} and (settings | members).get("reference") != "scene":
        raise EdgeError(Code.INVALID_ARGUMENT, "ptPosition and zoomInterval go only with the reference scene.")


async def _view(camera: Camera, params: NewText | NewImage, wanted: str | None) -> int:
    number, _ = await find_view(camera, params.camera if wanted is None else wanted)
    if (
        wanted is not None
        and "camera" in params.model_fields_set
        and (await find_view(camera, params.camera))[0] != number
    ):
        raise EdgeError(Code.INVALID_ARGUMENT, "camera and params.camera are different view areas.", "Give one.")
    return number


async def _add(camera: Camera, method: str, view: int, members: Json) -> Result:
    _check_reference({}, members)
    camera.name_subject(overlay_subject(from_camera(members)))
    await name_view(camera, view)
    members = {"camera": view} | members
    created: Json = {}

    async def read() -> Json | None:
        return await _overlay(camera, created["identity"]) if created else None

    async def write(_: Json | None) -> None:
        reply = await _OVERLAYS.call(camera, method, {"params": members}, write=True)
        data = reply.json.get("data")
        if not isinstance(data, dict) or not isinstance(data.get("identity"), int):
            raise reply.unrecognised("data.identity")
        created["identity"] = data["identity"]

    with previewing(would_be=from_camera(members)):
        result = await change(read, write, lambda now: shows(now, members))
    return created | result


async def _set(camera: Camera, method: str, identity: int, members: Json) -> Result:
    if not members:
        raise EdgeError(Code.INVALID_ARGUMENT, "Name at least one setting to change.")
    kind, mark = ("text overlay", "text") if method == "setText" else ("image overlay", "overlayPath")
    seen: list[Json] = []

    async def read() -> Json:
        settings = await _overlay(camera, identity)
        if settings is None or mark not in settings:
            raise _unknown(identity, kind)
        seen.append(settings)
        return {name: value for name, value in settings.items() if name != "camera"}

    async def write(before: Json) -> None:
        _check_reference(before, members)
        await _name(camera, seen[0])
        after = from_camera({mark: before[mark], "reference": before.get("reference")} | members)
        shown = {*members, "expandCodes"} if "text" in members else members
        with previewing(would_be={name: value for name, value in after.items() if name in shown}):
            await _OVERLAYS.write(camera, method, {"identity": identity} | members)

    return {"identity": identity} | await change(read, write, lambda now: shows(now, members))
