"""The parameters that no caller may write. Every request passes this check, so no tool can go round it."""

import re
from urllib.parse import parse_qsl

from edgemcp.errors import Code, EdgeError
from edgemcp.redaction import is_secret_name
from edgemcp.vapix.exchange import Request

_PROTECTED = {
    "who can reach the camera": re.compile(
        r"(network|https|snmp|system|remoteservice|webservice|socks|users?|usergroups?)(\.|$)|.*boaprot"
    ),
    "privacy masks": re.compile(r".*(maskwindows|privacymask)"),
}
_MASK_PARENT = re.compile(r"(root|image(\.[^.]*(\.overlay)?)?)?\.?$|.*\*")


def protection_of(name: str) -> str | None:
    """What a parameter or group guards, or None if it may be written."""
    plain = re.sub(r"^(root\.)+", "", name.strip().lower())
    if is_secret_name(name.strip()) or is_secret_name(plain):
        return "credentials"
    return next((reason for reason, pattern in _PROTECTED.items() if pattern.match(plain)), None)


def refuse_protected(name: str) -> None:
    if reason := protection_of(name):
        raise _refusal(name, reason)


def refuse_protected_writes(request: Request) -> None:
    if not request.path.endswith("/param.cgi"):
        return
    form = parse_qsl((request.body or b"").decode(), keep_blank_values=True)
    pairs = [(name, str(value)) for name, value in [*request.query.items(), *form]]
    actions = {value for name, value in pairs if name.lower() == "action"}
    if actions <= {"list", "listdefinitions"}:
        return
    for name, value in pairs:
        for target in value.split(",") if name.lower() in ("group", "template") else [name]:
            refuse_protected(target)
            if name.lower() == "group" and _MASK_PARENT.match(target.strip().lower().removeprefix("root.")):
                raise _refusal(target, "privacy masks")


def _refusal(name: str, reason: str) -> EdgeError:
    return EdgeError(
        Code.PERMISSION_DENIED,
        f"{name} concerns {reason}, which EdgeMCP never changes at any access level.",
        "An administrator can change it in the camera's own web interface.",
    )
