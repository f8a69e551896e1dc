"""Stream profiles: named sets of stream options."""

from typing import Annotated

from edgemcp.names import pick
from edgemcp.tools import READONLY, Code, Context, Needs, Result, arg, tool
from edgemcp.vapix.json_api import JsonApi
from edgemcp.vapix.shapes import records

_PROFILES = JsonApi(
    "/axis-cgi/streamprofile.cgi", errors={2000: Code.NOT_SUPPORTED, 2004: Code.INVALID_ARGUMENT, 2006: Code.NOT_FOUND}
)
_NEEDS = Needs(api="stream-profiles")


@tool(READONLY, evidence="device", needs=_NEEDS)
async def streamprofile_list(
    ctx: Context, names: Annotated[list[str] | None, arg("Only these profiles. Omit for all.")] = None
) -> Result:
    """The stream profiles: named presets of resolution, frame rate and codec that viewers and recorders ask for."""
    data = await _PROFILES.read(ctx.camera, "list", {"streamProfileName": []}, expect="streamProfile")
    profiles = {profile["name"]: profile for profile in records(data["streamProfile"], "name")}
    chosen = [pick(name, {key: key for key in profiles}, "stream profile") for name in names or ()] or profiles
    return data | {"streamProfile": [profiles[name] for name in chosen]}
