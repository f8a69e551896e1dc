"""dynamicoverlay/dynamicoverlay.cgi: text and image overlays."""

import re
from collections.abc import Callable, Collection
from functools import partial
from itertools import count
from typing import Any

from aiohttp import web

from edgemcp.simulator.apis.clock import Clock
from edgemcp.simulator.device import Api
from edgemcp.simulator.json_cgi import CgiError, ErrorCodes, JsonCgi, Params
from edgemcp.simulator.parameters import constant
from edgemcp.simulator.wire import Request, Routes

_CODES = ErrorCodes(version=100, bad_json=200, method=203, missing=102, invalid=103)
_SLOTS = 8
_IMAGES = ("/etc/overlays/axis(128x44).ovl", "/etc/overlays/logo(200x80).ovl")
_PLACES = {
    "topLeft": (-1, -1),
    "top": (0, -1),
    "topRight": (1, -1),
    "bottomLeft": (-1, 1),
    "bottom": (0, 1),
    "bottomRight": (1, 1),
}
_COLORS = ("black", "white", "red", "transparent", "semiTransparent")
_CAPABILITIES = {
    "maxFontSize": 200,
    "maxImageHeight": 2160,
    "maxImageSize": 2073600,
    "maxImageWidth": 3840,
    "maxTextLength": 512,
    "minFontSize": 16,
    "numAvailableSlots": _SLOTS,
    "rotationSupported": True,
    "scrollingTextSupported": True,
    "slotsPerImageOverlay": 1,
    "slotsPerOverlay": 1,
    "slotsPerTextOverlay": 1,
    "supportedReferences": ["channel"],
}
# What a request can set in each kind of overlay, with the defaults.
_SETTINGS: dict[str, dict[str, Any]] = {
    "text": {
        "text": "",
        "position": [0.0, 0.0],
        "fontSize": 48,
        "textColor": "black",
        "textBGColor": "transparent",
        "textOLColor": "transparent",
        "rotation": 0,
        "scrollSpeed": 0,
        "reference": "channel",
    },
    "overlayPath": {"overlayPath": "", "position": [0.0, 0.0]},
}


def _whole(low: int, high: int) -> Callable[[Any], bool]:
    return lambda value: type(value) is int and low <= value <= high


def _is_position(value: Any) -> bool:
    if isinstance(value, list):
        return len(value) == 2 and all(type(axis) in (int, float) and -1 <= axis <= 1 for axis in value)
    return isinstance(value, str) and value in _PLACES


# The error code and the test of each key.
_CHECKS: dict[str, tuple[int, Callable[[Any], bool]]] = {
    "position": (303, _is_position),
    "text": (304, lambda value: isinstance(value, str) and len(value) <= 512),
    "overlayPath": (305, _IMAGES.__contains__),
    "textColor": (306, _COLORS.__contains__),
    "textBGColor": (307, _COLORS.__contains__),
    "textOLColor": (308, _COLORS.__contains__),
    "fontSize": (309, _whole(16, 200)),
    "scrollSpeed": (310, _whole(-20, 20)),
    "reference": (313, ("channel",).__contains__),
    "rotation": (321, _whole(-180, 180)),
}


class Overlays(Api):
    """An overlay's kind is told by its key `text` or `overlayPath`."""

    discovery = {"dynamicoverlay": "1.8"}
    state: dict[int, dict[str, Any]]

    def install(self) -> None:
        self.state = {}
        date = {"text": "Yard %F", "position": "topLeft", "textColor": "white", "textOLColor": "black"}
        self._add("text", Params({"camera": 1} | date, _CODES))
        self._add("overlayPath", Params({"camera": 1, "overlayPath": _IMAGES[0], "position": [0.8, -0.9]}, _CODES))
        properties = {"DynamicOverlay": constant("yes"), "Version": constant("1.8")}
        self.device.parameters.define("Properties.DynamicOverlay", properties)

    def routes(self) -> Routes:
        return {"/axis-cgi/dynamicoverlay/dynamicoverlay.cgi": self._answer}

    def texts(self, camera: int) -> list[dict[str, Any]]:
        """A view's text overlays as they are drawn: with coordinates, and with the commoner codes expanded."""
        now, serial = self.device.api(Clock).local(self.device.now()), self.device.profile.serial
        codes = {"%%": "%", "##": "#", "%F": now.date().isoformat(), "%T": f"{now:%H:%M:%S}"}
        codes |= {"#M": ":".join(re.findall("..", serial)), "#n": self.device.parameters["Network.HostName"]}
        codes |= {f"%{letter}": now.strftime(f"%{letter}") for letter in "aAbBcdHIjmMpSxXyYzZ"}
        return [
            overlay
            | {
                "text": re.sub("[%#].", lambda code: codes.get(code[0], code[0]), overlay["text"]),
                "position": _PLACES.get(str(overlay["position"]), overlay["position"]),
            }
            for overlay in self.state.values()
            if overlay["camera"] == camera and "text" in overlay
        ]

    def _answer(self, request: Request) -> web.Response:
        methods: dict[str, Callable[[Params], object]] = {
            "list": lambda params: self._list(params, has_params="params" in request.json),
            "getOverlayCapabilities": lambda params: self._checked(params, ()) | _CAPABILITIES,
            "addText": partial(self._add, "text"),
            "addImage": partial(self._add, "overlayPath"),
            "setText": partial(self._set, "text"),
            "setImage": partial(self._set, "overlayPath"),
            "remove": self._remove,
        }
        return JsonCgi("1.8", _CODES, methods)(request)

    def _checked(self, params: Params, required: Collection[str], optional: Collection[str] = ()) -> dict[str, Any]:
        if not all(name in params for name in required):
            raise _missing()
        checks = _CHECKS | {
            "camera": (301, _whole(1, len(self.device.profile.views))),
            "identity": (302, lambda value: type(value) is int and value in self.state),
        }
        for name, value in params.values.items():
            if name not in required and name not in optional:
                raise params.invalid(name)
            code, accepts = checks[name]
            if not accepts(value):
                raise CgiError(code, f"Invalid value for parameter {name}")
        return params.values

    def _list(self, params: Params, *, has_params: bool) -> object:
        if not has_params:
            raise _missing()
        wanted = self._checked(params, (), ("camera", "identity"))
        found = [overlay for overlay in self.state.values() if wanted.items() <= overlay.items()]
        return {
            "imageFiles": _IMAGES,
            "imageOverlays": [overlay | {"scalable": False} for overlay in found if "overlayPath" in overlay],
            "textOverlays": [overlay | _measures(overlay) for overlay in found if "text" in overlay],
        }

    def _add(self, kind: str, params: Params) -> object:
        given = self._checked(params, ("camera", kind), _SETTINGS[kind])
        if sum(overlay["camera"] == given["camera"] for overlay in self.state.values()) >= _SLOTS:
            raise CgiError(300, "Unable to create overlay (limit reached)")
        identity = next(number for number in count(1) if number not in self.state)
        self.state[identity] = _SETTINGS[kind] | given | {"identity": identity, "visible": True, "zIndex": 0}
        return {"camera": given["camera"], "identity": identity}

    def _set(self, kind: str, params: Params) -> object:
        given = self._checked(params, ("identity",), _SETTINGS[kind])
        if kind not in self.state[given["identity"]]:
            raise CgiError(302, "Invalid value for parameter identity")
        self.state[given["identity"]] |= given
        return {}

    def _remove(self, params: Params) -> object:
        del self.state[self._checked(params, ("identity",))["identity"]]
        return {}


def _missing() -> CgiError:
    return CgiError(_CODES.missing, "Mandatory parameter(s) missing")


def _measures(overlay: dict[str, Any]) -> dict[str, object]:
    length, height = len(overlay["text"]), overlay["fontSize"]
    return {"scalable": True, "textLength": length, "size": [max(16, length * height // 2), height]}
