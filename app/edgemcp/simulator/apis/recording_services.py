"""Continuous recording profiles."""

from datetime import datetime

from aiohttp import web

from edgemcp.simulator.apis.storage import Disks, Recordings, failure
from edgemcp.simulator.apis.stream_profiles import StreamProfiles
from edgemcp.simulator.device import Api
from edgemcp.simulator.profiles import MODERN
from edgemcp.simulator.wire import Request, Routes, element, xml_reply


class ContinuousRecording(Api):
    profiles = MODERN

    def install(self) -> None:
        self.state = {}  # By profile number.

    def routes(self) -> Routes:
        handlers = {"list": self._list, "add": self._add, "remove": self._remove}
        return {f"/axis-cgi/record/continuous/{verb}configuration.cgi": each for verb, each in handlers.items()}

    def add(self, since: datetime, disk: str = "SD_DISK", options: str = "camera=1") -> str:
        """Adds a profile with the recording that it has been making since then, and returns its number."""
        source = int(self.device.api(StreamProfiles).resolve(options).get("camera", "1"))
        recording = self.device.api(Recordings).add(since, None, kind="continuous", source=source, disk=disk)
        number = str(max(map(int, self.state), default=0) + 1)
        self.state[number] = {"diskid": disk, "options": options, "recording": recording.id}
        return number

    def _list(self, request: Request) -> web.Response:
        tag = "continuousrecordingconfiguration"
        rows = [
            element(tag, profile=number, diskid=each["diskid"], options=each["options"], eventid="continuous")
            for number, each in self.state.items()
            if request.args.get("profile", number) == number
        ]
        return xml_reply(element("root", element(f"{tag}s", *rows)))

    def _add(self, request: Request) -> web.Response:
        disk, options = request.args.get("diskid", ""), request.args.get("options", "")
        views = [str(number) for number, _ in enumerate(self.device.profile.views, 1)]
        is_valid = options and self.device.api(StreamProfiles).resolve(options).get("camera", "1") in views
        if not is_valid or disk not in self.device.api(Disks).state:
            return failure("configure", "Invalid diskid or options")
        number = self.add(self.device.now(), disk, options)
        return xml_reply(element("root", element("configure", profile=number, result="OK")))

    def _remove(self, request: Request) -> web.Response:
        if (profile := self.state.pop(request.args.get("profile"), None)) is None:
            return failure("remove", "No such profile")
        for recording in self.device.api(Recordings).state:
            if recording.id == profile["recording"]:
                recording.stop = recording.stop or self.device.now()
        return xml_reply(element("root", element("remove", profile=request.args["profile"], result="OK")))
