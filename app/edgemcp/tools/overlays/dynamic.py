"""The camera's own text and image overlays."""

from typing import Annotated

from edgemcp.tools import READONLY, Code, Context, Needs, Result, arg, tool
from edgemcp.vapix.json_api import JsonApi, given

_OVERLAYS = JsonApi(
    "/axis-cgi/dynamicoverlay/dynamicoverlay.cgi",
    errors={100: Code.NOT_SUPPORTED, 203: Code.NOT_SUPPORTED, 301: Code.NOT_FOUND, 302: Code.NOT_FOUND},
)
_NEEDS = Needs(api="dynamicoverlay", property="DynamicOverlay.DynamicOverlay")


@tool(READONLY, evidence="device", needs=_NEEDS)
async def overlay_list(
    ctx: Context, camera: Annotated[int | None, arg("Only this view area, from 1.", ge=1)] = None
) -> Result:
    """The text and image overlays drawn on the video, each with its identity, and the image files available. Text
    comes back with its % and # codes unexpanded.
    """
    return await _OVERLAYS.read(ctx.camera, "list", given(camera=camera), expect="textOverlays")


@tool(READONLY, evidence="device", needs=_NEEDS)
async def overlay_get_capabilities(
    ctx: Context,
    camera: Annotated[int | None, arg("Has no effect: the limits are the same for every view area.", ge=1)] = None,  # noqa: ARG001
) -> Result:
    """The limits on overlays: font sizes, text length, image size, and the slots per view area, used ones included."""
    return await _OVERLAYS.read(ctx.camera, "getOverlayCapabilities", {}, expect="maxTextLength")
