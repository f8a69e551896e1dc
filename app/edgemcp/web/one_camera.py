"""What belongs to one camera. A fleet has no camera of its own, and refuses it."""

from collections.abc import Mapping
from typing import Any

from aiohttp import web

from edgemcp.errors import Code, EdgeError
from edgemcp.web.routing import Routes

_LOGIN = "A camera's address and login are in the inventory."
_ON_THE_CAMERA = "Use the console of that camera's own EdgeMCP."
# Not the vision model's settings: scene_query uses them for the cameras that are reached by a login.
_SETTINGS = {"vapix": _LOGIN, "journal": _ON_THE_CAMERA, "webhook": _ON_THE_CAMERA, "mqtt": _ON_THE_CAMERA}
_CGIS = {
    "/selftest.cgi": "The self-test",
    "/journal.cgi": "The journal",
    "/vision.cgi": "The vision model's test",
    "/watches.cgi": "A watch",
}


def refusal(what: str) -> EdgeError:
    return EdgeError(Code.NOT_SUPPORTED, f"{what} belongs to one camera, and this is a fleet. {_ON_THE_CAMERA}")


def is_camera_setting(key: str) -> bool:
    return key.startswith(tuple(_SETTINGS))


def refuse_camera_settings(changes: Mapping[str, Any], current: Mapping[str, Any]) -> None:
    """What changes nothing passes, so that a form can post back what it got."""
    for prefix, instead in _SETTINGS.items():
        if keys := [key for key, value in changes.items() if key.startswith(prefix) and value != current.get(key, "")]:
            message = f"{', '.join(keys)[:200]} would have no effect in a fleet, so nothing was changed. {instead}"
            raise EdgeError(Code.NOT_SUPPORTED, message)


def refusing_camera_cgis(routes: Routes) -> Routes:
    async def refuse(request: web.Request) -> web.Response:
        raise refusal(next(what for path, what in _CGIS.items() if path in request.path))

    return {**routes, **{path: dict.fromkeys(routes[path], refuse) for path in _CGIS}}
