"""Every call goes through here: permission, limits, validation, approval, the tool, redaction, size and the audit."""

import asyncio
import time
from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches
from types import MappingProxyType
from typing import Any

from edgemcp.access import Caller
from edgemcp.catalog.collect import Catalog
from edgemcp.catalog.size import fit
from edgemcp.catalog.tool import Outcome, Tool
from edgemcp.catalog.validation import as_json, validate
from edgemcp.catalog.views import EVERYDAY, RUNNERS, listed, parse_view
from edgemcp.common.redaction import redact
from edgemcp.errors import Code, EdgeError
from edgemcp.guard.approvals import Approvals
from edgemcp.guard.audit import Audit, Kind
from edgemcp.guard.changes import Changes
from edgemcp.guard.context import Context
from edgemcp.guard.executor import Call, Executor, LocalExecutor, labelled
from edgemcp.guard.limits import Limits
from edgemcp.guard.masking import Masked
from edgemcp.guard.policy import Policy
from edgemcp.storage.database import Database
from edgemcp.vapix.client import Camera
from edgemcp.watch.store import Watch


class UnknownToolError(EdgeError):
    """The protocol reports this as its own error, not as a tool's."""


class Dispatcher:
    everyday: Collection[str] = EVERYDAY
    """What the compact view lists beside the search and the runners."""
    site: Mapping[str, Sequence[str]] = MappingProxyType({})
    """In a fleet, the tags of each camera by its name."""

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

    async def listed(self, caller: Caller) -> list[Tool]:
        return await listed(self.allowed(caller), parse_view(caller.view, self.catalog), self.camera, self.everyday)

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
        call = Call(caller, tool, arguments, Masked(tool, arguments), is_inner=False)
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
        return await self._audited(Call(caller, tool, arguments, Masked(tool, arguments), is_inner=True))

    async def close(self, grace: float = 2) -> None:
        """Lets writes under way finish, then has the rest clean up after themselves."""
        if self._writes:
            await asyncio.wait(self._writes, timeout=grace)
        for write in self._writes:
            write.cancel()
        if self._writes:
            await asyncio.wait(self._writes, timeout=grace)
        await self.audit.close()

    async def _audited(self, call: Call) -> Outcome:
        started = time.monotonic()
        outcome = Outcome({"code": "CANCELLED", "message": "The client left, or EdgeMCP was stopped."}, is_error=True)
        ran_another = False
        try:
            outcome = await self._checked(call)
            ran_another = call.tool.name in RUNNERS
        except EdgeError as error:
            outcome = self._failure(call, error)
        finally:
            if not ran_another:  # The inner call was already audited.
                await self._record(call, outcome, round((time.monotonic() - started) * 1000))
        return outcome

    def _failure(self, call: Call, error: EdgeError) -> Outcome:
        facts = redact(error.as_json(), call.masked.secrets + self._secrets_of(call))
        return Outcome(fit(labelled(call.where, facts)), is_error=True)

    async def _record(self, call: Call, outcome: Outcome, duration_ms: int) -> None:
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
        await self.audit.record(kind, call.caller, call.tool.name, call.where | call.masked.arguments, code, **more)

    async def _checked(self, call: Call) -> Outcome:
        caller, tool = call.caller, call.tool
        is_charged = caller.is_limited and not call.is_inner
        if is_charged:
            self.limits.calls.charge(caller.identity)
        if refusal := self.policy.refusal(caller, tool):
            raise refusal
        values = validate(tool, call.arguments) | tool.uncoerced(call.arguments)
        place = await self._place(call, values)
        if tool.per_minute and caller.is_limited:  # An inner call too, or a runner would be a way round it.
            place.limits.of_tool(tool.name, tool.per_minute).charge(caller.identity)
        is_write = not (tool.is_read_only or values.get("dry_run"))
        if is_write and is_charged:
            self.limits.writes.charge(caller.identity)
        async with place.limits.slot(caller, is_slow=tool.slow, is_inner=call.is_inner):
            if is_write and self.policy.needs_approval(caller, tool):
                exact = as_json({name: value for name, value in values.items() if name != "dry_run"})
                await self.approvals.require(caller, tool.name, call.where | exact, call.where | call.masked.arguments)
            call.kind = "write" if is_write else "read"
            return await place.run(call, values)

    async def _place(self, call: Call, _values: dict[str, Any]) -> Executor:
        context = Context(self.camera, call.caller, self, self.policy.settings(), self.journal, self.watch)
        return LocalExecutor(context, self.limits)

    def _secrets_of(self, _call: Call) -> list[str]:
        return self.secrets
