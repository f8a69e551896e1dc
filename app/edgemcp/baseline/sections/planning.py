"""Small steps that the plans of several sections share."""

from edgemcp.baseline.section import LeftAlone
from edgemcp.camera.writing.plan import Step
from edgemcp.common.json import Json
from edgemcp.errors import Code, EdgeError

_CANNOT_TAKE = (Code.INVALID_ARGUMENT, Code.NOT_FOUND, Code.AMBIGUOUS, Code.NOT_SUPPORTED, Code.NOT_CONFIGURED)


def differing(present: Json, wanted: Json) -> Json:
    """Returns the wanted settings that do not have their value yet."""
    return {name: value for name, value in wanted.items() if present.get(name) != value}


def change_step(does: str, subject: str, present: Json, changes: Json) -> Step:
    before = {name: present[name] for name in changes if name in present}
    return Step(does, subject, before, changes, replaces_lists=True)


def refused(item: str, error: EdgeError) -> LeftAlone:
    """Turns a check's refusal into a reason. A failure to read says nothing about the camera, so it is raised."""
    if error.code not in _CANNOT_TAKE:
        raise error
    return LeftAlone(item, error.message)
