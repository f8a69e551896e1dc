"""ptz-autotracking/*.cgi. Its errors have a code and no message, and every request needs `params`."""

import json
from functools import partial

from aiohttp import web

from edgemcp.simulator.device import Api
from edgemcp.simulator.json_cgi import CgiError, ErrorCodes, JsonCgi, Params
from edgemcp.simulator.profiles import EVERYTHING
from edgemcp.simulator.wire import Request, Routes

_CODES = ErrorCodes(version=1006, bad_json=1001, method=1003, missing=1005, invalid=1006)
_OBJECTS_IN_VIEW = (57, 58)
_SETTINGS = {
    "minObjectSize": {"width": 5, "height": 5, "enabled": True},
    "minObjectLifespan": {"time": 2, "enabled": True},
    "profiles": [{"id": 1, "name": "Gate", "preset": 2, "enabled": True}],
}


class Autotracker(Api):
    profiles = EVERYTHING
    discovery = {"autotracking-2": "1.0"}

    def install(self) -> None:
        self.state = {"active": True, "enabled": False, "targetId": -1}

    def routes(self) -> Routes:
        reads = {
            "getApplicationSettings": lambda _: {"service": {"active": self.state["active"]}},
            "getAutotrackingSettings": lambda _: _SETTINGS,
            "getAutotrackingState": lambda _: {"enabled": self.state["enabled"]},
            "getAutotrackingTarget": lambda _: {"targetId": self.state["targetId"]},
        }
        writes = {"setAutotrackingState": self._set_state, "setAutotrackingTarget": self._set_target}
        return {
            f"/axis-cgi/ptz-autotracking/{role}.cgi": partial(_handle, JsonCgi("1.0", _CODES, methods))
            for role, methods in (("viewer", reads), ("operator", reads | writes), ("admin", reads | writes))
        }

    def _set_state(self, params: Params) -> object:
        self.state["enabled"] = params.get("enabled", bool)
        return {}

    def _set_target(self, params: Params) -> object:
        target = params.get("targetId", int)
        if not self.state["active"]:
            raise CgiError(1110, "")
        if target not in (-1, *_OBJECTS_IN_VIEW):
            raise CgiError(1101, "")
        self.state["targetId"] = target
        return {}


def _handle(cgi: JsonCgi, request: Request) -> web.Response:
    if isinstance(request.json, dict) and "params" not in request.json:
        return web.json_response({"apiVersion": "1.0", "method": request.json.get("method"), "error": {"code": 1004}})
    reply = json.loads(cgi(request).text or "")
    reply.get("error", {}).pop("message", None)
    return web.json_response(reply)
