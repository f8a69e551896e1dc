import pytest

import edgemcp.tools
from edgemcp.catalog.collect import collect

CATALOG = collect(edgemcp.tools)


def each_tool(wanted=lambda _: True):
    """Runs a test once for every tool, so that a new tool joins it by existing."""
    tools = [tool for tool in CATALOG.values() if wanted(tool)]
    return pytest.mark.parametrize("tool", tools, ids=lambda tool: f"{tool.toolset}.{tool.name}")
