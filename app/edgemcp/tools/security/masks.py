"""Privacy masks, which EdgeMCP reads and never changes."""

import re

from edgemcp.camera.parts import attempt, or_else
from edgemcp.tools import READONLY, VIDEO, Channel, Code, Context, EdgeError, Paged, Result, tool
from edgemcp.vapix.client import Camera
from edgemcp.vapix.dialects.text_api import TextApi
from edgemcp.vapix.parameters.param_cgi import list_parameters, read_parameters
from edgemcp.vapix.shapes import flag, records, scalar

TOOLSET = "security"

_MASKS = TextApi("/axis-cgi/privacymask.cgi")
_QUERIES = "Properties.PrivacyMask.Query"
_MEMBER = re.compile(r"Image\.I(\d+)\.Overlay\.MaskWindows\.M(\d+)\.(.+)")


@tool(READONLY, evidence="doc", needs=VIDEO, paged=Paged("masks"))
async def privacy_mask_list(ctx: Context, imagesource: Channel = 0) -> Result:
    """The privacy masks that hide parts of the picture, and whether each is enabled. position is in pixels of the
    largest resolution, unrotated, and empty if the mask is out of view. A mask is not drawn below its zoomlowlimit.
    On a camera with several sensors, ask for each.
    """
    return await or_else(_from_cgi(ctx.camera, imagesource), lambda: _from_parameters(ctx.camera))


async def _from_cgi(camera: Camera, imagesource: int) -> Result:
    """A camera whose CGI is older than listpxjson answers with a general error, so its properties are asked why."""
    masks = await attempt(_list_in_pixels(camera, imagesource))
    if not isinstance(masks, EdgeError):
        return masks
    if masks.code in (Code.CAMERA_ERROR, Code.BAD_REPLY):
        queries = (await list_parameters(camera, _QUERIES)).values.get(_QUERIES, "")
        if "listpxjson" not in queries.split(","):
            raise EdgeError(Code.NOT_SUPPORTED, "The camera's privacymask.cgi has no query listpxjson.")
    raise masks


async def _list_in_pixels(camera: Camera, imagesource: int) -> Result:
    reply = await _MASKS.call(camera, {"query": "listpxjson", "imagesource": imagesource or None})
    if not isinstance(reply.json, dict) or "listpx" not in reply.json:
        raise reply.unrecognised("JSON with listpx")
    masks = records(reply.json["listpx"], "name")
    shown = [{key: value for key, value in mask.items() if key != "all_position"} for mask in masks]
    return {"imagesource": imagesource, "masks": shown}


async def _from_parameters(camera: Camera) -> Result:
    """Products without the CGI or its listpxjson keep their masks only here."""
    masks: dict[tuple[int, int], Result] = {}
    for name, value in (await read_parameters(camera, "Image.*.Overlay.MaskWindows")).items():
        if found := _MEMBER.fullmatch(name):
            view, number, member = int(found[1]), int(found[2]), found[3]
            mask = masks.setdefault((view, number), {"id": number, "camera": view + 1})
            if member == "Enabled":
                mask["enabled"] = flag(value, name)
            else:
                mask |= {"name": value} if member == "Name" else {member: scalar(value)}
    return {"sensor": None, "masks": list(masks.values()), "note": "These are the masks of every view area and sensor."}
