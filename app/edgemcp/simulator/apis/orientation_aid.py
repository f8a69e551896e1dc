"""ptz-orientationaid.cgi: the compass, and a tag for each preset. The wrapper of the tag list is inferred."""

from aiohttp import web

from edgemcp.simulator.apis.ptz import Ptz
from edgemcp.simulator.device import Api
from edgemcp.simulator.json_cgi import ErrorCodes, JsonCgi, Params
from edgemcp.simulator.profiles import EVERYTHING
from edgemcp.simulator.wire import Request, Routes

_CODES = ErrorCodes(version=2003, bad_json=4000, method=2004, missing=4001, invalid=1000)


class OrientationAid(Api):
    profiles = EVERYTHING
    discovery = {"ptz-orientationaid": "2.0"}

    def install(self) -> None:
        self.state = {"version": "2.0", "north": 0.0, "enabled": False, "display": {}}

    def routes(self) -> Routes:
        methods = {
            "setNorth": self._set_north,
            "getCompassState": lambda _: {"enabled": self.state["enabled"]},
            "setCompassState": self._set_compass,
            "listTags": self._list_tags,
            "setTagState": self._set_tags,
        }

        def handle(request: Request) -> web.Response:
            return JsonCgi(self.state["version"], _CODES, methods)(request)

        return {"/axis-cgi/ptz-orientationaid.cgi": handle}

    def _set_north(self, _: Params) -> object:
        self.state["north"] = self.device.api(Ptz).position().pan
        return {}

    def _set_compass(self, params: Params) -> object:
        self.state["enabled"] = params.get("enabled", bool)
        return {}

    def _list_tags(self, _: Params) -> object:
        shown = self.state["display"]
        names = self._names().items()
        return {"tagList": [{"id": tag, "text": name, "display": shown.get(tag, True)} for tag, name in names]}

    def _set_tags(self, params: Params) -> object:
        tags = params.objects("tagList")
        self.state["display"] |= {tag.get("id", str, among=self._names()): tag.get("display", bool) for tag in tags}
        return {}

    def _names(self) -> dict[str, str]:
        return {str(number): preset.name for number, preset in self.device.api(Ptz).presets().items()}
