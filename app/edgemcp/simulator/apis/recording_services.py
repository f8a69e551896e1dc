"""Continuous recording profiles."""

from datetime import datetime

from aiohttp import web

from edgemcp.simulator.apis.storage import Disks, Recordings, failure
from edgemcp.simulator.apis.stream_profiles import StreamProfiles
from edgemcp.simulator.device import Api
from edgemcp.simulator.parameters import constant
from edgemcp.simulator.profiles import MODERN
from edgemcp.simulator.wire import Request, Routes, element, xml_reply


class ContinuousRecording(Api):
    profiles = MODERN

    def install(self) -> None:
        self.state = {}  # By profile number.
        self.device.parameters.define("Properties.LocalStorage", {"NbrOfContinuousRecordingProfiles": constant(1)})

    def routes(self) -> Routes:
        handlers = {"list": self._list, "add": self._add, "remove": self._remove}
        return {f"/axis-cgi/record/continuous/{verb}configuration.cgi": each for verb, each in handlers.items()}

    def add(self, since: datetime, disk: str = "SD_DISK", options: str = "camera=1", event: str = "continuous") -> str:
        """Adds a profile with the recording that it has been making since then, and returns its number."""
        number = self._store(disk, options, event)
        recordings, source = self.device.api(Recordings), int(self._source(options))
        recording = recordings.add(since, None, kind="continuous", event=event, source=source, disk=disk)
        self.state[number]["recording"] = recording.id
        return number

    def _store(self, disk: str, options: str, event: str) -> str:
        number = str(max(map(int, self.state), default=0) + 1)
        self.state[number] = {"diskid": disk, "options": options, "eventid": event, "recording": None}
        return number

    def _source(self, options: str) -> str:
        return self.device.api(StreamProfiles).resolve(options).get("camera", "1")

    def _list(self, request: Request) -> web.Response:
        tag = "continuousrecordingconfiguration"
        rows = [
            element(tag, profile=number, diskid=each["diskid"], options=each["options"], eventid=each["eventid"])
            for number, each in self.state.items()
            if request.args.get("profile", number) == number
        ]
        return xml_reply(element("root", element(f"{tag}s", *rows)))

    def _add(self, request: Request) -> web.Response:
        disk, options = request.args.get("diskid", ""), request.args.get("options", "")
        views = [str(number) for number, _ in enumerate(self.device.profile.views, 1)]
        if not options or self._source(options) not in views or disk not in self.device.api(Disks).state:
            return failure("configure", "Invalid diskid or options")
        if any(self._source(each["options"]) == self._source(options) for each in self.state.values()):
            return failure("configure", "The video source has its maximum number of profiles")
        streams, event = self.device.api(StreamProfiles), request.args.get("eventid", "continuous")
        stream, resolutions = streams.resolve(options), self.device.profile.resolutions
        can_record = (
            self.device.api(Disks).is_usable(disk)
            and stream.get("streamprofile") in (None, *streams.groups())
            and stream.get("resolution") in (None, *resolutions)
        )
        # OK means only that the profile is stored.
        number = self.add(self.device.now(), disk, options, event) if can_record else self._store(disk, options, event)
        return xml_reply(element("root", element("configure", profile=number, result="OK")))

    def _remove(self, request: Request) -> web.Response:
        if (profile := self.state.pop(request.args.get("profile"), None)) is None:
            return failure("remove", "No such profile")
        for recording in self.device.api(Recordings).state:
            if recording.id == profile["recording"]:
                recording.stop = recording.stop or self.device.now()
        return xml_reply(element("root", element("remove", profile=request.args["profile"], result="OK")))
