"""daynight.cgi: when the camera switches between day and night."""

from dataclasses import replace

from edgemcp.simulator.device import Api
from edgemcp.simulator.json_cgi import COMMON_CODES, CgiError, JsonCgi, Params
from edgemcp.simulator.profiles import EVERYTHING, MODERN
from edgemcp.simulator.wire import Routes

_CODES = replace(COMMON_CODES, statuses={1100: 500, 2101: 400, 2103: 500, 2104: 500, 2107: 405})
_SHIFT_LEVEL = "ImageSource.I0.DayNight.ShiftLevel"
_OPTIONAL = {"NightDayShiftLevel": 50, "Autotune": True, "NightFilter": "clear"}


class DayNight(Api):
    profiles = MODERN
    discovery = {"daynight": "1.2"}

    def install(self) -> None:
        self._has_options = self.device.profile.name in EVERYTHING
        self.state = {"DayNightDwellTime": 3.0, "NightDayDwellTime": 3.0} | (_OPTIONAL if self._has_options else {})

    def routes(self) -> Routes:
        methods = {"getCapabilities": self._capabilities, "getConfiguration": self._get, "setConfiguration": self._set}
        cgi = JsonCgi("1.2", _CODES, methods)
        not_post = JsonCgi("1.2", replace(_CODES, bad_json=2107), {})
        return {"/axis-cgi/daynight.cgi": lambda request: (cgi if request.method == "POST" else not_post)(request)}

    def _capabilities(self, params: Params) -> object:
        supports = ("AutotuneSupport", "IrPassSupport", "NightDayShiftLevelSupport")
        return [{"channel": _channel(params)} | dict.fromkeys(supports, self._has_options)]

    def _get(self, params: Params) -> object:
        level = int(self.device.parameters[_SHIFT_LEVEL])
        return [{"channel": _channel(params), "DayNightShiftLevel": level} | self.state]

    def _set(self, params: Params) -> object:
        _channel(params)
        changes = {name: _setting(params, name) for name in params.values if name != "channel"}
        if not self._has_options and (unsupported := sorted(changes.keys() & _OPTIONAL)):
            raise CgiError(1100, f"Not supported: {', '.join(unsupported)}")
        if "NightDayShiftLevel" in changes and (self.state | changes)["Autotune"]:
            raise CgiError(1100, "NightDayShiftLevel cannot be set while Autotune is true")
        if "DayNightShiftLevel" in changes:
            self.device.parameters[_SHIFT_LEVEL] = str(changes.pop("DayNightShiftLevel"))
        self.state |= changes
        return self._get(params)


def _channel(params: Params) -> object:
    return params.get("channel", int, among=(0,))


def _setting(params: Params, name: str) -> object:
    match name:
        case "DayNightShiftLevel" | "NightDayShiftLevel":
            return params.get(name, int, between=(0, 100))
        case "DayNightDwellTime" | "NightDayDwellTime":
            return float(params.get(name, float, between=(1, 600)))
        case "Autotune":
            return params.get(name, bool)
        case "NightFilter":
            return params.get(name, str, among=("clear", "irpass"))
    raise params.invalid(name)
