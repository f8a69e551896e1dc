"""privacymask.cgi: listing masks, and adding and removing them by pixels. They stay in place when the camera turns."""

import re
from datetime import datetime
from typing import Any

from aiohttp import web

from edgemcp.simulator.device import Api
from edgemcp.simulator.parameters import constant
from edgemcp.simulator.profiles import EVERYTHING, MODERN
from edgemcp.simulator.wire import Request, Routes, text_reply

Outlines = tuple[tuple[tuple[float, float], ...], ...]

_WINDOWS = "Image.I0.Overlay.MaskWindows"
_LONGEST_NAME = 128


class PrivacyMasks(Api):
    profiles = MODERN
    discovery = {"privacy-mask": "3.0"}

    def install(self) -> None:
        corners = [{"x": x, "y": y} for x, y in ((90, 40), (300, 40), (300, 200), (90, 200))]
        window = {"id": 0, "name": "Neighbour's window", "enabled": True, "zoomlowlimit": 0, "position": corners}
        self.state: list[dict[str, Any]] = [window] if self.device.profile.name in EVERYTHING else []
        self._earlier: list[tuple[datetime, Outlines]] = []
        """The masks until each change, since a recording keeps those of its own time."""
        properties = {"PrivacyMask": "yes", "Polygon": "yes", "Query": "listpxjson"}
        properties |= {"MaxNbrOfPrivacyMasks": "20", "MaxNbrOfCorners": "10"}
        self.device.parameters.define("Properties.PrivacyMask", {key: constant(v) for key, v in properties.items()})

    def routes(self) -> Routes:
        return {"/axis-cgi/privacymask.cgi": self._handle}

    def outlines(self, at: datetime) -> Outlines:
        """Returns the masks that were drawn at that time, in fractions of the picture before its rotation."""
        return next((outlines for until, outlines in self._earlier if at < until), self._present())

    def remove_all(self) -> None:
        for mask in list(self.state):
            self._remove(mask)

    def _present(self) -> Outlines:
        width, height = map(int, self.device.profile.resolutions[0].split("x"))
        shown = [mask["position"] for mask in self.state if mask["enabled"]]
        return tuple(tuple((corner["x"] / width, corner["y"] / height) for corner in corners) for corners in shown)

    def _property(self, name: str) -> str:
        return self.device.parameters[f"Properties.PrivacyMask.{name}"]

    def _handle(self, request: Request) -> web.Response:
        args = request.args
        if args.get("imagesource", "0") != "0":
            return _error("Invalid query or image source")
        if "action" not in args:
            is_offered = args.get("query") == "listpxjson" and "listpxjson" in self._property("Query").split(",")
            return web.json_response({"listpx": self.state}) if is_offered else _error("Invalid query or image source")
        named = next((mask for mask in self.state if mask["name"] == args.get("name")), None)
        if args["action"] == "remove" and named:
            self._remove(named)
        elif args["action"] != "add" or named:
            return _error("Invalid action or name")
        elif problem := self._add(args):
            return _error(problem)
        return web.Response(status=204)

    def _add(self, args: dict[str, str]) -> str | None:
        """Returns what is wrong with the request, if anything."""
        name, polygon, zoom = args.get("name", ""), args.get("pxpolygon", ""), args.get("zoomlowlimit", "0")
        if not 0 < len(name) <= _LONGEST_NAME or not re.fullmatch(r"1?\d{1,4}", zoom):
            return "Invalid name or zoomlowlimit"
        if len(self.state) >= int(self._property("MaxNbrOfPrivacyMasks")):
            return "Too many masks"
        if not re.fullmatch(r"-?\d+,-?\d+(:-?\d+,-?\d+){2,}", polygon):
            return "Invalid pxpolygon"
        corners = [(int(x), int(y)) for x, y in (pair.split(",") for pair in polygon.split(":"))]
        if not self._takes(corners):
            return "Invalid pxpolygon"
        tree = self.device.parameters
        entry = tree.add(_WINDOWS, tree.templates["0_maskwindows"])
        tree[f"{_WINDOWS}.{entry}.Name"], tree[f"{_WINDOWS}.{entry}.Enabled"] = name, "yes"
        self._earlier.append((self.device.now(), self._present()))
        mask = {"id": int(entry[1:]), "name": name, "enabled": True, "zoomlowlimit": int(zoom)}
        self.state.append(mask | {"position": [{"x": x, "y": y} for x, y in corners]})
        return None

    def _takes(self, corners: list[tuple[int, int]]) -> bool:
        """Corners run clockwise. Without polygons they are a rectangle's, from its top left."""
        if self._property("Polygon") != "yes":
            (left, top), (right, bottom) = min(corners), max(corners)
            return corners == [(left, top), (right, top), (right, bottom), (left, bottom)]
        area = sum(corners[at - 1][0] * y - x * corners[at - 1][1] for at, (x, y) in enumerate(corners))
        return area > 0 and len(corners) <= int(self._property("MaxNbrOfCorners"))

    def _remove(self, mask: dict[str, Any]) -> None:
        self._earlier.append((self.device.now(), self._present()))
        self.state.remove(mask)
        self.device.parameters.remove(f"{_WINDOWS}.M{mask['id']}")


def _error(message: str) -> web.Response:
    return text_reply(f"Error:\n{message}\n")
