"""The connection to an MQTT broker."""

from edgemcp.tools import READONLY, Context, Needs, Result, tool
from edgemcp.vapix.json_api import COMMON_ERRORS, JsonApi

_CLIENT = JsonApi("/axis-cgi/mqtt/client.cgi", errors=COMMON_ERRORS)
_NEEDS = Needs(api="mqtt-client")


@tool(READONLY, evidence="device", needs=_NEEDS)
async def mqtt_get_client_status(ctx: Context) -> Result:
    """Whether the camera's MQTT client is active and whether it is connected to its broker, which are two things,
    with its configuration.
    """
    return await _CLIENT.read(ctx.camera, "getClientStatus", expect="status")
