"""Where the camera points, and what it can do."""

from typing import Annotated, Literal

from edgemcp.camera.parts import gather_parts
from edgemcp.camera.video.ptz import Head
from edgemcp.tools import READONLY, Context, Result, View, arg, tool
from edgemcp.tools.ptz import PTZ

TOOLSET = "ptz"


@tool(READONLY, evidence="device", needs=PTZ)
async def ptz_query(
    ctx: Context,
    what: Annotated[Literal["position", "status", "limits"], arg("Only some models have status.")] = "position",
    camera: View = "1",
) -> Result:
    """Where the camera points now, or how far it can go: pan and tilt in degrees, zoom in steps from 1 (widest)."""
    head = await Head.of(ctx.camera, camera)
    answer = head.position() if what == "position" else head.limits() if what == "limits" else head.query(what)
    return {"camera": head.view, what: await answer}


@tool(READONLY, evidence="device", needs=PTZ)
async def ptz_capabilities(ctx: Context, camera: View = "1") -> Result:
    """Which PTZ commands this view area accepts, and its pan, tilt and zoom limits. A fixed camera reports limits
    for its digital PTZ even while that is switched off; get_capabilities tells.
    """
    head = await Head.of(ctx.camera, camera)
    return {"camera": head.view} | await gather_parts(commands=head.commands(), limits=head.limits())
