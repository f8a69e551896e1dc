"""Signed video, which is a parameter of each view area."""

from edgemcp.tools import READONLY, Context, Needs, Result, ViewIndex, tool
from edgemcp.vapix.parameters import read_group
from edgemcp.vapix.shapes import flag

_NEEDS = Needs(api="signed-video")


@tool(READONLY, evidence="device", needs=_NEEDS)
async def signedvideo_get(ctx: Context, channel: ViewIndex = 0) -> Result:
    """Whether the video is cryptographically signed, so that tampering with exported footage can be detected."""
    values = await read_group(ctx.camera, f"Image.I{channel}.MPEG.SignedVideo")
    return {"channel": channel, "enabled": flag(values.get("Enabled"), "SignedVideo.Enabled")}
