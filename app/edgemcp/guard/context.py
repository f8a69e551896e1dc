"""What a tool is handed when it is called."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from edgemcp.access import Caller
from edgemcp.catalog.collect import Catalog
from edgemcp.catalog.tool import Outcome, Tool
from edgemcp.errors import Code, EdgeError
from edgemcp.guard.changes import Changes
from edgemcp.journal.store import Journal
from edgemcp.settings import Settings
from edgemcp.vapix.client import Camera
from edgemcp.vapix.parameters.never_write import refuse_protected
from edgemcp.vapix.parameters.param_cgi import parameter_name, within
from edgemcp.watch.store import Watch


class Tools(Protocol):
    """The dispatcher, for a tool that looks at or calls others."""

    catalog: Catalog
    changes: Changes

    def allowed(self, caller: Caller) -> list[Tool]: ...

    def find(self, name: str) -> Tool: ...

    async def call_inner(self, caller: Caller, name: str, arguments: Mapping[str, Any]) -> Outcome: ...


@dataclass(frozen=True)
class Context:
    camera: Camera
    caller: Caller
    tools: Tools
    settings: Settings
    journal: Journal
    watch: Watch
    keeps_journal: bool = True
    """False for a fleet's camera that does not run the app."""

    def require_allowed(self, names: Iterable[str]) -> None:
        """The operator's allow-list, for every tool whose caller names the parameters."""
        lists: dict[str, Sequence[str] | None] = {"operator": self.settings.allowed_parameters}
        lists["fleet"] = self.caller.key.parameters if self.caller.key else None
        for name in map(parameter_name, names):
            refuse_protected(name)
            for whose, entries in lists.items():
                if entries is not None and not any(within(name, entry) for entry in entries):
                    allowed = ", ".join(entries) or "nothing"
                    hint = f"It allows {allowed}. The administrator can extend it on EdgeMCP's settings page."
                    raise EdgeError(Code.PERMISSION_DENIED, f"{name} is not on the {whose}'s allow-list.", hint)
