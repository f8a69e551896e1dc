"""Draws zones, lines and masks on a snapshot, so that an agent and a person can see where they lie."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import tzinfo
from typing import Literal

from edgemcp.camera.video.coordinates import Point
from edgemcp.camera.video.frames import read_compressed_to_fit, small_resolution, too_large
from edgemcp.common.json import Json
from edgemcp.media.child import Children
from edgemcp.media.picture import Picture
from edgemcp.vapix.client import Camera
from edgemcp.vapix.dialects.image import Jpeg, whole_jpeg

_SECONDS = 20
_LONGEST_SIDE = 1280
_MOST_BYTES = 150_000
_SOURCE_BYTES = 4_000_000


@dataclass(frozen=True)
class Shape:
    points: Sequence[Point | tuple[float, float]]
    """Fractions from the top left of the snapshot. A pair of x and y may lie outside it."""
    kind: Literal["area", "line", "exclusion", "mask"]
    label: str = ""
    arrow: Literal["left_to_right", "right_to_left", "both"] | None = None
    """The way across a line. Left and right are as seen in the picture from its first point, facing the next."""

    def as_json(self) -> Json:
        points = [[each.x, each.y] if isinstance(each, Point) else list(each) for each in self.points]
        return {"points": points, "kind": self.kind, "label": self.label, "arrow": self.arrow}


async def snapshot_with(
    children: Children, camera: Camera, view: int, shapes: Sequence[Shape], zone: tzinfo | None
) -> Picture:
    """Takes a snapshot of the view and draws the shapes on it. `zone` is the camera's time zone, if known."""
    options = {"camera": view, "resolution": await small_resolution(camera, view, _LONGEST_SIDE)}
    if not (found := await read_compressed_to_fit(camera, options, None, _SOURCE_BYTES)):
        raise too_large("The camera lists no smaller resolution to draw on.", _SOURCE_BYTES)
    return Picture.live(await drawn_on(children, found[0], shapes), view, zone)


async def drawn_on(
    children: Children,
    jpeg: Jpeg,
    shapes: Sequence[Shape],
    longest_side: int = _LONGEST_SIDE,
    most_bytes: int = _MOST_BYTES,
) -> Jpeg:
    arguments = {"shapes": [each.as_json() for each in shapes], "longest_side": longest_side, "most_bytes": most_bytes}
    async with children.one(_SECONDS) as child:
        (output,) = await child.run("edgemcp.media.jobs.shapes:draw", arguments, jpeg.content)
    return replace(whole_jpeg(output.content), served_at=jpeg.served_at)
