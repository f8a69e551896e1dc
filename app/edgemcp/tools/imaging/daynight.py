"""When the camera switches between day and night mode."""

from edgemcp.tools import READONLY, Channel, Context, Needs, Result, tool
from edgemcp.vapix.client import Camera
from edgemcp.vapix.json_api import COMMON_ERRORS, JsonApi
from edgemcp.vapix.shapes import misshapen, records

_DAYNIGHT = JsonApi("/axis-cgi/daynight.cgi", "1.2", COMMON_ERRORS)
_NEEDS = Needs(api="daynight", property="ImageSource.DayNight")


@tool(READONLY, evidence="device", needs=_NEEDS)
async def daynight_get_configuration(ctx: Context, channel: Channel = 0) -> Result:
    """When the camera switches between day and night mode: shift levels (0 to 100; higher switches in darker light)
    and dwell times in seconds. Whether a mode is forced is IrCutFilter in get_image_settings.
    """
    return await _of_channel(ctx.camera, "getConfiguration", channel)


async def _of_channel(camera: Camera, method: str, channel: int) -> Result:
    for entry in records(await _DAYNIGHT.read_list(camera, method, {"channel": channel}), "channel"):
        if entry["channel"] == channel:
            return entry
    raise misshapen(f"it says nothing of channel {channel}")
