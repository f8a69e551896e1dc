"""findmydevice.cgi, featureflag.cgi and regionalsettings.cgi."""

import time

from edgemcp.simulator.device import Api
from edgemcp.simulator.json_cgi import COMMON_CODES, CgiError, ErrorCodes, JsonCgi, Params
from edgemcp.simulator.parameters import constant
from edgemcp.simulator.profiles import EVERYTHING, MODERN
from edgemcp.simulator.wire import Routes

_FLAGS = {"sim.new_player": "Use the new video player.", "sim.verbose_storage": "Log every write to a disk."}


class FindMyDevice(Api):
    profiles = EVERYTHING
    discovery = {"findmydevice": "1.1"}

    def install(self) -> None:
        self.state = {"until": 0.0}

    def routes(self) -> Routes:
        return {"/axis-cgi/findmydevice.cgi": JsonCgi("1.1", COMMON_CODES, {"find": self._find, "stop": self._stop})}

    def _find(self, params: Params) -> object:
        seconds = params.get("duration", int, between=(1, 3600)) if "duration" in params else 10
        if time.monotonic() < self.state["until"]:
            raise CgiError(2201, "Busy, already performing method")
        self.state["until"] = time.monotonic() + seconds
        return {}

    def _stop(self, _: Params) -> object:
        self.state["until"] = 0.0
        return {}


class FeatureFlags(Api):
    profiles = MODERN
    discovery = {"feature-flag": "1.0"}

    def install(self) -> None:
        self.state = dict.fromkeys(_FLAGS, False)

    def routes(self) -> Routes:
        methods = {"listAll": self._list, "get": self._get, "set": self._set}
        return {"/axis-cgi/featureflag.cgi": JsonCgi("1.0", COMMON_CODES, methods)}

    def _known(self, name: object) -> str:
        if not isinstance(name, str) or name not in self.state:
            raise CgiError(2200, "Flag does not exist")
        return name

    def _list(self, _: Params) -> object:
        return {
            "flags": [
                {"name": name, "value": value, "description": _FLAGS[name], "defaultValue": False}
                for name, value in self.state.items()
            ]
        }

    def _get(self, params: Params) -> object:
        return {"flagValues": {name: self.state[name] for name in map(self._known, params.get("names", list))}}

    def _set(self, params: Params) -> object:
        values = params.object("flagValues")
        self.state |= {self._known(name): values.get(name, bool) for name in values.values}
        return {"result": "Success"}


class RegionalSettings(Api):
    profiles = EVERYTHING
    discovery = {"regional-settings": "1.0"}

    def install(self) -> None:
        self.state = {"units": {"length": "metric"}}
        self.device.parameters.define("Properties.RegionalSettings", {"RegionalSettings": constant("yes")})

    def routes(self) -> Routes:
        codes = ErrorCodes(version=1001, bad_json=1004, method=1002, missing=1003, invalid=1003)
        methods = {"getRegionalSettings": lambda _: self.state, "setRegionalSettings": self._set}
        return {"/axis-cgi/regionalsettings.cgi": JsonCgi("1.0", codes, methods)}

    def _set(self, params: Params) -> None:
        self.state = {"units": {"length": params.object("units").get("length", str, among=("metric", "us_customary"))}}
