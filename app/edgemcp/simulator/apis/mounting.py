"""How the camera is mounted: what its accelerometer says, and what a fisheye is told."""

from functools import partial

from aiohttp import web

from edgemcp.simulator.device import Api
from edgemcp.simulator.parameters import choice, constant
from edgemcp.simulator.profiles import EVERYTHING, MODERN
from edgemcp.simulator.wire import Request, Routes, element, xml_reply

_NAMESPACE = "http://www.axis.com/vapix/http_cgi/orientation1"


class Orientation(Api):
    profiles = MODERN
    discovery = {"orientation": "1.0"}

    def install(self) -> None:
        self.state = {"Longitudinal": 0, "Lateral": 81}
        self.device.parameters.define("Properties.Orientation", {"Reporting": constant("yes")})

    def routes(self) -> Routes:
        return {f"/axis-cgi/orientation/get{axis.lower()}value.cgi": partial(self._angle, axis) for axis in self.state}

    def _angle(self, axis: str, request: Request) -> web.Response:
        if (version := request.args.get("schemaversion")) == "1":
            value = element(f"{axis}Value", element("Value", str(self.state[axis])))
            outcome = element("Success", element(f"Get{axis}ValueSuccess", value))
        else:
            code, text = ("20", "Invalid request") if version is None else ("40", "Unsupported version")
            failure = element("GeneralError", element("ErrorCode", code), element("ErrorDescription", text))
            outcome = element("Error", failure)
        return xml_reply(element("OrientationResponse", outcome, SchemaVersion="1.0", xmlns=_NAMESPACE))


class Dewarp(Api):
    profiles = EVERYTHING

    def install(self) -> None:
        self.device.parameters.define("Properties.Image", {"Dewarp": constant("yes")})
        self.device.parameters.define("ImageSource.I0", {"CameraTiltOrientation": choice("-90", "-90 0 90")})
