"""Pan, tilt and zoom."""

from edgemcp.camera.video.ptz import AXES, JITTER
from edgemcp.catalog.undo import UndoRule
from edgemcp.tools import Needs

PTZ = Needs(property="PTZ.PTZ")
MOVE_BACK = UndoRule(
    lambda call, before: {"camera": call["camera"]} | {axis: before.get(axis) for axis in AXES},
    "ptz_absolute_move",
    members=AXES,
    jitter=JITTER,
)
