"""A baseline's reference picture: taking it, and comparing the live view with it."""

from edgemcp.baseline.store import MOST_PICTURE_BYTES
from edgemcp.camera.video.frames import read_frame
from edgemcp.media.child import Children
from edgemcp.media.comparison import Comparison, compare_pictures
from edgemcp.media.editing import resized
from edgemcp.vapix.client import Camera

VIEW = 1
_LONGEST_SIDE = 768


async def take_reference(camera: Camera, children: Children) -> bytes:
    """Returns a JPEG of the first view area that fits into a baseline."""
    frame = await read_frame(camera, VIEW, _LONGEST_SIDE)
    if len(frame.content) > MOST_PICTURE_BYTES:
        frame = await resized(children, frame, _LONGEST_SIDE, MOST_PICTURE_BYTES)
    return frame.content


async def compare_with_reference(camera: Camera, children: Children, reference: bytes) -> Comparison:
    """Takes the live picture in the same way as the reference, so that their sharpness can be compared."""
    return await compare_pictures(children, reference, await take_reference(camera, children))
