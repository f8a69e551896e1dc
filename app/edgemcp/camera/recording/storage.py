"""Disks and the recordings on them."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl
from xml.etree.ElementTree import Element

from edgemcp.vapix.client import Camera
from edgemcp.vapix.dialects.xml_api import XmlApi
from edgemcp.vapix.exchange import Arguments
from edgemcp.vapix.shapes import number, records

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


async def read_continuous_profiles(camera: Camera) -> list[ContinuousProfile]:
    """What the camera is set to record round the clock."""
    found = await _CONTINUOUS.read(camera, {}, expect="continuousrecordingconfigurations")
    return [
        ContinuousProfile(profile["diskid"], dict(parse_qsl(profile.get("options", ""))).get("camera", "1"))
        for profile in records([node.attrib for node in found], "diskid")
    ]


@dataclass(frozen=True)
class RecordingPage:
    recordings: list[dict[str, Any]]
    matching: int
    """Before paging."""
    stored: int


async def read_recordings(camera: Camera, query: Arguments) -> RecordingPage:
    """Newest first. `query` holds the filters and paging of record/list.cgi."""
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
