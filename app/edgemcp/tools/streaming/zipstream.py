"""Zipstream, Axis's bitrate reduction."""

from typing import Any

from edgemcp.camera.parts import or_else
from edgemcp.camera.views import view_number
from edgemcp.tools import READONLY, Code, Context, EdgeError, Needs, OptionalView, Result, tool
from edgemcp.vapix.client import Camera
from edgemcp.vapix.parameters import read_group
from edgemcp.vapix.shapes import records, scalar
from edgemcp.vapix.xml_api import XmlApi, child_texts

_STATUS = XmlApi("/axis-cgi/zipstream/getstatus.cgi", errors={20: Code.NOT_FOUND, 40: Code.NOT_SUPPORTED})
_NEEDS = Needs(api="zipstream", property="ZipStream.ZipStream")


@tool(READONLY, evidence="doc", needs=_NEEDS)
async def zipstream_get_status(ctx: Context, camera: OptionalView = None) -> Result:
    """The Zipstream settings, which save bandwidth and storage, of one view area or all: strength, GOP mode and
    length, FPS mode and profile.
    """
    view = None if camera is None else await view_number(ctx.camera, camera)
    return await or_else(_from_cgi(ctx.camera, view), lambda: _from_parameters(ctx.camera, view))


def _typed(values: dict[str, str]) -> dict[str, Any]:
    """Strength stays text, since it can be `off`."""
    return {name: value if name == "Strength" else scalar(value) for name, value in values.items()}


async def _from_cgi(camera: Camera, view: int | None) -> Result:
    found = await _STATUS.read(camera, {"schemaversion": 1, "camera": view}, expect="GetStatusSuccess")
    return {"channels": records([_typed(child_texts(node)) for node in found.findall("Status")], "Channel", "Strength")}


async def _from_parameters(camera: Camera, view: int | None) -> Result:
    values = await read_group(camera, f"Image.I{(view or 1) - 1}.MPEG")
    if "ZStrength" not in values:
        raise EdgeError(Code.NOT_SUPPORTED, "This camera has no Zipstream.")
    status = {"Channel": view or 1} | _typed({name[1:]: value for name, value in values.items() if name[0] == "Z"})
    return {"channels": [status]} | ({} if view else {"note": "Only view area 1 was read; name another as camera."})
