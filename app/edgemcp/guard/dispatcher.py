"""Every call goes through here: permission, limits, validation, approval, the tool, redaction, size and the audit."""

import asyncio
import time
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from edgemcp.access import Caller
from edgemcp.catalog.collect import Catalog
from edgemcp.catalog.size import fit, page
from edgemcp.catalog.tool import Outcome, Result, Tool
from edgemcp.catalog.undo import plan_undo
from edgemcp.catalog.validation import as_json, validate
from edgemcp.database import Database
from edgemcp.errors import Code, EdgeError
from edgemcp.guard.approvals import Approvals
from edgemcp.guard.audit import Audit, Kind
from edgemcp.guard.changes import Changes
from edgemcp.guard.context import Context
from edgemcp.guard.limits import Limits
from edgemcp.guard.masking import Masked
from edgemcp.guard.policy import Policy
from edgemcp.guard.running import run_tool
from edgemcp.redaction import redact
from edgemcp.vapix.client import Camera
from edgemcp.vapix.image import Jpeg
from edgemcp.watch.store import Watch


class UnknownToolError(EdgeError):
    """The protocol reports this as its own error, not as a tool's."""


@dataclass
class _Call:
    caller: Caller
    tool: Tool
    arguments: Mapping[str, Any]
    masked: Masked
    is_inner: bool
    kind: Kind = "refusal"
    """Its kind in the audit, which changes once it has passed every check."""
    ran_another: bool = False


class Dispatcher:
    def __init__(self, catalog: Catalog, camera: Camera, policy: Policy, store: Database, watch: Watch) -> None:
        self.catalog = catalog
        self.camera = camera
        self.policy = policy
        self.watch = watch
        self.journal = watch.journal
        self.limits = Limits(policy.settings)
        self.audit = Audit(store)
        self.changes = Changes(store)
        self.approvals = Approvals(store)
        self._writes: set[asyncio.Task[Outcome]] = set()

    @property
    def secrets(self) -> list[str]:
        return self.camera.secrets + self.policy.settings().secrets()

    def allowed(self, caller: Caller) -> list[Tool]:
        level = self.policy.level()
        return [tool for tool in self.catalog.values() if not self.policy.refusal(caller, tool, level)]

    def find(self, name: str) -> Tool:
        if name in self.catalog:
            return self.catalog[name]
        guesses = get_close_matches(name[:80], self.catalog)
        hint = f"Did you mean {' or '.join(guesses)}?" if guesses else "List the tools to see their names."
        raise UnknownToolError(Code.NOT_FOUND, f"There is no tool {name[:80]!r}.", hint)

    async def call(self, caller: Caller, name: str, arguments: Mapping[str, Any]) -> Outcome:
        try:
            tool = self.find(name)
        except UnknownToolError as error:
            await self.audit.record("refusal", caller, name, Masked(None, arguments).arguments, error.code)
            raise
        call = _Call(caller, tool, arguments, Masked(tool, arguments), is_inner=False)
        if tool.is_read_only:
            return await self._audited(call)
        # A client that goes away must not leave a write half done or unrecorded, or a motor running.
        write = asyncio.create_task(self._audited(call))
        self._writes.add(write)
        write.add_done_callback(self._writes.discard)
        return await asyncio.shield(write)

    async def call_inner(self, caller: Caller, name: str, arguments: Mapping[str, Any]) -> Outcome:
        """For a tool that runs another: checked again for permission and approval, but not charged again."""
        tool = self.find(name)
        return await self._audited(_Call(caller, tool, arguments, Masked(tool, arguments), is_inner=True))

    async def close(self, grace: float = 2) -> None:
        """Lets writes under way finish, then has the rest clean up after themselves."""
        if self._writes:
            await asyncio.wait(self._writes, timeout=grace)
        for write in self._writes:
            write.cancel()
        if self._writes:
            await asyncio.wait(self._writes, timeout=grace)
        await self.audit.close()

    async def _audited(self, call: _Call) -> Outcome:
        started = time.monotonic()
        outcome = Outcome({"code": "CANCELLED", "message": "The client left, or EdgeMCP was stopped."}, is_error=True)
        try:
            outcome = await self._checked(call)
        except EdgeError as error:
            outcome = Outcome(fit(redact(error.as_json(), call.masked.secrets + self.secrets)), is_error=True)
        finally:
            if not call.ran_another:  # That one's row says it all.
                await self._record(call, outcome, round((time.monotonic() - started) * 1000))
        return outcome

    async def _record(self, call: _Call, outcome: Outcome, duration_ms: int) -> None:
        code = outcome.data["code"] if outcome.is_error else "ok"
        message = call.masked.scrub(outcome.data["message"]) if outcome.is_error else None
        if code == Code.RATE_LIMITED:
            self.audit.count_refusal(call.caller, code, message or "")
            return
        # Only a write that reached the camera may take a write's place in the audit.
        is_refused = call.kind == "write" and code in (Code.PERMISSION_DENIED, Code.NOT_FOUND, Code.AMBIGUOUS)
        kind: Kind = "refusal" if is_refused else call.kind
        change_id = outcome.data.get("change_id") if kind == "write" else None
        more = {"message": message, "duration_ms": duration_ms, "change_id": change_id}
        await self.audit.record(kind, call.caller, call.tool.name, call.masked.arguments, code, **more)

    async def _checked(self, call: _Call) -> Outcome:
        caller, tool = call.caller, call.tool
        is_charged = caller.is_limited and not call.is_inner
        if is_charged:
            self.limits.calls.charge(caller.identity)
        if refusal := self.policy.refusal(caller, tool):
            raise refusal
        values = validate(tool, call.arguments) | tool.uncoerced(call.arguments)
        if tool.per_minute and caller.is_limited:  # An inner call too, or a runner would be a way round it.
            self.limits.of_tool(tool.name, tool.per_minute).charge(caller.identity)
        is_rehearsal = values.pop("dry_run") if tool.takes_dry_run else False
        is_write = not (tool.is_read_only or is_rehearsal)
        if is_write and is_charged:
            self.limits.writes.charge(caller.identity)
        async with self.limits.slot(caller, is_slow=tool.slow, is_inner=call.is_inner):
            if is_write and self.policy.needs_approval(caller, tool):
                await self.approvals.require(caller, tool.name, as_json(values), call.masked.arguments)
            call.kind = "write" if is_write else "read"
            offset = values.pop("offset") if tool.paged else 0
            # Slow work has its own slots, and takes none of those that quick calls need.
            camera = self.camera.for_call(None if tool.slow else self.limits.camera, is_rehearsal=is_rehearsal)
            context = Context(camera, caller, self, self.policy.settings(), self.journal, self.watch)
            result = await run_tool(tool, context, values)
        if isinstance(result, Outcome):
            call.ran_another = True
            return result
        images = [result.pop(key) for key in list(result) if isinstance(result[key], Jpeg)]
        if images and caller.key and caller.key.withholds_images:
            raise EdgeError(Code.PERMISSION_DENIED, "This key withholds images.")
        result = redact(result, call.masked.secrets + self.secrets)
        if is_write and tool.takes_dry_run:
            result |= await self._remember(call, result)
        return Outcome(fit(page(result, tool.paged, offset) if tool.paged else result), images=images)

    async def _remember(self, call: _Call, result: Result) -> Result:
        undo = plan_undo(call.tool, call.masked.arguments, result)
        try:
            number = await self.changes.record(call.caller, call.tool.name, call.masked.arguments, result, undo)
        except EdgeError:
            return {"change_id": None, "undoable": False}  # The write itself stands, and status.cgi tells why.
        return {"change_id": number, "undoable": undo is not None}
