"""Disks and the recordings on them."""

from dataclasses import dataclass
from typing import Any
from xml.etree.ElementTree import Element

from edgemcp.vapix.client import Camera
from edgemcp.vapix.exchange import Arguments
from edgemcp.vapix.shapes import number, records
from edgemcp.vapix.xml_api import XmlApi

_DISKS = XmlApi("/axis-cgi/disks/list.cgi")
_RECORDINGS = XmlApi("/axis-cgi/record/list.cgi")


async def read_disks(camera: Camera) -> list[dict[str, Any]]:
    """Only a disk whose status is OK can be used. The sizes get their unit into their names."""
    disks: list[dict[str, Any]] = []
    for node in (await _DISKS.read(camera, {"diskid": "all"}, expect="disks")).findall("disk"):
        disk: dict[str, Any] = dict(node.attrib)
        sizes = {f"{key}_kb": number(disk.pop(key), key) for key in ("totalsize", "freesize") if key in disk}
        disks.append(disk | sizes)
    return records(disks, "diskid", "status")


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
