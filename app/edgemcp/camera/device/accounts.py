"""The camera's accounts. They are only ever read."""

from edgemcp.vapix.client import Camera
from edgemcp.vapix.dialects.text_api import TextApi
from edgemcp.vapix.shapes import misshapen

_ACCOUNTS = TextApi("/axis-cgi/pwdgrp.cgi")
_RIGHTS = ("admin", "operator", "viewer", "ptz")


async def read_accounts(camera: Camera) -> dict[str, list[str]]:
    """Each account's rights. The reply also lists the system's own groups, which are skipped."""
    pairs = await _ACCOUNTS.read_pairs(camera, {"action": "get"})
    if "admin" not in pairs:
        raise misshapen("it has no group admin")
    groups = {group: {name.strip() for name in pairs.get(group, "").strip('"').split(",")} for group in _RIGHTS}
    names = set[str]().union(*groups.values()) - {""}
    return {name: [right for right in _RIGHTS if name in groups[right]] for name in sorted(names)}
