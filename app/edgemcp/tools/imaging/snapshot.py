"""A still picture of a size that clients accept."""

from typing import Annotated, Literal

from edgemcp.camera.video.frames import HARDER_COMPRESSION, IMAGE_PATH, MAX_BYTES, small_resolution
from edgemcp.camera.video.views import list_views, view_number
from edgemcp.common.json import without_none
from edgemcp.media.picture import Picture
from edgemcp.tools import READONLY, VIDEO, Code, Context, EdgeError, Result, View, arg, tool
from edgemcp.vapix.dialects.image import read_jpeg

TOOLSET = "imaging"

_LONGEST_SIDE = 1280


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
    query = without_none(
        camera=view, rotation=rotation, compression=None if compression is None else round(compression)
    )
    query["resolution"] = resolution.lower() if resolution else await small_resolution(ctx.camera, view, _LONGEST_SIDE)
    picture = await read_jpeg(ctx.camera, IMAGE_PATH, query)
    for harder in HARDER_COMPRESSION if compression is None else ():
        if len(picture.content) > MAX_BYTES:
            query["compression"] = harder
            picture = await read_jpeg(ctx.camera, IMAGE_PATH, query)
    size = len(picture.content)
    if size > MAX_BYTES and resolution is None and compression is None:
        hint = "Ask for a smaller resolution; get_capabilities lists them."
        raise EdgeError(Code.CAMERA_ERROR, f"The camera's picture is {size} bytes even when compressed hard.", hint)
    facts = without_none(
        camera=view, width=picture.width, height=picture.height, bytes=size, compression=query.get("compression")
    )
    return {"image": Picture.live(picture, view, ctx.known_zone), **facts}


@tool(READONLY, evidence="device", needs=VIDEO)
async def get_view_areas(ctx: Context) -> Result:
    """The camera's view areas (video channels): the number and name that other tools take as `camera`, whether each
    is enabled, and its image sensor (source).
    """
    return {"view_areas": await list_views(ctx.camera)}
