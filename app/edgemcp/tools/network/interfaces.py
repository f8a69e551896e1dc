"""The network configuration."""

from edgemcp.tools import READONLY, Context, Needs, Result, tool
from edgemcp.vapix.dialects.json_api import NETWORK_ERRORS, JsonApi

TOOLSET = "network"

_NETWORK = JsonApi("/axis-cgi/network_settings.cgi", errors=NETWORK_ERRORS)


@tool(READONLY, evidence="device", needs=Needs(api="network-settings"))
async def network_get_info(ctx: Context) -> Result:
    """The network configuration: IP and MAC addresses, DHCP, gateway, DNS, host name, link and 802.1X. Members named
    static... are stored settings, which need not be in use.
    """
    return await _NETWORK.read(ctx.camera, "getNetworkInfo", expect="devices")
