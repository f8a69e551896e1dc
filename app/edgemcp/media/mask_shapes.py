"""Privacy masks as shapes to draw on a snapshot."""

from edgemcp.camera.video.coordinates import MaskCanvas
from edgemcp.camera.video.masks import corners_of, names_of_all_masks, read_canvas, read_masks
from edgemcp.common.json import Json
from edgemcp.errors import Code, EdgeError
from edgemcp.media.drawing import Shape
from edgemcp.vapix.client import Camera


def mask_shape(canvas: MaskCanvas, mask: Json) -> Shape:
    label = f"{mask['name']}{'' if mask.get('enabled', True) else ' (off)'}"
    return Shape([canvas.to_snapshot(corner) for corner in corners_of(mask)], "mask", label)


async def read_mask_shapes(camera: Camera, view: int) -> list[Shape]:
    """Returns the masks that are in view. Raises if there may be masks that cannot be placed."""
    try:
        canvas = await read_canvas(camera, view)
        shapes = [mask_shape(canvas, mask) for mask in await read_masks(camera, canvas.sensor)]
    except EdgeError as error:
        if error.code is not Code.NOT_SUPPORTED or await names_of_all_masks(camera):
            raise
        return []
    return [shape for shape in shapes if shape.points]
