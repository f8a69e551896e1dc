"""How often `find_tools` has the right tool in its top five. The questions are model-written and model-labelled."""

from pathlib import Path

import pytest

from edgemcp.catalog.search import index_of
from edgemcp.catalog.views import FINDERS
from edgemcp.tools.catalog.everyday import EVERYDAY
from tests.support.catalog import CATALOG

TOOLS = tuple(tool for tool in CATALOG.values() if tool.toolset != FINDERS)


def top_five(question):
    return [tool.name for tool in index_of(TOOLS).search(question, EVERYDAY)[:5]]


def misses_in(path):
    """The questions that miss, and how many there are in all."""
    lines = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines() if line[:1] not in ("#", "")]
    assert all(set(right.split(",")) <= CATALOG.keys() for _, right in lines)
    return [(question, right) for question, right in lines if not set(right.split(",")) & set(top_five(question))], len(
        lines
    )


@pytest.mark.parametrize(
    ("questions", "share"), [("questions-1.tsv", 0.95), ("questions-2.tsv", 0.95), ("questions-held-out.tsv", 0.9)]
)
def test_the_right_tool_is_in_the_top_five(questions, share):
    misses, asked = misses_in(Path(__file__).with_name(questions))
    assert asked >= 100 and 1 - len(misses) / asked >= share, misses


def test_a_name_finds_its_tool_first():
    assert [tool.name for tool in TOOLS if top_five(tool.name)[0] != tool.name] == []


async def test_no_match_is_not_passed_off_as_no_such_tool(agent):
    result = await agent.call("find_tools", query="xyzzy")
    assert result["tools"] == [] and "does not mean" in result["note"]
