"""What a camera says that it can do. This is advice: no call is refused because of it."""

from edgemcp.common.json import Json
from edgemcp.errors import Code
from edgemcp.vapix.client import Camera
from edgemcp.vapix.dialects.json_api import JsonApi
from edgemcp.vapix.shapes import records

_DISCOVERY = JsonApi("/axis-cgi/apidiscovery.cgi", errors={2003: Code.NOT_SUPPORTED, 2004: Code.NOT_SUPPORTED})


async def read_api_list(camera: Camera) -> list[Json]:
    data = await _DISCOVERY.read(camera, "getApiList", expect="apiList")
    return sorted(records(data["apiList"], "id", "version"), key=lambda api: (str(api["id"]), str(api["version"])))
