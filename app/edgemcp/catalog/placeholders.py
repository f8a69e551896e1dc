"""Tells the placeholder that a model sends for an argument it does not need from a value that it may mean."""

import re
from typing import Any

from edgemcp.catalog.schema import Schema
from edgemcp.catalog.tool import Tool

CLIENT_ARGUMENTS = ("wait_for_previous",)
"""Gemini CLI adds this to every schema for its own use, and forwards it."""

_WORDS = ("", "null", "none", "nil", "undefined", "n/a", "[]", "{}")
_NEVER_FREE_TEXT = (
    *("camera", "camNbr", "optics", "diskid", "resolution", "cursor"),
    *("start", "end", "since", "date", "expires"),
)


def is_placeholder(tool: Tool, name: str, value: Any, schema: Schema) -> bool:
    """Whether the value of an optional argument, or of an optional member of one, counts as omitted."""
    word = value.strip().lower() if isinstance(value, str) else None
    if word not in _WORDS and value not in ([], {}):
        return False
    if not tool.is_read_only and _default_may_surprise(tool, name, word, schema):
        return False
    match schema.get("type"):
        case "string":
            return word is None or not _may_be_text(tool, name, value, schema)
        case "object" if not tool.is_read_only and (value == {} or word == "{}"):
            return bool(schema.get("required"))
        case "array" if word:
            return not any(choice.lower() == word for choice in schema["items"].get("enum", ()))
        case kind:
            return kind is not None


def _default_may_surprise(tool: Tool, name: str, word: str | None, schema: Schema) -> bool:
    """In a write, `none` can mean off or no limit, and an empty list can mean to clear it or to pick nothing."""
    is_weighty = tool.destructive or name == "dry_run" or name in tool.all_if_omitted
    return is_weighty or word == "none" or schema.get("type") == "array"


def _may_be_text(tool: Tool, name: str, text: str, schema: Schema) -> bool:
    word = text.strip().lower()
    if "enum" in schema:
        return any(choice.lower() == word for choice in schema["enum"])
    if name in _NEVER_FREE_TEXT:
        return name == "camera" and word == "none"  # It can be a view's name, which `resolve_view` finds out.
    if tool.is_read_only and not text:
        return False
    return len(text) >= schema.get("minLength", 0) and bool(re.search(schema.get("pattern", ""), text))
