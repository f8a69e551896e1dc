"""Turns a place in a picture into each API's coordinates.

A place is given in fractions from the top left of the whole snapshot as the agent sees it, which is after the view's
rotation and mirroring.
"""

import re
from dataclasses import dataclass
from typing import Annotated

from edgemcp.common.fields import Fields, arg
from edgemcp.errors import Code, EdgeError
from edgemcp.vapix.client import Camera
from edgemcp.vapix.exchange import Arguments
from edgemcp.vapix.parameters.param_cgi import list_parameters, members
from edgemcp.vapix.shapes import flag, misshapen

_ROTATIONS = ("0", "90", "180", "270")
_4CIF = (704, 576)

Pixel = tuple[int, int]


class Point(Fields):
    x: Annotated[float, arg("0 is the picture's left edge, 1 its right.", ge=0, le=1)]
    y: Annotated[float, arg("0 is the picture's top edge, 1 its bottom.", ge=0, le=1)]


@dataclass(frozen=True)
class ViewGeometry:
    """How a view's snapshot is made from the sensor's picture: first rotated, then mirrored left to right."""

    rotation: int = 0
    """Degrees clockwise: 0, 90, 180 or 270."""
    mirrored: bool = False
    size: tuple[int, int] | None = None
    """Width and height in pixels, as the agent sees it. None where the camera gives only a name, such as 4CIF."""

    def to_unrotated(self, point: Point) -> Point:
        """Returns where a place in the snapshot lies in the view before its rotation and mirroring."""
        x, y = 1 - point.x if self.mirrored else point.x, point.y
        for _ in range(self.rotation // 90):
            x, y = y, 1 - x
        return Point(x=x, y=y)


@dataclass(frozen=True)
class MaskCanvas:
    """Maps between a view's snapshot and mask pixels, which are those of the largest resolution at rotation 0."""

    sensor: int
    geometry: ViewGeometry
    width: int
    height: int

    def to_pixel(self, point: Point) -> Pixel:
        place = self.geometry.to_unrotated(point)
        return min(round(place.x * self.width), self.width - 1), min(round(place.y * self.height), self.height - 1)

    def to_snapshot(self, pixel: Pixel) -> tuple[float, float]:
        """Returns x and y, which lie outside 0 to 1 for a corner outside the picture."""
        x, y = pixel[0] / self.width, pixel[1] / self.height
        for _ in range(self.geometry.rotation // 90):
            x, y = 1 - y, x
        return 1 - x if self.geometry.mirrored else x, y


async def read_geometry(camera: Camera, view: int) -> ViewGeometry:
    """Reads the geometry of the view with this `camera` number. A view that lacks a setting cannot be set that way."""
    group = f"Image.I{view - 1}.Appearance"
    values = members((await list_parameters(camera, group)).values, group)
    if not values:
        raise EdgeError(Code.NOT_FOUND, f"There is no view area {view}.", "get_view_areas lists them.")
    if (rotation := values.get("Rotation", "0")) not in _ROTATIONS:
        raise misshapen(f"expected one of {', '.join(_ROTATIONS)} for {group}.Rotation")
    size = None
    if found := re.fullmatch(r"([1-9]\d{0,5})x([1-9]\d{0,5})", values.get("Resolution", "")):
        width, height = int(found[1]), int(found[2])
        # A view on its side is upright, whichever way round the camera lists its resolution.
        size = (min(width, height), max(width, height)) if rotation in ("90", "270") else (width, height)
    return ViewGeometry(int(rotation), flag(values.get("MirrorEnabled", "no"), "MirrorEnabled"), size)


def to_ptz_command(geometry: ViewGeometry, centre: Point, zoom_percent: int | None = None) -> Arguments:
    """Returns ptz.cgi's arguments to centre on a place. A `zoom_percent` of 200 also halves the field of view.

    ptz.cgi takes pixels of the picture as a client shows it, and itself allows for the view's rotation. The size is
    sent along and only sets the scale, so any will do where the real one is not known.
    """
    width, height = geometry.size or _4CIF
    pixel = f"{min(round(centre.x * width), width - 1)},{min(round(centre.y * height), height - 1)}"
    command = {"center": pixel} if zoom_percent is None else {"areazoom": f"{pixel},{zoom_percent}"}
    return {**command, "imagewidth": width, "imageheight": height}


def to_analytics(point: Point) -> list[float]:
    """Returns a vertex for Object Analytics: -1 to 1 from the centre, with y up.

    Axis does not document how rotation and mirroring affect vertices. They are taken to follow the snapshot.
    """
    return [round(2 * point.x - 1, 6), round(1 - 2 * point.y, 6)]


def from_analytics(x: float, y: float) -> tuple[float, float]:
    """Returns a vertex of Object Analytics as fractions of the snapshot. They may lie outside it."""
    return round((x + 1) / 2, 6), round((1 - y) / 2, 6)


def analytics_caveat(geometry: ViewGeometry, app_rotation: int) -> str | None:
    """Says why a zone of Object Analytics may not lie where it is drawn. None for an upright view."""
    reasons = [f"the view is rotated by {geometry.rotation} degrees"] if geometry.rotation else []
    reasons += ["the view is mirrored"] if geometry.mirrored else []
    if app_rotation != geometry.rotation:
        reasons.append(f"Object Analytics has a rotation of {app_rotation} degrees")
    if not reasons:
        return None
    return (
        f"The place of the zone is uncertain: {' and '.join(reasons)}, and Axis does not document how that affects "
        "zones. The picture shows what was meant. Check it in the app's own page, or have someone walk through it."
    )
