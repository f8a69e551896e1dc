"""Builds the catalog from the tools declared in a package."""

import importlib
import pkgutil
from collections.abc import Mapping
from types import ModuleType

from edgemcp.catalog.tool import Tool

Catalog = Mapping[str, Tool]

# Some clients keep only the start of a long list, and conformance checks call its first tool.
_FIRST_TOOLSET = "device"


def collect(package: ModuleType) -> Catalog:
    """By toolset, then module, then place in the module."""
    names = [module.name for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")]
    catalog: dict[str, Tool] = {}
    for name in sorted(names, key=lambda name: (f".{_FIRST_TOOLSET}." not in name, name)):
        for member in vars(importlib.import_module(name)).values():
            if isinstance(member, Tool) and catalog.setdefault(member.name, member) is not member:
                raise ValueError(f"Two tools are named {member.name}.")
    return catalog
