"""Where a call runs once it has been admitted, and what is done to its result."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from edgemcp.access import Caller
from edgemcp.catalog.size import fit, page
from edgemcp.catalog.tool import Outcome, Result, Tool
from edgemcp.catalog.undo import plan_undo
from edgemcp.common.redaction import redact
from edgemcp.errors import Code, EdgeError
from edgemcp.guard.audit import Kind
from edgemcp.guard.context import Context
from edgemcp.guard.limits import Limits
from edgemcp.guard.masking import Masked
from edgemcp.guard.running import run_tool
from edgemcp.vapix.dialects.image import Jpeg


@dataclass
class Call:
    caller: Caller
    tool: Tool
    arguments: Mapping[str, Any]
    masked: Masked
    is_inner: bool
    where: dict[str, str] = field(default_factory=dict)
    """In a fleet, the `device`. It goes into the result, the approval and the audit."""
    kind: Kind = "refusal"
    """Its kind in the audit, which changes once it has passed every check."""


class Executor(Protocol):
    @property
    def limits(self) -> Limits:
        """Only its slots count here; rates are the dispatcher's."""

    async def run(self, call: Call, values: dict[str, Any]) -> Outcome: ...


@dataclass(frozen=True)
class LocalExecutor:
    context: Context
    limits: Limits

    async def run(self, call: Call, values: dict[str, Any]) -> Outcome:
        tool, context = call.tool, self.context
        is_dry_run = values.pop("dry_run") if tool.takes_dry_run else False
        offset = values.pop("offset") if tool.paged else 0
        # Slow work has its own slots, and takes none of those that quick calls need.
        camera = context.camera.for_call(None if tool.slow else self.limits.camera, is_dry_run=is_dry_run)
        result = await run_tool(tool, replace(context, camera=camera), values)
        if isinstance(result, Outcome):
            return result
        images = [result.pop(key) for key in list(result) if isinstance(result[key], Jpeg)]
        if images and call.caller.withholds_images:
            raise EdgeError(Code.PERMISSION_DENIED, "This key withholds images.")
        result = redact(result, call.masked.secrets + camera.secrets + context.settings.secrets())
        if tool.takes_dry_run and not is_dry_run:
            result |= await self._remember(call, result)
        result = labelled(call.where, result)
        return Outcome(fit(page(result, tool.paged, offset) if tool.paged else result), images=images)

    async def _remember(self, call: Call, result: Result) -> Result:
        arguments = call.masked.arguments
        undo = plan_undo(call.tool, arguments, result)
        try:
            number = await self.context.tools.changes.record(call.caller, call.tool.name, arguments, result, undo)
        except EdgeError:
            return {"change_id": None, "undoable": False}  # The write itself stands, and status.cgi tells why.
        return {"change_id": number, "undoable": undo is not None}


def labelled(where: Mapping[str, str], result: Result) -> Result:
    """A camera's own member of that name is kept beside it."""
    return {
        **where,
        **{f"camera_{key}" if where.get(key, value) != value else key: value for key, value in result.items()},
    }
