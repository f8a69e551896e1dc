"""Rewrites pydantic's JSON Schema without the features that make some clients refuse a whole tool list."""

from typing import Any

Schema = dict[str, Any]

# The bounds among these are still enforced; they only cannot be shown.
_DROPPED = ("$defs", "title", "format", "exclusiveMinimum", "exclusiveMaximum", "propertyNames")


def portable_schema(schema: Schema) -> Schema:
    return _portable(schema, schema.get("$defs", {}))


def _portable(node: Schema, definitions: Schema) -> Schema:
    node = _flattened(node, definitions)
    node = {key: value for key, value in node.items() if key not in _DROPPED}
    if "const" in node:
        node["enum"] = [node.pop("const")]
    if "enum" in node and node.get("type") != "string":
        choices = node.pop("enum")
        node["description"] = f"{node.get('description', '')} One of {', '.join(map(str, choices))}.".strip()
        node |= {"minimum": min(choices), "maximum": max(choices)}
    if "default" in node and node["default"] is None:
        del node["default"]
    if node.get("maxLength", 0) > 10_000:
        del node["maxLength"]
    if "properties" in node:
        node["properties"] = {name: _portable(member, definitions) for name, member in node["properties"].items()}
    for key in ("items", "additionalProperties"):
        if isinstance(node.get(key), dict):
            node[key] = _portable(node[key], definitions)
    return node


def _flattened(node: Schema, definitions: Schema) -> Schema:
    """Without a reference or a union with null. An optional argument still accepts null."""
    rest = {key: value for key, value in node.items() if key not in ("$ref", "anyOf")}
    if "$ref" in node:
        return _flattened(definitions[node["$ref"].rpartition("/")[2]] | rest, definitions)
    if "anyOf" not in node:
        return node
    branches = [branch for branch in node["anyOf"] if branch.get("type") != "null"]
    if len(branches) != 1:
        raise TypeError(f"An argument has one type, not {branches}. Take a string, to which numbers are converted.")
    return _flattened(branches[0] | rest, definitions)
