"""A tool's arguments and example in words for people, for `edgemcp tools` and the reference pages."""

import json
import shlex

from edgemcp.catalog.schema import Schema
from edgemcp.catalog.tool import Tool


def argument_rows(schema: Schema, prefix: str = "") -> list[tuple[str, str, str]]:
    """Name, type and meaning of each argument, and of each member of those that are objects."""
    rows = []
    for name, member in schema.get("properties", {}).items():
        notes = [_type_of(member)] + ["required"] * (name in schema.get("required", ()))
        notes += [f"default {json.dumps(member['default'])}"] if member.get("default", "") != "" else []
        rows.append((prefix + name, ", ".join(notes), member.get("description", "")))
        rows += argument_rows(member, f"{prefix}{name}.") + argument_rows(member.get("items", {}), f"{prefix}{name}[].")
    return rows


def _type_of(schema: Schema) -> str:
    if "enum" in schema:
        return " / ".join(schema["enum"])
    if "items" in schema:
        return f"list of {_type_of(schema['items'])}"
    bounds = f" {schema.get('minimum', '')}..{schema.get('maximum', '')}"
    return str(schema.get("type", "any")) + ("" if bounds == " .." else bounds)


def example_command(tool: Tool) -> str:
    texts = {key: value if isinstance(value, str) else json.dumps(value) for key, value in tool.example.items()}
    return " ".join(["edgemcp call", tool.name, *(f"{key}={shlex.quote(text)}" for key, text in texts.items())])
