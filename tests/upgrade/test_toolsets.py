"""Stored keys name toolsets, so a tool that changed its toolset would change what those keys may do."""

import json
import sys
from pathlib import Path

import edgemcp.fleet.tools
from edgemcp.catalog.collect import collect
from tests.support.catalog import CATALOG

TOOLS = {**CATALOG, **collect(edgemcp.fleet.tools)}


def test_every_released_tool_is_in_its_released_toolset():
    released = json.loads(Path(__file__).with_name("toolsets-1.json").read_text())
    assert {toolset: [TOOLS[name].toolset for name in names] for toolset, names in released.items()} == {
        toolset: [toolset] * len(names) for toolset, names in released.items()
    }


def test_no_toolset_depends_on_a_folder():
    modules = {tool.function.__module__ for tool in TOOLS.values()}
    assert [name for name in modules if not hasattr(sys.modules[name], "TOOLSET")] == []
