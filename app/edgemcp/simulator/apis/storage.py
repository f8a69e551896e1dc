"""Edge storage: the disks and the recordings on them."""

import secrets
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from xml.etree.ElementTree import Element

from aiohttp import web

from edgemcp.simulator.apis.clock import Clock
from edgemcp.simulator.apis.stream_profiles import StreamProfiles
from edgemcp.simulator.device import Api
from edgemcp.simulator.parameters import choice, constant
from edgemcp.simulator.profiles import EVERYTHING, MODERN
from edgemcp.simulator.video import CODECS, VideoFormat
from edgemcp.simulator.wire import Request, Routes, element, xml_reply

_DISK = {
    "name": "",
    "cleanuplevel": 99,
    "cleanupmaxage": 7,
    "cleanuppolicy": "fifo",
    "locked": "no",
    "full": "no",
    "readonly": "no",
    "requiredfilesystem": "none",
    "encryptionenabled": "false",
    "diskencrypted": "false",
}
# Minutes ago, seconds long (None while it goes on), event, channel.
_HISTORY = (
    (1200, 42, "Gate motion", 1),
    (540, 95, "Door opened", 1),
    (185, 30, "Gate motion", 2),
    (47, 61, "Gate motion", 1),
    (2, None, "Door opened", 1),
)


class Disks(Api):
    """Its state holds the attributes of each disk, and those of its health under `health`.

    The free space follows from the recordings, unless the state has a `freesize`.
    """

    profiles = MODERN
    discovery = {"disk-management": "1.0"}

    def install(self) -> None:
        card = {"totalsize": 61_000_000, "status": "OK", "filesystem": "ext4", "group": "S0"}
        share = {"totalsize": 0, "freesize": 0, "status": "disconnected", "filesystem": "cifs", "group": "S1"}
        self.state = {
            "SD_DISK": card | _DISK | {"health": {"wear": 8}},
            "NetworkShare": share | _DISK | {"health": {"wear": -1}},
        }
        abilities = ("LocalStorage", "SDCard", "DiskHealth", "ContinuousRecording", "ExportRecording")
        self.device.parameters.define("Properties.LocalStorage", dict.fromkeys(abilities, constant("yes")))
        self.device.parameters.define("Properties.NetworkShare", {"NetworkShare": constant("yes")})

    def routes(self) -> Routes:
        return {"/axis-cgi/disks/list.cgi": self._list, "/axis-cgi/disks/gethealth.cgi": self._health}

    def is_usable(self, disk: str) -> bool:
        return disk in self.state and self.state[disk]["status"] == "OK"

    def free_kb(self, disk: str, at: datetime) -> int:
        """What the recordings leave at that time, once the disk has cleaned up by age and by level."""
        attributes, recordings = self.state[disk], self.device.api(Recordings)
        oldest = at - timedelta(days=attributes["cleanupmaxage"] or 36500)
        used = sum(
            max((min(each.stop or at, at) - max(each.start, oldest)).total_seconds(), 0)
            * recordings.video_of(each).bytes_per_second
            for each in recordings.state
            if each.disk == disk
        )
        total: int = attributes["totalsize"]
        return total - min(round(used / 1024), total * int(attributes["cleanuplevel"]) // 100)

    def _list(self, request: Request) -> web.Response:
        asked = request.args.get("diskid", "")
        names = list(self.state) if asked == "all" else asked.split(",")
        if not all(name in self.state for name in names):
            return failure("error", "Missing or invalid diskid")
        listed = {name: {key: value for key, value in self.state[name].items() if key != "health"} for name in names}
        now = self.device.now()
        disks = [element("disk", diskid=name, **{"freesize": self.free_kb(name, now)} | listed[name]) for name in names]
        return xml_reply(element("root", element("disks", *disks, numberofdisks=len(disks))))

    def _health(self, _: Request) -> web.Response:
        disks = [
            element(
                "HealthStatus", diskid=name, **({"wear": -3} if disk["status"] == "disconnected" else disk["health"])
            )
            for name, disk in self.state.items()
        ]
        return xml_reply(element("HealthStatusResponse", element("HealthStatusSuccess", *disks), SchemaVersion="1.0"))


@dataclass
class Recording:
    id: str
    disk: str
    start: datetime
    stop: datetime | None
    event: str
    source: str
    resolution: str | None
    """None for the size of `Recordings.video`."""
    kind: str = "triggered"


class Recordings(Api):
    profiles = MODERN
    discovery = {"recording": "1.0"}
    state: list[Recording]
    video = VideoFormat()
    """What is recorded: few frames a second, so that an export is cheap to make."""

    def install(self) -> None:
        self.state = []
        self.device.parameters.define("Recording", {"DefaultDiskId": choice("SD_DISK", "SD_DISK NetworkShare")})
        now = self.device.now()
        for minutes, seconds, event, source in _HISTORY if self.device.profile.name in EVERYTHING else ():
            start = now - timedelta(minutes=minutes)
            stop = None if seconds is None else start + timedelta(seconds=seconds)
            self.add(start, stop, event=event, source=source)

    def routes(self) -> Routes:
        return {
            "/axis-cgi/record/list.cgi": self._list,
            "/axis-cgi/record/record.cgi": self._record,
            "/axis-cgi/record/stop.cgi": self._stop,
        }

    def add(
        self,
        start: datetime,
        stop: datetime | None,
        *,
        kind: str = "triggered",
        event: str | None = None,
        source: int = 1,
        disk: str = "SD_DISK",
    ) -> Recording:
        """Stores a continuous, triggered or scheduled recording, which goes on if it has no stop."""
        start, stop = start.astimezone(UTC), stop and stop.astimezone(UTC)
        recording = Recording(self._new_id(start), disk, start, stop, event or kind, str(source), None, kind)
        self.state.append(recording)
        return recording

    def video_of(self, recording: Recording) -> VideoFormat:
        if recording.resolution is None:
            return self.video
        width, height = map(int, recording.resolution.split("x"))
        return replace(self.video, size=(width, height))

    def _new_id(self, start: datetime) -> str:
        return f"{start:%Y%m%d_%H%M%S}_{secrets.token_hex(2).upper()}_{self.device.profile.serial}"

    def _list(self, request: Request) -> web.Response:
        args = request.args
        try:
            found = self._find(args)
            first = _count(args.get("startatresultnumber", "0"))
            page = found[first:][: _count(args.get("maxnumberofresults", str(len(found))))]
        except ValueError as error:
            return failure("error", str(error))
        total = sum(args.get("diskid", "all") in ("all", each.disk) for each in self.state)
        rows = map(self._describe, page)
        listing = element("recordings", *rows, totalnumberofrecordings=total, numberofrecordings=len(found))
        return xml_reply(element("root", listing))

    def _find(self, args: dict[str, str]) -> list[Recording]:
        if not any(args.get(selector) for selector in ("recordingid", "starttime", "stoptime")):
            raise ValueError("One of recordingid, starttime and stoptime is required")
        order = args.get("sortorder", "descending")
        if order not in ("ascending", "descending"):
            raise ValueError("Invalid sortorder")
        since, until = (
            time_argument(args[name]).astimezone(UTC) if name in args else None for name in ("starttime", "stoptime")
        )
        now = self.device.now()
        found = [
            each
            for each in self.state
            if args.get("recordingid", "all") in ("all", each.id)
            and args.get("diskid", "all") in ("all", each.disk)
            and self.device.api(Disks).is_usable(each.disk)
            and args.get("eventid", each.event) == each.event
            and args.get("source", each.source) == each.source
            and (since is None or (each.stop or now) >= since)
            and (until is None or each.start <= until)
        ]
        found.sort(key=lambda each: each.start, reverse=order == "descending")
        # A camera lists the part of a recording that lies in the range, not its own start and stop.
        return [
            replace(
                each, start=max(each.start, since or each.start), stop=each.stop and min(each.stop, until or each.stop)
            )
            for each in found
        ]

    def _describe(self, recording: Recording) -> Element:
        times = {}
        for name, moment in (("starttime", recording.start), ("stoptime", recording.stop)):
            times[name] = f"{moment:%Y-%m-%dT%H:%M:%S.%fZ}" if moment else ""
            local = self.device.api(Clock).local(moment).isoformat(timespec="microseconds") if moment else ""
            times[f"{name}local"] = local
        video = self.video_of(recording)
        width, height = video.size
        picture = {"resolution": f"{width}x{height}", "framerate": f"{video.fps}:1", "width": width, "height": height}
        return element(
            "recording",
            element("video", mimetype=CODECS[video.codec].mimetype, source=recording.source, **picture),
            diskid=recording.disk,
            recordingid=recording.id,
            **times,
            recordingtype=recording.kind,
            eventid=recording.event,
            eventtrigger=recording.event,
            recordingstatus="completed" if recording.stop else "recording",
            source=recording.source,
            locked="No",
        )

    def _record(self, request: Request) -> web.Response:
        profile, disk = self.device.profile, request.args.get("diskid", "")
        if not self.device.api(Disks).is_usable(disk):
            return failure("record", "The disk is missing or not available")
        options = self.device.api(StreamProfiles).resolve(request.args.get("options", ""))
        source, resolution = options.get("camera", "1"), options.get("resolution", profile.resolutions[0])
        name = options.get("streamprofile")
        if (
            source not in [str(index + 1) for index in range(len(profile.views))]
            or resolution not in profile.resolutions
            or (name is not None and name not in self.device.api(StreamProfiles).groups())
        ):
            return failure("record", "Invalid options")
        now = self.device.now()
        self.state.append(Recording(self._new_id(now), disk, now, None, "manual", source, resolution))
        return xml_reply(element("root", element("record", recordingid=self.state[-1].id, result="OK")))

    def _stop(self, request: Request) -> web.Response:
        for recording in self.state:
            if recording.id == request.args.get("recordingid") and recording.stop is None:
                recording.stop = self.device.now()
                return xml_reply(element("root", element("stop", recordingid=recording.id, result="OK")))
        return failure("stop", "No such ongoing recording")


def failure(tag: str, message: str) -> web.Response:
    return xml_reply(element("root", element(tag, result="ERROR", errormsg=message)))


def time_argument(text: str) -> datetime:
    moment = datetime.fromisoformat(text)
    if moment.tzinfo is None:
        raise ValueError("A time needs Z or an offset")
    return moment


def _count(text: str) -> int:
    if not text.isdecimal():
        raise ValueError("Invalid paging argument")
    return int(text)
