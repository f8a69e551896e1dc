"""A still picture of a size that clients accept."""

import re
from typing import Annotated, Literal

from edgemcp.camera.parts import attempt
from edgemcp.camera.views import list_views, view_number
from edgemcp.tools import READONLY, VIDEO, Code, Context, EdgeError, Result, View, arg, tool
from edgemcp.vapix.client import Camera
from edgemcp.vapix.image import read_jpeg
from edgemcp.vapix.json_api import given
from edgemcp.vapix.parameters import list_parameters

MAX_BYTES = 700_000
_LONGEST_SIDE = 1280
_HARDER_COMPRESSION = (50, 70, 90)


@tool(READONLY, evidence="doc", needs=VIDEO, private=True)
async def take_snapshot(
    ctx: Context,
    resolution: Annotated[
        str | None, arg("WIDTHxHEIGHT, from get_capabilities. Default: about 1280 wide.", pattern=r"^\d+[xX]\d+$")
    ] = None,
    camera: View = "1",
    compression: Annotated[float | None, arg("Higher is smaller and coarser.", ge=0, le=100)] = None,
    rotation: Annotated[Literal[0, 90, 180, 270] | None, arg("Degrees; many models take only their own.")] = None,
) -> Result:
    """Look through the camera: a JPEG picture of the live view, as it is now."""
    view = await view_number(ctx.camera, camera)
    query = given(camera=view, rotation=rotation, compression=None if compression is None else round(compression))
    query["resolution"] = resolution.lower() if resolution else await _default_resolution(ctx.camera, view)
    picture = await read_jpeg(ctx.camera, "/axis-cgi/jpg/image.cgi", query)
    for harder in _HARDER_COMPRESSION if compression is None else ():
        if len(picture.content) > MAX_BYTES:
            query["compression"] = harder
            picture = await read_jpeg(ctx.camera, "/axis-cgi/jpg/image.cgi", query)
    size = len(picture.content)
    if size > MAX_BYTES and resolution is None and compression is None:
        hint = "Ask for a smaller resolution; get_capabilities lists them."
        raise EdgeError(Code.CAMERA_ERROR, f"The camera's picture is {size} bytes even when compressed hard.", hint)
    facts = given(
        camera=view, width=picture.width, height=picture.height, bytes=size, compression=query.get("compression")
    )
    return {"image": picture, **facts}


@tool(READONLY, evidence="device", needs=VIDEO)
async def get_view_areas(ctx: Context) -> Result:
    """The camera's view areas (video channels): the number and name that other tools take as `camera`, whether each
    is enabled, and its image sensor (source).
    """
    return {"view_areas": await list_views(ctx.camera)}


async def _default_resolution(camera: Camera, view: int) -> str | None:
    """The largest small one of the view's own shape, since any other is cropped. None leaves it to the camera."""
    names = (f"Properties.Image.I{view - 1}.Resolution", "Properties.Image.Resolution")
    current = f"Image.I{view - 1}.Appearance.Resolution"
    listing = await attempt(list_parameters(camera, *names, current))
    if isinstance(listing, EdgeError):
        if listing.code in (Code.CAMERA_UNREACHABLE, Code.CAMERA_AUTH):
            raise listing
        return None
    offered = _sizes(listing.values.get(names[0]) or listing.values.get(names[1], ""))
    if not offered:
        return None
    width, height = (_sizes(listing.values.get(current, "")) or offered)[0]
    alike = [size for size in offered if abs(size[0] * height / (size[1] * width) - 1) < 0.02] or offered
    best = max((size for size in alike if max(size) <= _LONGEST_SIDE), default=min(alike))
    return f"{best[0]}x{best[1]}"


def _sizes(text: str) -> list[tuple[int, int]]:
    return [(int(width), int(height)) for width, height in re.findall(r"([1-9]\d{0,5})x([1-9]\d{0,5})", text)]
