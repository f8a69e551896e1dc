"""Bonjour (mDNS-SD)."""

from edgemcp.tools import READONLY, Context, Needs, Result, tool
from edgemcp.vapix.json_api import NETWORK_ERRORS, JsonApi

_MDNS = JsonApi("/axis-cgi/mdnssd.cgi", errors=NETWORK_ERRORS)
_NEEDS = Needs(api="mdnssd")


@tool(READONLY, evidence="device", needs=_NEEDS)
async def mdnssd_get_info(ctx: Context) -> Result:
    """Whether the camera announces itself on the network by Bonjour (mDNS), and under which friendly name."""
    return await _MDNS.read(ctx.camera, "getMdnssdInfo", expect="enabled")
