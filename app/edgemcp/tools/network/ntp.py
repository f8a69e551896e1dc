"""Time synchronisation."""

from edgemcp.tools import READONLY, Context, Needs, Result, tool
from edgemcp.vapix.json_api import NETWORK_ERRORS, JsonApi

_NTP = JsonApi("/axis-cgi/ntp.cgi", errors=NETWORK_ERRORS)
_NEEDS = Needs(api="ntp")


@tool(READONLY, evidence="device", needs=_NEEDS)
async def ntp_get_info(ctx: Context) -> Result:
    """The NTP time servers, and whether the clock has synchronised since start-up (synced). timeOffset is in
    milliseconds and counts only when synced; timeToNextSync is in seconds.
    """
    return await _NTP.read(ctx.camera, "getNTPInfo", expect="client")
