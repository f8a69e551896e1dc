"""The clips into which the recordings of a period divide."""

from dataclasses import dataclass
from datetime import datetime

from edgemcp.camera.recording.recordings import Recording, read_export_properties
from edgemcp.common.json import Json
from edgemcp.common.times import format_time
from edgemcp.vapix.client import Camera
from edgemcp.vapix.shapes import misshapen


@dataclass(frozen=True)
class Clip:
    recording: Recording
    asked: tuple[datetime, datetime]
    """The part of the period that this recording holds."""
    start: datetime
    """Of the file, which opens at a key frame."""
    end: datetime
    size_kb: int | float | None

    @property
    def seconds(self) -> float:
        return self.end.timestamp() - self.start.timestamp()

    def as_json(self) -> Json:
        times = {"start": self.start, "end": self.end}
        return {
            "recordingid": self.recording.id,
            **{name: format_time(at, "milliseconds" if at.microsecond else "seconds") for name, at in times.items()},
            "seconds": round(self.seconds, 3),
            "estimated_kb": self.size_kb,
        }


def part_within(recording: Recording, start: datetime, end: datetime) -> tuple[datetime, datetime] | None:
    """The part of the period that the recording holds, if any."""
    first, last = max(start, recording.start, key=datetime.timestamp), min(end, recording.end, key=datetime.timestamp)
    if first.timestamp() >= last.timestamp():
        return None
    return first.astimezone(start.tzinfo), last.astimezone(start.tzinfo)


async def read_clip(camera: Camera, recording: Recording, start: datetime, end: datetime) -> Clip:
    """Asks the camera what the export of this part will really hold."""
    export = await read_export_properties(camera, recording, start, end)
    if not (export.start and export.end and export.start <= export.end):
        raise misshapen("it does not say when the export starts and ends")
    real = export.start.astimezone(start.tzinfo), export.end.astimezone(start.tzinfo)
    return Clip(recording, (start, end), *real, export.size_kb)
