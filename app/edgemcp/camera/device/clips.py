"""The audio clips stored on the camera."""

import re

from edgemcp.common.json import Json
from edgemcp.vapix.client import Camera
from edgemcp.vapix.parameters.param_cgi import members, read_group
from edgemcp.vapix.shapes import records


async def read_clips(camera: Camera) -> dict[int, Json]:
    return clips_in(await read_group(camera, "MediaClip"))


def clips_in(values: dict[str, str]) -> dict[int, Json]:
    numbers = sorted({int(match[1]) for name in values if (match := re.match(r"M(\d+)\.", name))})
    clips = records([{"clip": number, **members(values, f"M{number}")} for number in numbers], "Name")
    return dict(zip(numbers, clips, strict=True))
