"""privacymask.cgi, as far as it reads."""

from aiohttp import web

from edgemcp.simulator.device import Api
from edgemcp.simulator.parameters import constant
from edgemcp.simulator.profiles import EVERYTHING, MODERN
from edgemcp.simulator.wire import Request, Routes, text_reply


class PrivacyMasks(Api):
    profiles = MODERN
    discovery = {"privacy-mask": "3.0"}

    def install(self) -> None:
        corners = [{"x": x, "y": y} for x, y in ((90, 40), (300, 40), (300, 200), (90, 200))]
        window = {"id": 0, "name": "Neighbour's window", "enabled": True, "zoomlowlimit": 0, "position": corners}
        self.state = [window] if self.device.profile.name in EVERYTHING else []
        properties = {"PrivacyMask": "yes", "Polygon": "yes", "Query": "listpxjson"}
        self.device.parameters.define("Properties.PrivacyMask", {key: constant(v) for key, v in properties.items()})

    def routes(self) -> Routes:
        return {"/axis-cgi/privacymask.cgi": self._handle}

    def _handle(self, request: Request) -> web.Response:
        offered = self.device.parameters["Properties.PrivacyMask.Query"].split(",")
        if (
            request.args.get("query") not in {"listpxjson"} & set(offered)
            or request.args.get("imagesource", "0") != "0"
        ):
            return text_reply("Error:\nInvalid query or image source\n")
        return web.json_response({"listpx": self.state})
