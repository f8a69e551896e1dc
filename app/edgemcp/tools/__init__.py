"""One folder a toolset, one module an API family. A declared tool joins the catalog by existing.

What nearly every tool module needs is gathered here.
"""

from edgemcp.access import Level
from edgemcp.catalog.arguments import Channel, OptionalView, View, ViewIndex
from edgemcp.catalog.size import Paged
from edgemcp.catalog.tool import Needs, Result, tool
from edgemcp.common.fields import Fields, arg
from edgemcp.errors import Code, EdgeError
from edgemcp.guard.context import Context

READONLY, OPERATE, FULL = Level.READONLY, Level.OPERATE, Level.FULL
VIDEO = Needs(property="Image.Format")

__all__ = [
    "FULL",
    "OPERATE",
    "READONLY",
    "VIDEO",
    "Channel",
    "Code",
    "Context",
    "EdgeError",
    "Fields",
    "Needs",
    "OptionalView",
    "Paged",
    "Result",
    "View",
    "ViewIndex",
    "arg",
    "tool",
]
