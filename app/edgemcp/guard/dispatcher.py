"""Every call goes through here: permission, validation, the tool, redaction, size and the log."""

import asyncio
import logging
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from edgemcp.access import Caller, Level
from edgemcp.camera.apps import blame_app
from edgemcp.catalog.collect import Catalog
from edgemcp.catalog.context import Context
from edgemcp.catalog.size import fit, page
from edgemcp.catalog.tool import Outcome, Result, Tool
from edgemcp.catalog.validation import validate
from edgemcp.errors import Code, EdgeError
from edgemcp.redaction import redact, secrets_in
from edgemcp.vapix.client import Camera
from edgemcp.vapix.image import Jpeg

log = logging.getLogger(__name__)

CALL_SECONDS = 50
"""Clients give up at about 60."""


class UnknownToolError(EdgeError):
    """The protocol reports this as its own error, not as a tool's."""


@dataclass(frozen=True)
class Access:
    """The level in force, and what a refusal says about changing it."""

    level: Callable[[], Level]
    how_to_change: str = "The administrator can change accessLevel in EdgeMCP's settings."


class Dispatcher:
    def __init__(self, catalog: Catalog, camera: Camera, access: Access) -> None:
        self.catalog = catalog
        self.camera = camera
        self.access = access
        self._writes: set[asyncio.Task[Outcome]] = set()

    def allowed(self) -> list[Tool]:
        level = self.access.level()
        return [tool for tool in self.catalog.values() if level.allows(tool.level)]

    def find(self, name: str) -> Tool:
        if name in self.catalog:
            return self.catalog[name]
        guesses = get_close_matches(name[:80], self.catalog)
        hint = f"Did you mean {' or '.join(guesses)}?" if guesses else "List the tools to see their names."
        raise UnknownToolError(Code.NOT_FOUND, f"There is no tool {name[:80]!r}.", hint)

    async def call(self, caller: Caller, name: str, arguments: Mapping[str, Any]) -> Outcome:
        tool = self.find(name)
        if tool.is_read_only:
            return await self._logged(caller, tool, arguments)
        # A client that goes away must not leave a write half done, or a motor running.
        write = asyncio.create_task(self._logged(caller, tool, arguments))
        self._writes.add(write)
        write.add_done_callback(self._writes.discard)
        return await asyncio.shield(write)

    async def close(self, grace: float = 2) -> None:
        """Lets writes under way finish, then has the rest clean up after themselves."""
        if self._writes:
            await asyncio.wait(self._writes, timeout=grace)
        for write in self._writes:
            write.cancel()
        if self._writes:
            await asyncio.wait(self._writes, timeout=grace)

    async def _logged(self, caller: Caller, tool: Tool, arguments: Mapping[str, Any]) -> Outcome:
        started = time.monotonic()
        secrets: list[str] = []
        try:
            self._check_level(tool)
            values = validate(tool, arguments)
            secrets += secrets_in(values)
            offset = values.pop("offset") if tool.paged else 0
            result = await self._run(caller, tool, values)
            if isinstance(result, Outcome):
                return result
            images = [result.pop(key) for key in list(result) if isinstance(result[key], Jpeg)]
            result = redact(result, secrets + self.camera.secrets)
            outcome = Outcome(fit(page(result, tool.paged, offset) if tool.paged else result), images=images)
        except EdgeError as error:
            outcome = Outcome(fit(redact(error.as_json(), secrets + self.camera.secrets)), is_error=True)
        verdict = f"{outcome.data['code']} {outcome.data['message']}" if outcome.is_error else "ok"
        who = " ".join(filter(None, (caller.name, caller.address)))
        log.info("%s by %s in %.0f ms: %s", tool.name, who, (time.monotonic() - started) * 1000, verdict)
        return outcome

    def _check_level(self, tool: Tool) -> None:
        level = self.access.level()
        if not level.allows(tool.level):
            message = f"{tool.name} needs the access level '{tool.level}', and the level is '{level}'."
            raise EdgeError(Code.PERMISSION_DENIED, message, self.access.how_to_change)

    async def _run(self, caller: Caller, tool: Tool, values: dict[str, Any]) -> Result | Outcome:
        values.pop("confirm", None)
        try:
            async with asyncio.timeout(CALL_SECONDS):
                return await _explained(tool, Context(self.camera, caller, self), values)
        except EdgeError:
            raise
        except TimeoutError:
            code = Code.CAMERA_UNREACHABLE if tool.is_read_only else Code.OUTCOME_UNKNOWN
            raise EdgeError(code, f"{tool.name} did not finish within {CALL_SECONDS} s.") from None
        except Exception as error:
            log.exception("%s failed", tool.name)
            message = f"{tool.name} failed with {type(error).__name__}."
            raise EdgeError(
                Code.INTERNAL, message + ("" if tool.is_read_only else " It may have changed something.")
            ) from error


async def _explained(tool: Tool, context: Context, values: dict[str, Any]) -> Result | Outcome:
    try:
        return await tool.function(context, **values)
    except EdgeError as error:
        if tool.needs and tool.needs.apps:
            raise await blame_app(context.camera, tool.needs.apps, error) from None
        raise
