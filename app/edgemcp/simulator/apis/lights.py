"""lightcontrol.cgi: the built-in IR and white lights."""

from collections.abc import Callable
from functools import partial
from typing import Any

from edgemcp.simulator.device import Api
from edgemcp.simulator.json_cgi import CgiError, ErrorCodes, JsonCgi, Params
from edgemcp.simulator.parameters import constant
from edgemcp.simulator.profiles import EVERYTHING, MODERN
from edgemcp.simulator.wire import Routes

_CODES = ErrorCodes(version=2003, bad_json=4000, method=2004, missing=4001, invalid=4002)
_HIGHEST = {"led0": 100, "led1": 50}


def _light(kind: str, *, automatic: bool) -> dict[str, Any]:
    return {
        "lightType": kind,
        "enabled": True,
        "synchronizeDayNightMode": automatic,
        "lightState": False,
        "automaticIntensityMode": automatic,
        "automaticAngleOfIlluminationMode": False,
        "nrOfLEDs": 2,
        "error": False,
        "errorInfo": "",
    }


class Lights(Api):
    """The box camera has the CGI and no lamp, as real cameras may."""

    profiles = MODERN
    discovery = {"light-control": "1.1"}

    def install(self) -> None:
        lights = {"led0": _light("IR", automatic=True), "led1": _light("WHITE", automatic=False)}
        self.state = {
            "lights": lights if self.device.profile.name in EVERYTHING | {"factory"} else {},
            "manual": dict.fromkeys(lights, 50),
        }
        self.device.parameters.define("Properties.LightControl", {"LightControl2": constant("yes")})

    def routes(self) -> Routes:
        methods: dict[str, Callable[[Params], object]] = {
            "getLightInformation": lambda _: {"items": [{"lightID": key} | it for key, it in self._lights().items()]},
            "getLightStatus": lambda params: {"status": self._named(params)["lightState"]},
            "activateLight": partial(self._switch, on=True),
            "deactivateLight": partial(self._switch, on=False),
            "getValidIntensity": lambda params: {"ranges": [{"low": 0, "high": _HIGHEST[self._id(params)]}]},
            "getManualIntensity": lambda params: {"intensity": self.state["manual"][self._id(params)]},
            "getCurrentIntensity": self._current,
            "setManualIntensity": self._set_manual,
            "setAutomaticIntensityMode": self._set_automatic,
        }
        return {"/axis-cgi/lightcontrol.cgi": JsonCgi("1.1", _CODES, methods)}

    def _lights(self) -> Any:
        if not self.state["lights"]:
            raise CgiError(1005, "No light hardware found")
        return self.state["lights"]

    def _id(self, params: Params) -> str:
        if (key := params.get("lightID", str)) not in self._lights():
            raise CgiError(1002, "The device has no such lightID")
        return str(key)

    def _named(self, params: Params) -> Any:
        return self._lights()[self._id(params)]

    def _switch(self, params: Params, *, on: bool) -> object:
        light = self._named(params)
        if on and not light["enabled"]:
            raise CgiError(1009, "The light is disabled")
        light["lightState"] = on
        return {}

    def _current(self, params: Params) -> object:
        key, light = self._id(params), self._named(params)
        level = _HIGHEST[key] if light["automaticIntensityMode"] else self.state["manual"][key]
        return {"intensity": level if light["lightState"] else 0}

    def _set_manual(self, params: Params) -> object:
        key, intensity = self._id(params), params.get("intensity", int)
        if not 0 <= intensity <= _HIGHEST[key]:
            raise CgiError(1003, "The intensity is out of range")
        self.state["manual"][key] = intensity
        return {}

    def _set_automatic(self, params: Params) -> object:
        self._named(params)["automaticIntensityMode"] = params.get("enabled", bool)
        return {}
