"""viewarea/info.cgi and viewarea/configure.cgi."""

from edgemcp.simulator.device import Api
from edgemcp.simulator.json_cgi import CgiError, ErrorCodes, JsonCgi, Params
from edgemcp.simulator.profiles import MODERN
from edgemcp.simulator.wire import Routes

_CODES = ErrorCodes(version=101, bad_json=103, method=102, missing=103, invalid=202)
_FIRST_ID = 1000001
_GRID = 8
_MIN_SIZE = 64
_AXES = ("horizontal", "vertical")


def _rectangle(left: int, top: int, width: int, height: int) -> dict[str, int]:
    return {"horizontalOffset": left, "horizontalSize": width, "verticalOffset": top, "verticalSize": height}


class ViewAreas(Api):
    profiles = MODERN
    discovery = {"view-area": "1.0"}

    def install(self) -> None:
        width, height = map(int, self.device.profile.resolutions[0].split("x"))
        self._canvas = {"horizontal": width, "vertical": height}
        self._whole = _rectangle(0, 0, width, height)
        self.state = [self._whole, *(_rectangle(1280, 720, 1280, 720) for _ in self.device.profile.views[1:])]

    def routes(self) -> Routes:
        writes = {"setGeometry": self._set, "resetGeometry": self._reset}
        return {
            "/axis-cgi/viewarea/info.cgi": JsonCgi("1.0", _CODES, {"list": self._list}),
            "/axis-cgi/viewarea/configure.cgi": JsonCgi("1.0", _CODES, writes),
        }

    def _list(self, _: Params) -> object:
        return {
            "viewAreas": [
                {
                    "id": _FIRST_ID + index,
                    "source": 0,
                    "camera": index + 1,
                    "configurable": True,
                    "rectangularGeometry": geometry,
                    "canvasSize": self._canvas,
                    "minSize": dict.fromkeys(_AXES, _MIN_SIZE),
                    "maxSize": self._canvas,
                    "grid": _rectangle(0, 0, _GRID, _GRID),
                }
                for index, geometry in enumerate(self.state)
            ]
        }

    def _set(self, params: Params) -> object:
        index, asked = self._index(params), params.object("viewArea").object("rectangularGeometry")
        geometry: dict[str, int] = {}
        for axis, extent in self._canvas.items():
            offset = asked.get(f"{axis}Offset", int, between=(0, extent))
            size = asked.get(f"{axis}Size", int, between=(_MIN_SIZE, extent - offset))
            geometry |= {f"{axis}Offset": offset - offset % _GRID, f"{axis}Size": size - size % _GRID}
        self.state[index] = geometry
        return self._list(params)

    def _reset(self, params: Params) -> object:
        self.state[self._index(params)] = self._whole
        return self._list(params)

    def _index(self, params: Params) -> int:
        asked = params.object("viewArea").values.get("id")
        if not isinstance(asked, int) or not 0 <= asked - _FIRST_ID < len(self.state):
            raise CgiError(200, "Invalid view area ID")
        return asked - _FIRST_ID
