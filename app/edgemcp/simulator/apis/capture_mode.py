"""capturemode.cgi. A new mode becomes the current one at the next boot."""

from aiohttp import web

from edgemcp.simulator.device import Api
from edgemcp.simulator.json_cgi import ErrorCodes, JsonCgi, Params
from edgemcp.simulator.profiles import MODERN
from edgemcp.simulator.wire import Request, Routes

_CODES = ErrorCodes(version=4001, bad_json=4000, method=4001, missing=4001, invalid=4001)
_FRAME_RATES = (30, 60)


class CaptureMode(Api):
    profiles = MODERN
    discovery = {"capture-mode": "1.0"}

    def install(self) -> None:
        self.state = {"before": 0, "chosen": 0, "chosen_in_boot": self.device.boot_id}

    def routes(self) -> Routes:
        return {"/axis-cgi/capturemode.cgi": self._answer}

    def _answer(self, request: Request) -> web.Response:
        # The setter's arguments stand beside the method, not in `params`.
        methods = {"getCaptureModes": self._list, "setCaptureMode": lambda _: self._set(Params(request.json, _CODES))}
        return JsonCgi("1.0", _CODES, methods)(request)

    @property
    def _current(self) -> object:
        return self.state["before" if self.state["chosen_in_boot"] == self.device.boot_id else "chosen"]

    def _list(self, _: Params) -> object:
        size = self.device.profile.resolutions[0]
        modes = [
            {"captureModeId": key, "enabled": key == self._current, "description": f"{size} (16:9) @ {fps} fps"}
            | ({"maxFPS": fps} if key == self._current else {})
            for key, fps in enumerate(_FRAME_RATES)
        ]
        return [{"channel": 0, "captureMode": modes}]

    def _set(self, message: Params) -> object:
        message.get("channel", int, among=(0,))
        chosen = message.get("captureModeId", int, among=range(len(_FRAME_RATES)))
        self.state = {"before": self._current, "chosen": chosen, "chosen_in_boot": self.device.boot_id}
        return {}
