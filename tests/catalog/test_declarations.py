"""Rules for every tool's declaration."""

import ast
import re

import pytest
from jsonschema import Draft202012Validator

from tests.support.catalog import CATALOG, each_tool
from tests.support.generated import generate, stored
from tests.support.process import ROOT

BREAKS_CLIENTS = {"$ref", "$defs", "anyOf", "oneOf", "allOf", "const", "format", "prefixItems", "exclusiveMinimum"}


def nodes(schema):
    yield schema
    for child in (*schema.get("properties", {}).values(), schema.get("items"), schema.get("additionalProperties")):
        if isinstance(child, dict):
            yield from nodes(child)


@each_tool()
def test_the_schema_has_nothing_that_breaks_clients(tool):
    Draft202012Validator.check_schema(tool.schema)
    assert tool.schema["type"] == "object" and tool.schema["additionalProperties"] is False
    for node in nodes(tool.schema):
        assert not node.keys() & BREAKS_CLIENTS
        assert node["type"] in ("object", "array", "string", "integer", "number", "boolean")
        assert node["type"] != "array" or "type" in node["items"]
        assert all(isinstance(choice, str) for choice in node.get("enum", ()))
        assert node.get("default", "") is not None


@each_tool()
def test_the_tool_and_every_argument_are_described(tool):
    assert re.fullmatch(r"[a-z0-9_]{1,40}", tool.name)
    assert 25 <= len(tool.description) <= 500
    assert not (tool.is_read_only and tool.destructive)
    for node in nodes(tool.schema):
        assert all(member.get("description") for member in node.get("properties", {}).values())


@pytest.fixture(scope="module")
def wire_tests():
    """For each test that asserts what was sent, the tools that it calls, in order."""
    sources = [
        ast.unparse(node)
        for path in (ROOT / "tests/tools").rglob("test_*.py")
        for node in ast.parse(path.read_text(encoding="utf-8")).body
    ]
    asserting = (source for source in sources if re.search(r"assert .*agent\.sent\(", source))
    return [re.findall(r"agent\.(?:call|raw)\('(\w+)'", source) for source in asserting]


@each_tool(lambda tool: tool.evidence)
def test_a_test_asserts_what_the_tool_sends_and_reads_a_write_back(tool, wire_tests):
    later = [calls[calls.index(tool.name) + 1 :] for calls in wire_tests if tool.name in calls]
    assert later, "no test under tests/tools calls it with agent.call and asserts on agent.sent"
    assert not tool.writes or any(CATALOG[name].is_read_only for names in later for name in names), "no later read"


async def test_the_reference_and_the_schema_snapshots_are_current():
    fresh, old = await generate(), stored()
    stale = sorted(path.name for path in fresh.keys() | old.keys() if fresh.get(path) != old.get(path))
    assert not stale, "run `make docs`, and check in the diff that no released name or argument changed"
