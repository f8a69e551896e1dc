"""Small steps that the plans of several sections share."""

from collections.abc import Awaitable, Callable

from edgemcp.baseline.section import Edit, Items, LeftAlone
from edgemcp.camera.parts import attempt
from edgemcp.camera.writing.plan import Step
from edgemcp.common.json import Json, matches_subset
from edgemcp.errors import Code, EdgeError

_CANNOT_TAKE = (Code.INVALID_ARGUMENT, Code.NOT_FOUND, Code.AMBIGUOUS, Code.NOT_SUPPORTED, Code.NOT_CONFIGURED)


def differing(present: Json, wanted: Json) -> Json:
    """Returns the wanted settings that do not have their value yet."""
    return {name: value for name, value in wanted.items() if not matches_subset(present.get(name), value)}


def change_step(does: str, subject: str, present: Json, changes: Json) -> Step:
    before = {name: present[name] for name in changes if name in present}
    return Step(does, subject, before, changes, replaces_lists=True)


def refused(item: str, error: EdgeError) -> LeftAlone:
    """Turns a check's refusal into a reason. A failure to read says nothing about the camera, so it is raised."""
    if error.code not in _CANNOT_TAKE:
        raise error
    return LeftAlone(item, error.message)


async def read_supported(*parts: Callable[[], Awaitable[Items]]) -> Items:
    """Joins the items of the parts that this camera has. Any other failure is raised, and so is having none."""
    answers = [await attempt(part()) for part in parts]
    errors = [answer for answer in answers if isinstance(answer, EdgeError)]
    failures = [error for error in errors if error.code is not Code.NOT_SUPPORTED]
    if failures or len(errors) == len(answers):
        raise (failures or errors)[0]
    return {name: item for answer in answers if not isinstance(answer, EdgeError) for name, item in answer.items()}


async def or_refusal(item: str, planning: Awaitable[Edit | LeftAlone]) -> Edit | LeftAlone:
    answer = await attempt(planning)
    return refused(item, answer) if isinstance(answer, EdgeError) else answer


def require_known(changes: Json, *known: str) -> None:
    if unknown := [name for name in changes if name not in known]:
        raise EdgeError(Code.INVALID_ARGUMENT, f"It has no setting {', '.join(unknown)}.")
