"""How much of a period the camera's own recordings cover."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from edgemcp.camera.parts import attempt, unavailable
from edgemcp.camera.recording.disks import disk_states
from edgemcp.camera.recording.recordings import Recording, nearest_recording, recordings_between
from edgemcp.camera.recording.storage import read_continuous_profiles
from edgemcp.common.intervals import gaps
from edgemcp.common.times import format_exact_time
from edgemcp.errors import Code, EdgeError
from edgemcp.vapix.client import Camera

NOT_LOCAL = (
    "The camera does not record locally: it has no SD card or connected network share, and no recordings. "
    "If it records to a VMS or recorder, look there."
)
_GAP_MEANINGS = {
    "continuous": "Recording is continuous, so a gap is missing video.",
    "scheduled": "Recording follows a schedule, so a gap is missing video only if it lies within that schedule.",
    "triggered": "Recording is triggered by events, so a gap normally means that nothing happened.",
    "none": (
        "Continuous recording is off and nothing was stored in the period. Either no rule fired, or the camera "
        "records to a VMS or recorder, whose video is not counted here."
    ),
    "unknown": "It is not known whether recording is meant to be continuous, so a gap may or may not be a fault.",
}


@dataclass(frozen=True)
class Gap:
    start: datetime
    end: datetime

    @property
    def seconds(self) -> float:
        return self.end.timestamp() - self.start.timestamp()

    def as_json(self) -> dict[str, Any]:
        return {
            "start": format_exact_time(self.start),
            "end": format_exact_time(self.end),
            "seconds": round(self.seconds, 3),
        }


@dataclass(frozen=True)
class Coverage:
    percent: float
    """100 only without a gap, and 0 only without video."""
    gaps: list[Gap]
    recordings: int
    mode: str
    by_source: dict[str, float]
    has_older_video: bool | None
    """Known only if the period opens with a gap."""
    unavailable: list[dict[str, str]] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        result = {
            "records_locally": True,
            "coverage_percent": self.percent,
            "mode": self.mode,
            "gap_meaning": _GAP_MEANINGS[self.mode],
            "recordings": self.recordings,
            "gap_count": len(self.gaps),
            "gap_seconds": round(sum(gap.seconds for gap in self.gaps), 3),
            "longest_gap": max(self.gaps, key=lambda gap: gap.seconds).as_json() if self.gaps else None,
            "gaps": [gap.as_json() for gap in self.gaps],
        }
        if len(self.by_source) > 1:
            result["percent_by_camera"] = self.by_source
        if self.has_older_video is False:
            result["note"] = "No older video is stored, so the first gap may be video that the clean-up has deleted."
        return result | ({"unavailable": self.unavailable} if self.unavailable else {})


def gaps_in(recordings: Sequence[Recording], start: datetime, end: datetime) -> list[Gap]:
    """The period less the recordings, in the zone of `start`."""
    spans = [(each.start.timestamp(), each.end.timestamp()) for each in recordings if each.end > each.start]
    found = gaps(spans, start.timestamp(), end.timestamp())
    return [Gap(*(datetime.fromtimestamp(edge, start.tzinfo) for edge in gap)) for gap in found]


def percent_covered(recordings: Sequence[Recording], start: datetime, end: datetime) -> float:
    found = gaps_in(recordings, start, end)
    if not found:
        return 100.0
    share = 1 - sum(gap.seconds for gap in found) / Gap(start, end).seconds
    return min(max(round(share * 100, 2), 0.01), 99.99) if share > 0 else 0.0


async def local_recordings(camera: Camera, start: datetime, end: datetime, view: int | None) -> list[Recording] | None:
    """None if the camera does not record locally. An empty list is given only where every disk could be read."""
    found = await attempt(recordings_between(camera, start, end, view))
    if isinstance(found, EdgeError):
        if found.code is not Code.NOT_SUPPORTED or any(disk.is_present for disk in await disk_states(camera)):
            raise found
        return None
    if found:
        return found
    present = [disk for disk in await disk_states(camera) if disk.is_present]
    if broken := [f"{disk.diskid} is {disk.status}" for disk in present if not disk.is_readable]:
        message = f"No recordings were found, but not all storage can be read: {', '.join(broken)}."
        raise EdgeError(Code.CAMERA_ERROR, message, "storage_status says more.")
    return [] if present else None


def unknown_ends(recordings: Sequence[Recording]) -> list[dict[str, str]]:
    """As parts for `unavailable`."""
    count = sum(not recording.end_known for recording in recordings)
    message = f"The camera does not say when {count} of the recordings ended, so there may be more video than shown."
    return [unavailable("recording ends", EdgeError(Code.BAD_REPLY, message))] if count else []


async def read_coverage(camera: Camera, start: datetime, end: datetime, view: int | None = None) -> Coverage | None:
    """Of a period that is not in the future; None if the camera does not record locally."""
    recordings = await local_recordings(camera, start, end, view)
    if recordings is None:
        return None
    problems = unknown_ends(recordings)
    kinds = {recording.kind for recording in recordings}
    mode = "continuous" if "continuous" in kinds else await attempt(_mode_by_profiles(camera, kinds, view))
    if isinstance(mode, EdgeError):
        problems.append(unavailable("mode", mode))
        mode = "unknown"
    found, has_older = gaps_in(recordings, start, end), None
    if found and found[0].start.timestamp() <= start.timestamp():
        older = await attempt(nearest_recording(camera, start, view, later=False))
        if isinstance(older, EdgeError):
            problems.append(unavailable("older video", older))
        else:
            has_older = older is not None
    by_source = {
        source: percent_covered([each for each in recordings if each.source == source], start, end)
        for source in sorted({each.source for each in recordings if each.source})
    }
    percent = percent_covered(recordings, start, end)
    return Coverage(percent, found, len(recordings), mode, by_source, has_older, problems)


async def _mode_by_profiles(camera: Camera, kinds: set[str | None], view: int | None) -> str:
    if any(view is None or profile.source == str(view) for profile in await read_continuous_profiles(camera)):
        return "continuous"
    return next((kind for kind in ("scheduled", "triggered") if kind in kinds), "unknown" if kinds else "none")
