"""What a tool is handed when it is called."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from edgemcp.access import Caller
from edgemcp.catalog.collect import Catalog
from edgemcp.catalog.tool import Outcome, Tool
from edgemcp.vapix.client import Camera


class Tools(Protocol):
    """The dispatcher, for a tool that looks at or calls others."""

    catalog: Catalog

    def allowed(self) -> list[Tool]: ...

    def find(self, name: str) -> Tool: ...

    async def call(self, caller: Caller, name: str, arguments: Mapping[str, Any]) -> Outcome: ...


@dataclass(frozen=True)
class Context:
    camera: Camera
    caller: Caller
    tools: Tools
