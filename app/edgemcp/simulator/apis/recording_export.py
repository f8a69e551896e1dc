"""record/export/: the properties of an export, and the export as Matroska.

An export opens at the key frame at or before the time asked. Its first frame has the timestamp 0, and the header's
DateUTC is that frame's exact time: so reports a player written for real cameras (Mo3he/Axis_Cam_Recording_Export).
`Starttime` and `Stoptime` are whole seconds, as in all of Axis's examples. That they are cut and not rounded, and that
the header states no duration, is assumed. No export of a real camera was at hand.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import count
from typing import TYPE_CHECKING, Literal

from aiohttp import web

from edgemcp.simulator.apis.snapshot import Snapshot
from edgemcp.simulator.apis.storage import Disks, Recording, Recordings, time_argument
from edgemcp.simulator.device import Api
from edgemcp.simulator.json_cgi import CgiError
from edgemcp.simulator.profiles import MODERN
from edgemcp.simulator.video import VideoFormat, encode
from edgemcp.simulator.wire import Request, Routes, StreamedReply, element, html_reply, in_thread, xml_reply

if TYPE_CHECKING:
    from PIL.Image import Image

Painter = Callable[[datetime, int, tuple[int, int]], "Image"]
"""Draws what a view area showed at a time, in a size."""
_NOT_FOUND = 110
_SECOND = timedelta(seconds=1)


@dataclass(frozen=True)
class _Export:
    recording: Recording
    video: VideoFormat
    start: datetime
    stop: datetime

    @property
    def frames(self) -> int:
        """Those before the stop, and at least the key frame."""
        return max(1, -((self.start - self.stop) * self.video.fps // _SECOND))


class RecordingExport(Api):
    profiles = MODERN
    discovery = {"recording-export": "1.3"}

    painter: Painter | None = None
    """Draws in place of the yard."""
    flaw: Literal["damaged", "endless"] | None = None
    """A damaged export has a sound header and then noise. An endless one is video that ignores the stop time."""

    def routes(self) -> Routes:
        return {
            "/axis-cgi/record/export/properties.cgi": self._properties,
            "/axis-cgi/record/export/exportrecording.cgi": self._export,
        }

    def _properties(self, request: Request) -> web.Response:
        try:
            export = self._find(request.args)
        except CgiError as error:
            return _failure(error)
        properties = element(
            "ExportProperties",
            RecordingId=export.recording.id,
            ExportFormat="matroska",
            EstimatedFileSize=round(export.frames * export.video.bytes_per_second / export.video.fps / 1024),
            Starttime=f"{export.start.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}",
            Stoptime=f"{export.stop.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}",
        )
        success = element("PropertiesSuccess", properties)
        return xml_reply(element("ExportRecordingResponse", success, SchemaVersion="1.2"))

    def _export(self, request: Request) -> web.Response:
        try:
            export = self._find(request.args, "exportformat")
        except CgiError as error:
            return html_reply(400, "400 Bad Request") if error.code == _NOT_FOUND else _failure(error)
        chunks = encode(export.video, export.start, self._pictures(export))
        reply = StreamedReply(in_thread(_damaged(chunks) if self.flaw == "damaged" else chunks), "video/x-matroska")
        name = re.sub(r"[^\w.-]", "_", request.args.get("filename", export.recording.id), flags=re.ASCII)
        reply.headers["Content-Disposition"] = f'attachment; filename="{name}.mkv"'
        return reply

    def _pictures(self, export: _Export) -> Iterator["Image"]:
        paint = self.painter or self.device.api(Snapshot).recorded
        for number in count() if self.flaw == "endless" else range(export.frames):
            at = export.start + _SECOND * number / export.video.fps
            yield paint(at, int(export.recording.source), export.video.size)

    def _find(self, args: dict[str, str], *required: str) -> _Export:
        if not args.keys() >= {"schemaversion", "recordingid", "diskid", *required}:
            raise CgiError(20, "Invalid request")
        if args["schemaversion"] != "1":
            raise CgiError(40, "Specified version is not supported")
        if args.get("exportformat", "matroska") != "matroska":
            raise CgiError(170, "Invalid export format")
        recordings = self.device.api(Recordings)
        recording = {(each.id, each.disk): each for each in recordings.state}.get((args["recordingid"], args["diskid"]))
        if recording is None or not self.device.api(Disks).is_usable(recording.disk):
            raise CgiError(_NOT_FOUND, "Recording not found")
        first, last = recording.start, recording.stop or self.device.now()
        start, stop = _time(args, "starttime", first, 120), _time(args, "stoptime", last, 130)
        is_reversed = args.keys() >= {"starttime", "stoptime"} and start > stop
        for code, is_wrong in ((140, is_reversed), (150, start > last), (160, stop < first)):
            if is_wrong:
                raise CgiError(code, "The times do not fit the recording")
        video = recordings.video_of(recording)
        interval = _SECOND * video.key_frame_distance / video.fps
        return _Export(recording, video, first + (max(start, first) - first) // interval * interval, min(stop, last))


def _time(args: dict[str, str], name: str, default: datetime, code: int) -> datetime:
    try:
        return time_argument(args[name]) if name in args else default
    except ValueError:
        raise CgiError(code, f"Invalid {name}") from None


def _damaged(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Keeps the header, and scrambles all from the first cluster of frames on."""
    cluster, scramble, is_header = b"\x1f\x43\xb6\x75", bytes(range(256))[::-1], True
    for chunk in chunks:
        header, mark, rest = chunk.partition(cluster) if is_header else (b"", b"", chunk)
        is_header = is_header and not mark
        yield header + mark + rest.translate(scramble)


def _failure(error: CgiError) -> web.Response:
    body = element("GeneralError", element("ErrorCode", str(error.code)), element("ErrorDescription", str(error)))
    return xml_reply(element("ExportRecordingResponse", body, SchemaVersion="1.2"))
