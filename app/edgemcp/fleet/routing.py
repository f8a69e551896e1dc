"""The catalog with a `device` on each tool."""

from dataclasses import fields
from functools import cached_property
from typing import Annotated, Any

from pydantic import BaseModel, create_model

from edgemcp.catalog.collect import Catalog
from edgemcp.catalog.tool import Tool
from edgemcp.catalog.views import FINDERS
from edgemcp.common.fields import arg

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
        if self.runs_another:
            device = (_FOR_RUNNERS, None)
        return create_model(self.name, __base__=self.plain.new_model(), device=device)


def routed(catalog: Catalog) -> Catalog:
    """The search is the same for every camera."""
    return {
        name: tool
        if tool.toolset == FINDERS and not tool.runs_another
        else Routed(**{each.name: getattr(tool, each.name) for each in fields(Tool)})
        for name, tool in catalog.items()
    }
