"""PTZ control over WebSocket. Only `continuousMove` is known; the replies and the other method are made up."""

from typing import Any

from aiohttp import web

from edgemcp.simulator.apis.data_hub import DataHub, HubClient
from edgemcp.simulator.apis.ptz import TOP_SPEED, Ptz
from edgemcp.simulator.device import Api
from edgemcp.simulator.json_cgi import CgiError, Params
from edgemcp.simulator.json_rpc import RPC_CODES, RpcConversation
from edgemcp.simulator.profiles import EVERYTHING
from edgemcp.simulator.wire import Request, Routes, html_reply

_MOVE_SECONDS = 180
# Each speed's axis, its limit, and the percent that `Ptz.drive` takes for one unit of it.
_SPEEDS = {
    "panSpeedDeg": ("pan", TOP_SPEED, 100 / 60),
    "tiltSpeedDeg": ("tilt", TOP_SPEED, 100 / 60),
    "zoomSpeedNormalized": ("zoom", 1, 100),
}


class PtzSocket(Api):
    profiles = EVERYTHING
    discovery = {"ptz-control-websocket": "1.0"}

    def routes(self) -> Routes:
        return {"/vapix/ws/v1": self._open}

    def _open(self, request: Request) -> web.StreamResponse:
        if request.query.get("apis") == "data-hub":
            return HubClient(self.device.api(DataHub))
        if request.query.get("apis") != "ptz-control-ws":
            return html_reply(400, "400 Bad Request")
        return _Control(self.device.api(Ptz))


class _Control(RpcConversation):
    """Closing it does not stop a move."""

    def __init__(self, ptz: Ptz) -> None:
        super().__init__()
        self._ptz = ptz

    def run(self, asked: dict[str, Any]) -> object:
        if asked.get("method") not in ("ptz-control-ws_v1:continuousMove", "ptz-control-ws_v1:getCapabilities"):
            raise CgiError(RPC_CODES.method, "Method not found")
        params = Params(asked, RPC_CODES).object("params")
        channels = [channel for channel, head in self._ptz.state.items() if head.mechanical]
        if asked["method"].endswith("getCapabilities"):
            wanted = [params.get("channel", int, among=channels)] if "channel" in params else channels
            ranges = {name: {"min": -top, "max": top} for name, (_, top, _) in _SPEEDS.items()}
            return {"channels": [{"channel": channel, **ranges} for channel in wanted]}
        channel = params.get("channel", int, among=channels)
        speeds = {
            axis: params.get(name, float, between=(-top, top)) * unit for name, (axis, top, unit) in _SPEEDS.items()
        }
        for axis, percent in speeds.items():
            self._ptz.drive(axis, percent, channel, _MOVE_SECONDS)
        return {}
