"""Tells from a call's name and arguments whether it starts a move, for a relay that has no dispatcher to ask."""

from edgemcp.catalog.collect import Catalog
from edgemcp.catalog.validation import validate
from edgemcp.common.json import Json
from edgemcp.errors import EdgeError


def starts_move(catalog: Catalog, name: str, arguments: Json) -> bool:
    """A stop, a dry run and a call that would be refused start none. A runner counts as the tool that it runs."""
    tool = catalog.get(name)
    if tool is None or not (tool.moves or tool.runs_another):
        return False
    try:
        # A fleet at the far end takes `device` beside the tool's own arguments.
        values = validate(tool, {key: value for key, value in arguments.items() if key != "device"})
    except EdgeError:
        return False
    if tool.runs_another:
        return starts_move(catalog, values["tool"], values["arguments"] or {})
    return not (values.get("dry_run") or (tool.stops and tool.stops(values)))
