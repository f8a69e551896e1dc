"""View areas. VAPIX counts them from 1 as `camera`, and from 0 as `Image.I#`."""

import re
from typing import Any

from edgemcp.common.names import pick
from edgemcp.errors import Code, EdgeError
from edgemcp.vapix.client import Camera
from edgemcp.vapix.parameters.param_cgi import list_parameters, members
from edgemcp.vapix.shapes import flag, scalar


async def list_views(camera: Camera) -> list[dict[str, Any]]:
    listing = await list_parameters(camera, "Image.*.Name", "Image.*.Enabled", "Image.*.Source")
    indexes = sorted(int(found[1]) for name in listing.values if (found := re.fullmatch(r"Image\.I(\d+)\.Name", name)))
    if not indexes:
        raise EdgeError(Code.NOT_SUPPORTED, "This device has no video channels.")
    views = []
    for index in indexes:
        values = members(listing.values, f"Image.I{index}")
        view: dict[str, Any] = {"camera": index + 1, "name": values["Name"]}
        if "Enabled" in values:
            view["enabled"] = flag(values["Enabled"], "Enabled")
        if "Source" in values:
            view["source"] = scalar(values["Source"])
        views.append(view)
    return views


async def view_number(camera: Camera, view: str, *, whole: bool = False) -> int:
    """The `camera` number of a view given by number or name."""
    if not re.fullmatch(r"\s*-?\d+\s*", view, re.ASCII):
        names = {found["camera"]: found["name"] for found in await list_views(camera)}
        return int(pick(view, names, "view area", whole=whole))
    if not 1 <= int(view[:20]) <= 1000:
        raise EdgeError(Code.INVALID_ARGUMENT, f"camera is {view}, but view areas are numbered from 1.")
    return int(view)
