"""Works out the call that would set a write back. It goes through the dispatcher, under the same permissions."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from edgemcp.catalog.size import to_text
from edgemcp.catalog.tool import Result, Tool
from edgemcp.catalog.validation import validate
from edgemcp.errors import EdgeError
from edgemcp.redaction import MASK


@dataclass(frozen=True)
class Undo:
    arguments: dict[str, Any]
    """For the tool that made the change."""
    members: list[str]
    """Those of `before` and `after` that it concerns. They must still be as the change left them."""


def plan_undo(tool: Tool, arguments: Mapping[str, Any], result: Result) -> Undo | None:
    """From the masked arguments and the redacted result. None if the change cannot be undone."""
    before, after = result.get("before"), result.get("after")
    if result.get("verified") is not True or not isinstance(before, dict) or not isinstance(after, dict):
        return None
    changed = [name for name in before | after if before.get(name) != after.get(name)]
    arguments = {name: value for name, value in arguments.items() if name != "dry_run"}
    if tool.undo:
        back = tool.undo(arguments, before)
        plan = Undo(arguments | back, changed) if back else None
    else:
        plan = _by_names(arguments, before, changed) if tool.idempotent and not tool.destructive else None
    if plan is None or not plan.members or MASK in to_text(plan.arguments):
        return None
    try:
        validate(tool, plan.arguments)
    except EdgeError:
        return None
    return plan


def _by_names(arguments: dict[str, Any], before: dict[str, Any], changed: list[str]) -> Undo:
    """A setter reports its state under the names of its arguments, so the old state is the call back."""
    members = {name.lower(): name for name in before}
    used: list[str] = []

    def back(given: Mapping[str, Any]) -> dict[str, Any]:
        old = {}
        for name, value in given.items():
            if (member := members.get(name.lower())) is not None:
                used.append(member)
                old[name] = before[member] if member in changed else value
            else:
                old[name] = back(value) if name == "params" and isinstance(value, dict) else value
        return old

    old = back(arguments)
    is_expressible = all(before[member] is not None for member in used if member in changed)
    return Undo(old, used if is_expressible and set(used) & set(changed) else [])
