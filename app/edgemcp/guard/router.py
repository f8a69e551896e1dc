"""Decides where an admitted call runs. One camera has only one place; a fleet has its own router."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Protocol

from edgemcp.camera.device.equipment import Equipment, equipment_of
from edgemcp.catalog.collect import Catalog
from edgemcp.guard.call import Call
from edgemcp.guard.context import Tools
from edgemcp.guard.executor import Executor, LocalExecutor


class Router(Protocol):
    @property
    def catalog(self) -> Catalog: ...

    @property
    def everyday(self) -> Collection[str]:
        """What the compact view lists beside the search and the runners."""

    async def equipment(self) -> Equipment:
        """What decides which tools are hidden."""

    def secrets(self, call: Call | None = None) -> list[str]:
        """Those that this call could come across, or else all."""

    async def route(self, call: Call, values: dict[str, Any], tools: Tools) -> Executor: ...


@dataclass(frozen=True)
class CameraRouter:
    catalog: Catalog
    everyday: Collection[str]
    executor: LocalExecutor

    async def equipment(self) -> Equipment:
        return await equipment_of(self.executor.camera)

    def secrets(self, call: Call | None = None) -> list[str]:  # noqa: ARG002
        return self.executor.secrets

    async def route(self, call: Call, values: dict[str, Any], tools: Tools) -> Executor:  # noqa: ARG002
        return self.executor
