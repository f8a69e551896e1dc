"""The recordings of a period, and the addresses at which they can be watched."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from yarl import URL

from edgemcp.camera.device.clock import camera_now
from edgemcp.camera.recording.storage import read_recordings
from edgemcp.common.times import format_time
from edgemcp.errors import Code, EdgeError
from edgemcp.vapix.client import Camera
from edgemcp.vapix.dialects.xml_api import XmlApi
from edgemcp.vapix.exchange import encode_arguments
from edgemcp.vapix.shapes import Moment, Shape, misshapen, number

PAGE_SIZE = 1000
MAX_RECORDINGS = 50_000

_EXPORT = XmlApi("/axis-cgi/record/export/properties.cgi")


@dataclass(frozen=True)
class Recording:
    id: str
    disk: str
    start: datetime
    end: datetime
    """The camera's time of asking while it goes on; the same as `start` where the camera does not know the end."""
    ongoing: bool = False
    end_known: bool = True
    kind: str | None = None
    """continuous, triggered or scheduled."""
    trigger: str | None = None
    source: str | None = None
    """The view area's number, or Quad."""


class _Row(Shape):
    recordingid: str
    diskid: str
    starttime: Moment
    stoptime: Moment | None
    recordingstatus: str
    recordingtype: str | None = None
    eventtrigger: str | None = None
    source: str | None = None


async def recordings_between(
    camera: Camera, start: datetime, end: datetime, view: int | None = None
) -> list[Recording]:
    """Every video recording with any part in the period, oldest first, with the camera's offsets."""
    found = await _all_pages(camera, {"starttime": _utc(start), "stoptime": _utc(end, up=True), "source": view})
    return sorted(await _videos(camera, found), key=lambda recording: recording.start)


async def ongoing_recordings(camera: Camera) -> list[Recording]:
    now, margin = (await camera_now(camera)).astimezone(UTC), timedelta(minutes=1)
    return [each for each in await recordings_between(camera, now - margin, now + margin) if each.ongoing]


async def oldest_recording_start(camera: Camera, disk: str) -> datetime | None:
    page = await read_recordings(camera, {"diskid": disk, "sortorder": "ascending", "maxnumberofresults": 1})
    if page.matching and not page.recordings:
        raise misshapen(f"it counts {page.matching} recordings but lists none")
    return min((_Row.of(row).starttime for row in page.recordings), default=None)


async def nearest_recording(camera: Camera, moment: datetime, view: int | None, *, later: bool) -> Recording | None:
    """The last one to begin before a moment without video, or the first one after it."""
    side = {"starttime": _utc(moment, up=True), "sortorder": "ascending"} if later else {"stoptime": _utc(moment)}
    page = await read_recordings(camera, side | {"source": view, "maxnumberofresults": 20})
    recordings = await _videos(camera, page.recordings)
    if later:
        return min(recordings, key=lambda recording: recording.start, default=None)
    return max(recordings, key=lambda recording: recording.end, default=None)


def link_facts(
    recordings: Iterable[Recording], start: datetime, end: datetime, web: URL | None = None, rtsp: URL | None = None
) -> list[dict[str, Any]]:
    """One entry for each recording with video in the span, which may be a moment. An empty list: no video then.

    `web` and `rtsp` are origins from `camera.addresses`; each adds its URL. Times go out in the zone of `start`.
    """
    links = []
    for recording in recordings:
        first = max(start.timestamp(), recording.start.timestamp())
        last = min(end.timestamp(), recording.end.timestamp())
        if not recording.end_known or first > last or (first == last and start.timestamp() != end.timestamp()):
            continue
        since, until = (datetime.fromtimestamp(edge, start.tzinfo) for edge in (first, last))
        link: dict[str, Any] = {
            "recordingid": recording.id,
            "diskid": recording.disk,
            "source": recording.source,
            "start": format_time(since),
            "end": format_time(until),
            "offset_seconds": math.floor(first - recording.start.timestamp()),
        }
        if rtsp:
            link["playback_url"] = f"{rtsp}/axis-media/media.amp?{encode_arguments({'recordingid': recording.id})}"
        if web:
            query = encode_arguments(export_query(recording, since, until))
            link["export_url"] = f"{web}/axis-cgi/record/export/exportrecording.cgi?{query}"
        links.append(link)
    return links


@dataclass(frozen=True)
class ExportProperties:
    size_kb: int | float | None
    start: datetime | None
    """The time of the file's first frame, which is the key frame at or before the start that was asked for."""
    end: datetime | None = None


class _ExportTimes(Shape):
    starttime: Moment | None
    stoptime: Moment | None


async def export_properties(camera: Camera, link: dict[str, Any]) -> ExportProperties:
    """What the camera says of the export of an entry of `link_facts`. It fails where the export would."""
    return await _properties(camera, dict(URL(link["export_url"]).query))


async def read_export_properties(
    camera: Camera, recording: Recording, start: datetime, end: datetime
) -> ExportProperties:
    """What the camera says of the export of a part of a recording. It fails where the export would."""
    return await _properties(camera, export_query(recording, start, end))


async def _properties(camera: Camera, query: dict[str, str]) -> ExportProperties:
    del query["exportformat"]
    found = await _EXPORT.read(camera, query, expect="ExportProperties")
    size = number(found.get("EstimatedFileSize"), "the size")
    times = _ExportTimes.of({"starttime": found.get("Starttime") or None, "stoptime": found.get("Stoptime") or None})
    return ExportProperties(size if size >= 0 else None, times.starttime, times.stoptime)


def export_query(recording: Recording, start: datetime, end: datetime) -> dict[str, str]:
    """The arguments of an export. Its times are widened to whole seconds."""
    which = {"schemaversion": "1", "recordingid": recording.id, "diskid": recording.disk, "exportformat": "matroska"}
    # A moment still needs a length.
    stop = datetime.fromtimestamp(max(end.timestamp(), math.floor(start.timestamp()) + 1), UTC)
    return which | {"starttime": _utc(start), "stoptime": _utc(stop, up=True)}


async def _all_pages(camera: Camera, query: dict[str, Any]) -> list[dict[str, Any]]:
    """Newest first, so that the clean-up of old recordings between two pages shifts none out of sight."""
    rows: dict[tuple[Any, Any], dict[str, Any]] = {}
    offset = 0
    while True:
        page = await read_recordings(camera, query | {"maxnumberofresults": PAGE_SIZE, "startatresultnumber": offset})
        if max(page.matching, offset) > MAX_RECORDINGS:
            message = f"The period has more than {MAX_RECORDINGS} recordings."
            raise EdgeError(Code.INVALID_ARGUMENT, message, "Ask for a shorter one.")
        known = len(rows)
        rows |= {(row.get("diskid"), row["recordingid"]): row for row in page.recordings}
        offset += len(page.recordings)
        if len(rows) >= page.matching and (len(page.recordings) < PAGE_SIZE or len(rows) == known):
            return list(rows.values())
        if len(rows) == known:
            raise misshapen(f"it counts {page.matching} recordings but lists {known}")


async def _videos(camera: Camera, found: list[dict[str, Any]]) -> list[Recording]:
    rows = [_Row.of(row) for row in found if "video" in row or "audio" not in row]
    now = await camera_now(camera) if any(row.recordingstatus == "recording" for row in rows) else None
    return [_typed(row, now) for row in rows]


def _typed(row: _Row, now: datetime | None) -> Recording:
    ongoing = row.recordingstatus == "recording"
    stop = now if ongoing else row.stoptime
    end = max(row.starttime, stop or row.starttime)
    known = stop is not None and (ongoing or stop >= row.starttime)
    facts = (row.recordingtype, row.eventtrigger, row.source)
    return Recording(row.recordingid, row.diskid, row.starttime, end, ongoing, known, *facts)


def _utc(moment: datetime, *, up: bool = False) -> str:
    seconds = (math.ceil if up else math.floor)(moment.timestamp())
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%SZ}"
