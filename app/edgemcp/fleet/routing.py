"""The catalog with a `device` on each tool, and the two kinds of place that a call is routed to."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Annotated, Any

from pydantic import BaseModel, create_model

from edgemcp.access import Caller
from edgemcp.catalog.collect import Catalog
from edgemcp.catalog.tool import Outcome, Tool
from edgemcp.catalog.views import FINDERS, RUNNERS
from edgemcp.common.fields import arg
from edgemcp.fleet.remote import Remote
from edgemcp.guard.changes import Changes
from edgemcp.guard.context import Tools
from edgemcp.guard.executor import Call, labelled
from edgemcp.guard.limits import Limits
from edgemcp.guard.narrowing import NARROWING, Narrowing

DEVICE = "device"
_FOR_READS = Annotated[str, arg("The camera: its name, a unique part of it, or its serial number.", max_length=200)]
_FOR_WRITES = Annotated[str, arg("The camera: its whole name or its serial number.", max_length=200)]
_FOR_RUNNERS = Annotated[str | None, arg("The camera, if it is not among the arguments.", max_length=200)]


class Routed(Tool):
    """A camera's tool as a fleet offers it."""

    @cached_property
    def plain(self) -> Tool:
        return Tool(**{each.name: getattr(self, each.name) for each in fields(Tool)})

    def new_model(self) -> type[BaseModel]:
        device: Any = (_FOR_READS if self.is_read_only else _FOR_WRITES, ...)
        if self.name in RUNNERS:
            device = (_FOR_RUNNERS, None)
        return create_model(self.name, __base__=self.plain.new_model(), device=device)


def routed(catalog: Catalog) -> Catalog:
    """The search is the same for every camera."""
    return {
        name: tool
        if tool.toolset == FINDERS and name not in RUNNERS
        else Routed(**{each.name: getattr(tool, each.name) for each in fields(Tool)})
        for name, tool in catalog.items()
    }


@dataclass
class OnDevice:
    """The dispatcher as an undo sees it: its inner calls stay on its camera."""

    fleet: Tools
    device: str
    catalog: Catalog
    changes: Changes

    def allowed(self, caller: Caller) -> list[Tool]:
        return self.fleet.allowed(caller)

    def find(self, name: str) -> Tool:
        return self.fleet.find(name)

    async def call_inner(self, caller: Caller, name: str, arguments: Mapping[str, Any]) -> Outcome:
        return await self.fleet.call_inner(caller, name, {**arguments, DEVICE: self.device})


@dataclass(frozen=True)
class RemoteExecutor:
    """The camera's own EdgeMCP checks, runs, redacts and audits it."""

    remote: Remote
    limits: Limits
    narrowing: Narrowing

    async def run(self, call: Call, _values: dict[str, Any]) -> Outcome:
        arguments = {name: value for name, value in call.arguments.items() if name != DEVICE}
        meta = {NARROWING: self.narrowing.model_dump(mode="json")}
        outcome = await self.remote.call(call.tool.name, arguments, meta, is_write=call.kind == "write")
        return replace(outcome, data=labelled(call.where, outcome.data))
