"""Continuous recording profiles, and the properties of an export."""

from datetime import UTC, datetime, timedelta

from aiohttp import web

from edgemcp.simulator.apis.storage import Disks, Recordings, failure, time_argument
from edgemcp.simulator.apis.stream_profiles import StreamProfiles
from edgemcp.simulator.device import Api
from edgemcp.simulator.profiles import MODERN
from edgemcp.simulator.wire import Request, Routes, element, xml_reply

_KB_A_SECOND = 400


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


class RecordingExport(Api):
    profiles = MODERN
    discovery = {"recording-export": "1.3"}

    key_frame_interval = timedelta(seconds=1)

    def routes(self) -> Routes:
        return {"/axis-cgi/record/export/properties.cgi": self._properties}

    def _properties(self, request: Request) -> web.Response:
        args = request.args
        if not args.keys() >= {"schemaversion", "recordingid", "diskid"}:
            return _export_error(20, "Invalid request")
        if args["schemaversion"] != "1":
            return _export_error(40, "Specified version is not supported")
        stored = {(each.id, each.disk): each for each in self.device.api(Recordings).state}
        if (recording := stored.get((args["recordingid"], args["diskid"]))) is None:
            return _export_error(110, "Recording not found")
        first, last = recording.start, recording.stop or self.device.now()
        asked = []
        for code, name, default in ((120, "starttime", first), (130, "stoptime", last)):
            try:
                asked.append(time_argument(args[name]) if name in args else default)
            except ValueError:
                return _export_error(code, f"Invalid {name}")
        start, stop = asked
        for code, is_wrong in ((140, start > stop), (150, start > last), (160, stop < first)):
            if is_wrong:
                return _export_error(code, "The times do not fit the recording")
        key_frame = first + (max(start, first) - first) // self.key_frame_interval * self.key_frame_interval
        return _export_properties(recording.id, key_frame, min(stop, last))


def _export_properties(recordingid: str, start: datetime, stop: datetime) -> web.Response:
    properties = element(
        "ExportProperties",
        RecordingId=recordingid,
        ExportFormat="matroska",
        EstimatedFileSize=round((stop - start).total_seconds() * _KB_A_SECOND),
        Starttime=f"{start.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}",
        Stoptime=f"{stop.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}",
    )
    return xml_reply(element("ExportRecordingResponse", element("PropertiesSuccess", properties), SchemaVersion="1.2"))


def _export_error(code: int, text: str) -> web.Response:
    error = element("GeneralError", element("ErrorCode", str(code)), element("ErrorDescription", text))
    return xml_reply(element("ExportRecordingResponse", error, SchemaVersion="1.2"))
