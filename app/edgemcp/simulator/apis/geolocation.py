"""geolocation/get.cgi and set.cgi. Coordinates are kept as they were written."""

import re
from xml.etree.ElementTree import Element

from aiohttp import web

from edgemcp.simulator.device import Api
from edgemcp.simulator.parameters import constant
from edgemcp.simulator.profiles import MODERN
from edgemcp.simulator.wire import Request, Routes, element, xml_reply

_MINUTES_AND_SECONDS = r"([0-5]\d){0,2}(\.\d+)?"
_VALUES = {
    "lat": rf"[-+]?([0-8]\d{_MINUTES_AND_SECONDS}|90(00){{0,2}}(\.0+)?)",
    "lng": rf"[-+]?((0\d\d|1[0-7]\d){_MINUTES_AND_SECONDS}|180(00){{0,2}}(\.0+)?)",
    "heading": r"[12]?\d?\d|3[0-5]\d|360",
    "text": r"[^\x00-\x1f]*",
}


class Geolocation(Api):
    profiles = MODERN

    def install(self) -> None:
        self.state = {}
        members = {"Geolocation": constant("yes"), "Version": constant("1.0")}
        self.device.parameters.define("Properties.Geolocation", members)

    def routes(self) -> Routes:
        return {"/axis-cgi/geolocation/get.cgi": self._get, "/axis-cgi/geolocation/set.cgi": self._set}

    def _get(self, _: Request) -> web.Response:
        position = element(
            "GetSuccess",
            element("Location", *(element(tag, self.state.get(tag.lower(), "0")) for tag in ("Lat", "Lng", "Heading"))),
            element("Text", self.state.get("text", "")),
            element("ValidPosition", str("lat" in self.state and "lng" in self.state).lower()),
            element("ValidHeading", str("heading" in self.state).lower()),
        )
        return _reply("Success", position)

    def _set(self, request: Request) -> web.Response:
        if not request.args or request.args.keys() - _VALUES.keys():
            return _failure("1", "Invalid parameter")
        if not all(re.fullmatch(_VALUES[name], value, re.ASCII) for name, value in request.args.items()):
            return _failure("2", "Invalid value")
        self.state |= request.args
        return _reply("Success", element("GeneralSuccess"))


def _reply(outcome: str, content: Element) -> web.Response:
    return xml_reply(element("PositionResponse", element(outcome, content), SchemaVersion="1.0"))


def _failure(code: str, text: str) -> web.Response:
    return _reply("Error", element("SetError", element("ErrorCode", code), element("ErrorDescription", text)))
