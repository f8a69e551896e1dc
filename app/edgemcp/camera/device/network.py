"""The network configuration."""

from edgemcp.common.json import Json
from edgemcp.vapix.client import Camera
from edgemcp.vapix.dialects.json_api import NETWORK_ERRORS, JsonApi

_NETWORK = JsonApi("/axis-cgi/network_settings.cgi", errors=NETWORK_ERRORS)


async def read_network(camera: Camera) -> Json:
    return await _NETWORK.read(camera, "getNetworkInfo", expect="devices")
