"""Rotation and rate control, both of which are parameters."""

from edgemcp.tools import READONLY, VIDEO, Channel, Code, Context, EdgeError, Result, ViewIndex, tool
from edgemcp.vapix.parameters import members, read_group
from edgemcp.vapix.shapes import flag, number, scalar


@tool(READONLY, evidence="device", needs=VIDEO)
async def imagerotation_get(ctx: Context, channel: Channel = 0) -> Result:
    """How far the sensor's picture is rotated, in degrees, and whether the camera rotates it automatically."""
    values = await read_group(ctx.camera, f"ImageSource.I{channel}", missing=Code.NOT_FOUND)
    if "Rotation" not in values:
        hint = "It rotates each view area instead; see Appearance.Rotation in get_image_settings."
        raise EdgeError(Code.NOT_SUPPORTED, "This camera does not rotate at the sensor.", hint)
    automatic = values.get("AutoRotationEnabled")
    result: Result = {"channel": channel, "rotation": number(values["Rotation"], "Rotation")}
    return result | ({} if automatic is None else {"autoRotationEnabled": flag(automatic, "AutoRotationEnabled")})


@tool(READONLY, evidence="device", needs=VIDEO)
async def ratecontrol_get(ctx: Context, view: ViewIndex = 0) -> Result:
    """How the video bitrate is controlled: Mode vbr (variable), mbr (maximum) or abr (average), with rates in kbit/s
    (0 means no limit) and RetentionTime in days. These are settings, not the measured bitrate.
    """
    values = members(await read_group(ctx.camera, f"Image.I{view}", missing=Code.NOT_FOUND), "RateControl")
    if not values:
        raise EdgeError(Code.NOT_SUPPORTED, "This view has no rate control.")
    return {"view": view} | {name: scalar(value) for name, value in values.items()}
