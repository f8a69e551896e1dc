"""Chooses the simulator's recorded video, and makes each frame tell its own time and view area."""

import io
import zlib
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from PIL import Image

from edgemcp.simulator.apis.recording_export import RecordingExport
from edgemcp.simulator.apis.storage import Recordings

_EPOCH, _MILLISECOND = datetime(1970, 1, 1, tzinfo=UTC), timedelta(milliseconds=1)
_GRID = (8, 8)


def use_video(device, **changes):
    """Changes `codec` (h264, hevc, mjpeg, vp9), `size`, `fps`, `gop` (frames) or `kbit_per_second` of recordings."""
    recordings = device.api(Recordings)
    recordings.video = replace(recordings.video, **changes)


def use_timed_video(device, **changes):
    """Like `use_video`, and the frames are small ones that `time_in` and `view_in` can read."""
    use_video(device, **{"size": (320, 180), "kbit_per_second": 160} | changes)
    device.api(RecordingExport).painter = timed_picture


def timed_picture(at, view, size):
    """A grid of 64 black or white cells: the time in milliseconds, the view area and a checksum."""
    data = ((at - _EPOCH) // _MILLISECOND).to_bytes(6) + bytes([view])
    cells = Image.frombytes("1", _GRID, data + bytes([zlib.crc32(data) % 256]))
    return cells.convert("RGB").resize(size, Image.Resampling.NEAREST)


def time_in(picture):
    """The time, to the millisecond, that a whole frame shows. It takes JPEG bytes or a Pillow image of any size."""
    return _EPOCH + int.from_bytes(_read(picture)[:6]) * _MILLISECOND


def view_in(picture):
    return _read(picture)[6]


def _read(picture):
    image = Image.open(io.BytesIO(picture)) if isinstance(picture, bytes) else picture
    cells = image.convert("L").resize(_GRID, Image.Resampling.BOX)
    data = cells.convert("1", dither=Image.Dither.NONE).tobytes()
    assert zlib.crc32(data[:7]) % 256 == data[7], "This is not a whole frame of a timed video."
    return data
