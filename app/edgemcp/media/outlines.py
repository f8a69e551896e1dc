"""A view's Object Analytics zones and privacy masks, as shapes to draw on its snapshot."""

from edgemcp.camera.analytics.zones import Zone, read_zones
from edgemcp.camera.parts import attempt, unavailable
from edgemcp.camera.video.coordinates import read_geometry
from edgemcp.common.json import Json
from edgemcp.errors import EdgeError
from edgemcp.media.drawing import Shape
from edgemcp.media.mask_shapes import read_mask_shapes
from edgemcp.vapix.client import Camera

_SCOPE = "Zones are those of Object Analytics; other detectors' zones, and masks that are out of view, are not drawn."
_TURNED = " The view is rotated or mirrored, so the outlines may not lie where the camera has them."


def zone_shapes(zone: Zone) -> list[Shape]:
    exclusions = [Shape(points, "exclusion") for points in zone.exclusions]
    return [Shape(zone.points, zone.kind, zone.name, zone.arrow), *exclusions]


async def read_outlines(camera: Camera, view: int) -> tuple[list[Shape], Json]:
    """Returns the shapes, and the members of a result that name them and list what could not be read."""
    zones, masks = await attempt(read_zones(camera, view)), await attempt(read_mask_shapes(camera, view))
    geometry = await attempt(read_geometry(camera, view))
    shapes: list[Shape] = []
    drawn: Json = {}
    if not isinstance(zones, EdgeError):
        shapes += [shape for zone in zones for shape in zone_shapes(zone)]
        drawn["zones"] = [zone.name for zone in zones]
    if not isinstance(masks, EdgeError):
        shapes += masks
        drawn["masks"] = [mask.label for mask in masks]
    is_turned = not isinstance(geometry, EdgeError) and (geometry.rotation or geometry.mirrored)
    parts = {"zones": zones, "masks": masks, "rotation": geometry}
    failed = [unavailable(part, answer) for part, answer in parts.items() if isinstance(answer, EdgeError)]
    facts: Json = {"outlines": drawn | {"note": _SCOPE + (_TURNED if is_turned else "")}}
    return shapes, facts | ({"unavailable": failed} if failed else {})
