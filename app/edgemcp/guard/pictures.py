"""Decides which of an outcome's pictures its caller gets. Every outcome passes here, also an error or a fleet's."""

from dataclasses import replace

from edgemcp.catalog.attachments import numbered, without_pictures
from edgemcp.catalog.tool import Outcome
from edgemcp.errors import Code, EdgeError
from edgemcp.guard.call import Call

_WITHHELD = "This key withholds images."


def release_pictures(call: Call, outcome: Outcome) -> Outcome:
    """Numbers the pictures, or withholds them.

    A read is then refused. A write, a dry run or an error only loses its pictures, since it must still say what
    happened.
    """
    if not outcome.images:
        return outcome
    if not call.caller.withholds_images:
        return replace(outcome, data=numbered(outcome.data))
    if call.tool.is_read_only and not outcome.is_error:
        raise EdgeError(Code.PERMISSION_DENIED, _WITHHELD)
    return Outcome(without_pictures(outcome.data, _WITHHELD), outcome.is_error)
