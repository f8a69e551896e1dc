"""The parameters that no caller may write. Every request passes this check, so no tool can go round it."""

import json
import posixpath
import re
from typing import Any
from urllib.parse import parse_qsl, unquote

from edgemcp.common.redaction import is_secret_name
from edgemcp.errors import Code, EdgeError
from edgemcp.vapix.exchange import Request
from edgemcp.vapix.parameters.tree import imported_parameters

_PROTECTED = {
    "who can reach the camera": re.compile(
        r"(network|https|snmp|system|remoteservice|webservice|socks|users?|usergroups?)(collection)?(\.|$)|.*boaprot"
    ),
    "privacy masks": re.compile(r".*(maskwindows|privacymask)"),
}
_MASK_PARENT = re.compile(r"(root|image(\.[^.]*(\.overlay)?)?)?\.?$|.*\*")
# The REST APIs that hold the same settings under names of their own.
_PROTECTED_APIS = {
    "who can reach the camera": re.compile(
        r"network-settings|firewall|virtualhost|unified-proxy-configuration|snmp|cert(-est)?|crypto-policy"
    ),
    "credentials": re.compile(r"user-management|ssh|oidcsetup|oauth-ccgrant"),
    "privacy masks": re.compile(r"privacy-?mask.*"),
}


def protection_of(name: str) -> str | None:
    """What a parameter or group guards, or None if it may be written."""
    plain = re.sub(r"^(root\.)+", "", name.strip().lower())
    if is_secret_name(name.strip()) or is_secret_name(plain):
        return "credentials"
    return next((reason for reason, pattern in _PROTECTED.items() if pattern.match(plain)), None)


def refuse_protected(name: str) -> None:
    if reason := protection_of(name):
        raise protected(name, reason)


def plain_path(request: Request) -> str:
    """Returns the path decoded, in lower case and without dot segments."""
    return posixpath.normpath("/" + unquote(request.path).lower().lstrip("/"))


def cgi_arguments(request: Request) -> list[tuple[str, str]]:
    """Returns the arguments of the query and of the form."""
    form = parse_qsl((request.body or b"").decode(), keep_blank_values=True)
    return [(name, str(value)) for name, value in [*request.query.items(), *form]]


def refuse_protected_writes(request: Request) -> None:
    path = plain_path(request)
    if path.endswith("/param.cgi"):
        _check_param_cgi(request)
    elif path.startswith("/config/rest") and request.method != "GET":
        _check_rest(request, re.findall(r"[^/.]+", path)[2:])


def _check_param_cgi(request: Request) -> None:
    pairs = cgi_arguments(request)
    actions = {value for name, value in pairs if name.lower() == "action"}
    if actions <= {"list", "listdefinitions"}:
        return
    for name, value in pairs:
        for target in value.split(",") if name.lower() in ("group", "template") else [name]:
            refuse_protected(target)
            if name.lower() == "group" and _MASK_PARENT.match(target.strip().lower().removeprefix("root.")):
                raise protected(target, "privacy masks")


def _check_rest(request: Request, node: list[str]) -> None:
    api = node[0] if node else ""
    if api == "$import":
        body = _import_body(request)
        # Any other type of import resets what it does not name.
        if "options" in body or dict(request.query).get("importType", "merge") != "merge":
            raise protected("An import that resets the device's settings", "who can reach the camera")
        for key, data in body["data"].items():
            _check_import(key.strip().lower().partition(".")[0], data)
    elif api in ("param", "$all", ""):
        # These are written by import alone, so what another write would reach is not known.
        if api != "param" or node[2:] != ["$import"]:
            raise protected(request.path, "parameters that cannot be checked")
        _check_import(api, _import_body(request)["data"])
    else:
        _refuse_protected_api(api)


def _check_import(api: str, data: object) -> None:
    _refuse_protected_api(api)
    if api == "param":
        for name in imported_parameters(data):
            refuse_protected(name)


def _refuse_protected_api(api: str) -> None:
    for reason, pattern in _PROTECTED_APIS.items():
        if pattern.fullmatch(api):
            raise protected(f"The API {api}", reason)


def _import_body(request: Request) -> dict[str, Any]:
    try:
        body = json.loads(request.body or b"")
    except ValueError:
        body = None
    if not isinstance(body, dict) or not isinstance(body.get("data"), dict):
        raise EdgeError(Code.INVALID_ARGUMENT, "An import must be JSON with an object as its data.")
    return body


def protected(name: str, reason: str) -> EdgeError:
    if reason == "privacy masks":
        message = f"{name} concerns privacy masks, which EdgeMCP never changes this way at any access level."
        hint = "Use privacy_mask_add or privacy_mask_remove, or the camera's own web interface."
        return EdgeError(Code.PERMISSION_DENIED, message, hint)
    return EdgeError(
        Code.PERMISSION_DENIED,
        f"{name} concerns {reason}, which EdgeMCP never changes at any access level.",
        "An administrator can change it in the camera's own web interface.",
    )
