"""mediaclip.cgi. The clips themselves are parameters."""

import re

from aiohttp import web

from edgemcp.simulator.device import Api
from edgemcp.simulator.parameters import Parameter, constant
from edgemcp.simulator.profiles import EVERYTHING, MODERN
from edgemcp.simulator.wire import Request, Routes, text_reply

_PLAY_OPTIONS = {"repeat": r"-1|\d+", "volume": r"\d{1,3}|1000", "audiodeviceid": "0", "audiooutputid": "0"}


class MediaClips(Api):
    profiles = MODERN
    discovery = {"mediaclip": "1.0"}

    def install(self) -> None:
        self.state = {"playing": None}
        define = self.device.parameters.define
        properties = {"Format": "au,mp3,opus,vorbis,wav", "PlayOptions": "location,repeat,volume", "StopClip": "yes"}
        define("Properties.AudioClip", {name: constant(value) for name, value in properties.items()})
        define("MediaClip", {"MaxGroups": constant(10), "MaxUploadSize": constant(10)})
        uploaded = {0: "Door bell", 4: "Closing time"} if self.device.profile.name in EVERYTHING else {}
        for clip, name in (uploaded | {9: "Camera clicks"}).items():
            location = constant(f"/etc/audioclips/MediaClip.M{clip}.au")
            define(f"MediaClip.M{clip}", {"Location": location, "Name": Parameter(name), "Type": constant("audio")})

    def routes(self) -> Routes:
        return {"/axis-cgi/mediaclip.cgi": self._handle}

    def _handle(self, request: Request) -> web.Response:
        try:
            return text_reply(f"OK\n{self._act(request.query)}\n")
        except ValueError as error:
            return text_reply(f"400 Bad Request\n{error}\n", 400)

    def _act(self, args: dict[str, str]) -> str:
        action, clip = args.get("action"), args.get("clip", "")
        if action == "stop":
            self.state["playing"] = None
            return "stopping"
        if f"MediaClip.M{clip}.Name" not in self.device.parameters:
            raise ValueError("No such clip")
        if action == "play":
            is_valid = all(re.fullmatch(form, args[name]) for name, form in _PLAY_OPTIONS.items() if name in args)
            if not is_valid or ("audiodeviceid" in args) != ("audiooutputid" in args):
                raise ValueError("Invalid play option")
            self.state["playing"] = int(clip)
            return f"playing={clip}"
        if action == "remove":
            self.device.parameters.remove(f"MediaClip.M{clip}")
            return f"removed={clip}"
        if action == "update" and args.get("name"):
            self.device.parameters[f"MediaClip.M{clip}.Name"] = args["name"]
            return f"updated={clip}"
        raise ValueError("Invalid action")
