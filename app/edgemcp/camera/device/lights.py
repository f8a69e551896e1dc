"""The camera's built-in IR and white lights."""

from dataclasses import replace
from typing import Any

from edgemcp.common.json import Json
from edgemcp.errors import Code
from edgemcp.vapix.client import Camera
from edgemcp.vapix.dialects.json_api import JsonApi
from edgemcp.vapix.shapes import records

LIGHTS = JsonApi(
    "/axis-cgi/lightcontrol.cgi",
    errors=dict.fromkeys((1001, 2003, 2004, 3000, 7000), Code.NOT_SUPPORTED)
    | dict.fromkeys((1000, 1003), Code.INVALID_ARGUMENT)
    | {1002: Code.NOT_FOUND, 1009: Code.NOT_CONFIGURED, 2001: Code.PERMISSION_DENIED},
)
# In a listing 1005 means that there is no lamp; for a lamp that was listed it is a hardware failure.
_LISTING = replace(LIGHTS, errors={**LIGHTS.errors, 1005: Code.NOT_SUPPORTED})


async def read_lights(camera: Camera) -> dict[str, Json]:
    data = await _LISTING.read(camera, "getLightInformation", {}, expect="items")
    return {light["lightID"]: light for light in records(data["items"], "lightID")}


async def read_light(camera: Camera, method: str, key: str, member: str) -> Any:
    return (await LIGHTS.read(camera, method, {"lightID": key}, expect=member))[member]
