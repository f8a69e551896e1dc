"""Disks and the recordings on them."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any
from urllib.parse import parse_qsl
from xml.etree.ElementTree import Element

from edgemcp.errors import Code, EdgeError
from edgemcp.vapix.client import Camera
from edgemcp.vapix.dialects.xml_api import XmlApi
from edgemcp.vapix.exchange import Arguments
from edgemcp.vapix.parameters.param_cgi import list_parameters
from edgemcp.vapix.shapes import Moment, Shape, number, records

_DISKS = XmlApi("/axis-cgi/disks/list.cgi")
_RECORDINGS = XmlApi("/axis-cgi/record/list.cgi")
_HEALTH = XmlApi("/axis-cgi/disks/gethealth.cgi")
_CONTINUOUS = XmlApi("/axis-cgi/record/continuous/listconfiguration.cgi")


async def read_disks(camera: Camera) -> list[dict[str, Any]]:
    """Only a disk whose status is OK can be used. The sizes get their unit into their names."""
    disks: list[dict[str, Any]] = []
    for node in (await _DISKS.read(camera, {"diskid": "all"}, expect="disks")).findall("disk"):
        disk: dict[str, Any] = dict(node.attrib)
        sizes = {f"{key}_kb": number(disk.pop(key), key) for key in ("totalsize", "freesize") if key in disk}
        disks.append(disk | sizes)
    return records(disks, "diskid", "status")


async def read_disk_health(camera: Camera) -> dict[str, dict[str, int | float]]:
    """Wear and overallhealth by disk. A negative value is a code: -1 unsupported, -2 error, -3 no disk."""
    found = await _HEALTH.read(camera, {}, expect="HealthStatusSuccess")
    return {
        disk["diskid"]: {key: number(disk[key], key) for key in ("wear", "overallhealth") if key in disk}
        for disk in records([node.attrib for node in found.iter("HealthStatus")], "diskid")
    }


@dataclass(frozen=True)
class ContinuousProfile:
    disk: str
    source: str
    options: str
    """The stream options, as a query string."""
    event: str = "continuous"
    """The `eventid` of its recordings."""
    number: str | None = field(default=None, compare=False)
    """The camera gives a new one each time that a profile is added."""


async def read_continuous_profiles(camera: Camera) -> list[ContinuousProfile]:
    """What the camera is set to record round the clock."""
    found = await _CONTINUOUS.read(camera, {}, expect="continuousrecordingconfigurations")
    return [
        ContinuousProfile(
            profile["diskid"],
            await source_of(camera, profile.get("options", "")),
            profile.get("options", ""),
            profile.get("eventid") or "continuous",
            profile.get("profile"),
        )
        for profile in records([node.attrib for node in found], "diskid")
    ]


async def source_of(camera: Camera, stream_options: str) -> str:
    """The view area that stream options choose, themselves or through the stream profile that they name."""
    options = dict(parse_qsl(stream_options))
    if "streamprofile" in options and "camera" not in options:
        values = (await list_parameters(camera, "StreamProfile")).values
        for name, value in values.items():
            if name.endswith(".Name") and value == options["streamprofile"]:
                return dict(parse_qsl(values.get(f"{name.removesuffix('.Name')}.Parameters", ""))).get("camera", "1")
    return options.get("camera", "1")


@dataclass(frozen=True)
class RecordingPage:
    recordings: list[dict[str, Any]]
    matching: int
    """Before paging."""
    stored: int


class _Times(Shape):
    starttime: Moment | None
    stoptime: Moment | None


async def read_recordings(camera: Camera, query: Arguments) -> RecordingPage:
    """Newest first, each with its own start and stop. `query` holds the filters and paging of record/list.cgi.

    The camera cuts the times that it lists to the range asked for, so a recording at an edge is read again by its id.
    """
    page = await _list(camera, query)
    whole = [await _uncut(camera, row) if _may_be_cut(row, query) else row for row in page.recordings]
    return replace(page, recordings=whole)


def _may_be_cut(row: dict[str, Any], query: Arguments) -> bool:
    return any(
        abs((listed - datetime.fromisoformat(str(query[edge]))).total_seconds()) <= 1
        for edge in ("starttime", "stoptime")
        if query.get(edge) and (listed := getattr(_Times.of(row), edge))
    )


async def _uncut(camera: Camera, row: dict[str, Any]) -> dict[str, Any]:
    query = {"recordingid": row["recordingid"], "diskid": row.get("diskid"), "maxnumberofresults": 1}
    for found in (await _list(camera, query)).recordings:
        if found["recordingid"] == row["recordingid"]:
            return found
    message = f"The camera listed the recording {row['recordingid']}, but then did not find it by its id."
    raise EdgeError(Code.CAMERA_ERROR, message, "The clean-up may have just deleted it. Ask again.")


async def _list(camera: Camera, query: Arguments) -> RecordingPage:
    has_selector = any(query.get(key) for key in ("recordingid", "starttime", "stoptime"))
    found = await _RECORDINGS.read(
        camera, {**query} | ({} if has_selector else {"recordingid": "all"}), expect="recordings"
    )
    counts = (int(number(found.get(key), key)) for key in ("numberofrecordings", "totalnumberofrecordings"))
    return RecordingPage(records(list(map(_recording, found.findall("recording"))), "recordingid"), *counts)


def _recording(node: Element) -> dict[str, Any]:
    recording: dict[str, Any] = dict(node.attrib)
    for key in ("starttime", "stoptime"):
        recording[key] = recording.pop(f"{key}local", None) or recording.get(key) or None
    for track in node:
        recording.setdefault(track.tag, []).append(track.attrib)
    return recording
