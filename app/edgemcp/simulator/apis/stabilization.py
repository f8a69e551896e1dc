"""Image stabilization, as a JSON CGI and as the parameters that it replaces. Axis publishes no path for the CGI."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from edgemcp.simulator.device import Api
from edgemcp.simulator.json_cgi import COMMON_CODES, CgiError, JsonCgi, Params
from edgemcp.simulator.parameters import choice, integer
from edgemcp.simulator.profiles import EVERYTHING, MODERN
from edgemcp.simulator.wire import Routes

_CODES = replace(COMMON_CODES, statuses=dict.fromkeys((1100, 1200, 2100, 2101, 2102, 2103, 2104), 400))
_STABILIZER = "ImageSource.I0.Sensor.Stabilizer"
_KEYS = {"Enabled": "enabled", "Type": "type", "EISMargin": "margin", "EISDemo": "demo"}
_FOCAL_LENGTHS = (4000, 70000)


class Stabilization(Api):
    profiles = MODERN
    discovery = {"image-stabilization": "1.0"}

    def install(self) -> None:
        self._has_options = self.device.profile.name in EVERYTHING
        self.state = {"type": "EIS", "demo": False}
        members = {"Stabilizer": choice("off", "off on"), "StabilizerMargin": integer(50, 0, 9999)}
        if self._has_options:
            members["StabilizerFocalLength"] = integer(10000, *_FOCAL_LENGTHS)
        self.device.parameters.define("ImageSource.I0.Sensor", members)

    def routes(self) -> Routes:
        methods: dict[str, Callable[[Params], object]] = {"getCapabilities": self._capabilities}
        for name, key in (_KEYS | ({"EISFocalLength": "focalLength"} if self._has_options else {})).items():
            methods |= {f"get{name}": partial(self._get, key), f"set{name}": partial(self._set, key)}
        return {"/axis-cgi/imagestabilization.cgi": JsonCgi("1.0", _CODES, methods)}

    def _capabilities(self, _: Params) -> object:
        channel = {"id": 0, "EISSupport": True, "OISSupport": self._has_options, "manualFocalLength": self._has_options}
        if self._has_options:
            channel |= {"minFocalLength": _FOCAL_LENGTHS[0], "maxFocalLength": _FOCAL_LENGTHS[1]}
        return {"channels": [channel]}

    def _get(self, key: str, params: Params) -> object:
        params.get("id", int, among=(0,))
        tree = self.device.parameters
        if key in self.state:
            return {key: self.state[key]}
        if key == "enabled":
            return {key: tree[_STABILIZER] != "off"}
        return {key: int(tree[_STABILIZER + key[0].upper() + key[1:]])}

    def _set(self, key: str, params: Params) -> object:
        params.get("id", int, among=(0,))
        tree = self.device.parameters
        match key:
            case "enabled":
                tree[_STABILIZER] = "on" if params.get(key, bool) else "off"
            case "margin":
                tree[f"{_STABILIZER}Margin"] = str(params.get(key, int, between=(0, 9999)))
            case "focalLength":
                tree[f"{_STABILIZER}FocalLength"] = str(params.get(key, int, between=_FOCAL_LENGTHS))
            case "demo":
                self.state[key] = params.get(key, bool)
            case _:
                if params.get(key, str) not in (("EIS", "OIS") if self._has_options else ("EIS",)):
                    raise CgiError(1200, "Invalid stabilization type")
                self.state[key] = params.get(key, str)
        return {}
