"""Decodes one picture from a Matroska export."""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any, BinaryIO, cast

import av
from PIL import Image

from edgemcp.errors import Code, EdgeError
from edgemcp.media.jobs.jpeg import cropped, encoded
from edgemcp.media.jobs.runner import Outputs

_DECODERS = ("h264", "hevc", "mjpeg")
_HELD_BYTES = 12_000_000
_HELD_PACKETS = 2000
_HEADER_BYTES = 2**14
_END_TOLERANCE_SECONDS = 2
_BT709 = 1
# Without this, a decoder paints over damage and reports success.
_STRICT = {"err_detect": "crccheck+bitstream+buffer+explode"}
# Opening a file would otherwise decode its first pictures, only to learn their format.
_NO_PROBING = {"probesize": "32", "skip_frame": "all"}


@dataclass(frozen=True)
class _Group:
    """A key frame and the frames that depend on it, not yet decoded. Times are Unix times."""

    codec: str
    extradata: bytes | None
    packets: list[av.Packet]
    time_of: Callable[[int | None], float]


class _Source:
    """Keeps the file's header, which names the codec even where FFmpeg is built without it."""

    def __init__(self, source: BinaryIO) -> None:
        self._source = source
        self._header = b""

    def read(self, size: int) -> bytes:
        content = self._source.read(size)
        self._header += content[: _HEADER_BYTES - len(self._header)]
        return content

    def codec_name(self) -> str:
        found = re.search(rb"\x86[\x80-\xff]V_([A-Z0-9/]{2,30})", self._header)
        return found[1].decode() if found else "an unknown codec"


def still(
    source: BinaryIO,
    *,
    moment: float,
    stated_start: float,
    cpu_seconds: float,
    seconds: float,
    longest_side: int,
    most_bytes: int,
    region: Sequence[float] | None = None,
) -> Outputs:
    """Yields the picture of a moment, with the time that it shows. `stated_start` is the camera's for the first frame.

    It is an earlier picture if decoding that far takes more than `cpu_seconds`, `seconds` by the clock, or the memory.
    """
    try:
        group = _read_group(_Source(source), moment, stated_start)
        cpu_end, end = time.process_time() + cpu_seconds, time.monotonic() + seconds
        frame = _decode(group, moment, lambda: time.process_time() < cpu_end and time.monotonic() < end)
        picture = _as_picture(frame, longest_side, region)
    except MemoryError:
        raise
    except av.FFmpegError as error:
        raise _damaged("cannot be decoded") from error
    yield {"time": group.time_of(frame.pts)}, encoded(picture, longest_side, most_bytes)


def _damaged(what: str) -> EdgeError:
    message = f"The camera's export is damaged or cut off: it {what}."
    return EdgeError(Code.BAD_REPLY, message, "Try a time a little earlier or later; storage_status checks the card.")


def _read_group(source: _Source, moment: float, stated_start: float) -> _Group:
    with av.open(cast("Any", source), "r", format="matroska", options=_NO_PROBING) as container:
        if not container.streams.video:
            raise _damaged("holds no video")
        stream = container.streams.video[0]
        if not stream.codec_context or stream.codec_context.name not in _DECODERS:
            message = f"The recording is in {source.codec_name()}. EdgeMCP decodes H.264, H.265 and MJPEG."
            raise EdgeError(Code.NOT_SUPPORTED, message, "recording_link gives the video itself.")
        packets = (packet for packet in container.demux(stream) if packet.size)
        first = next(packets, None)
        if first is None or not first.is_keyframe:
            raise _damaged("does not open with a key frame")
        start, origin, tick = _exact_start(container.metadata, stated_start), first.pts, stream.time_base

        def time_of(pts: int | None) -> float:
            if pts is None or origin is None or tick is None:
                raise _damaged("has a frame without a time")
            return round(start + float((pts - origin) * tick), 3)

        held = _packets_up_to(first, packets, moment, time_of)
        return _Group(stream.codec_context.name, stream.codec_context.extradata, held, time_of)


def _exact_start(header: dict[str, str], stated: float) -> float:
    """The camera states whole seconds. The header's date is exact but undocumented, so it counts only if it agrees."""
    with suppress(KeyError, ValueError):
        exact = datetime.fromisoformat(header["creation_time"]).timestamp()
        if abs(exact - stated) < 1:
            return exact
    return stated


def _packets_up_to(
    first: av.Packet, rest: Iterator[av.Packet], moment: float, time_of: Callable[[int | None], float]
) -> list[av.Packet]:
    """Returns the packets from the last key frame before `moment` up to it, or as many of them as may be held."""
    held, size, latest, longest_step = [first], first.size, time_of(first.pts), 0.0
    for packet in rest:
        at = time_of(packet.pts)
        # B-frames are stored after a later frame, so the first frame past the moment is not yet the end.
        if at > latest > moment:
            return held
        if packet.is_keyframe and at <= moment:
            held, size = [], 0
        elif size > _HELD_BYTES or len(held) > _HELD_PACKETS:
            return held
        held.append(packet)
        size, longest_step, latest = size + packet.size, max(longest_step, at - latest), max(latest, at)
    if moment - latest > longest_step + _END_TOLERANCE_SECONDS:
        raise _damaged(f"ends {moment - latest:.0f} s before the time asked for")
    return held


def _decode(group: _Group, moment: float, has_budget: Callable[[], bool]) -> av.VideoFrame:
    shown = None
    try:
        for frame in _frames(group):
            if shown and group.time_of(frame.pts) > moment:
                break
            if frame.is_corrupt or _is_unfinished(frame):
                raise _damaged("has a frame that decodes only in part")
            shown = frame
            if not has_budget():
                break
    except MemoryError:
        if shown is None:
            raise
    if shown is None:
        raise _damaged("holds no whole picture")
    return shown


def _is_unfinished(frame: av.VideoFrame) -> bool:
    """The H.265 decoder can stop at damage without a word. The last pixel then has zeros, which are no real colour."""
    if frame.format.name not in ("yuv420p", "yuvj420p"):
        return False
    planes = [(memoryview(cast("bytes", plane)), plane) for plane in frame.planes]
    return not any(values[(plane.height - 1) * plane.line_size + plane.width - 1] for values, plane in planes)


def _frames(group: _Group) -> Iterator[av.VideoFrame]:
    decoder = cast("av.VideoCodecContext", av.CodecContext.create(group.codec, "r"))
    decoder.extradata, decoder.options, decoder.thread_count = group.extradata, dict(_STRICT), 1
    for packet in group.packets:
        if packet.is_corrupt:
            raise _damaged("has an incomplete frame")
        yield from decoder.decode(packet)
    yield from decoder.decode(None)


def _as_picture(frame: av.VideoFrame, longest_side: int, region: Sequence[float] | None) -> Image.Image:
    """Scales only as far as the region allows, and before the conversion to RGB, which takes 33 MB at 4K."""
    x, y, width, height = region or (0, 0, 1, 1)
    scale = min(1, longest_side / max(frame.width * min(width, 1 - x), frame.height * min(height, 1 - y)))
    size = max(1, round(frame.width * scale)), max(1, round(frame.height * scale))
    matrix = "ITU709" if frame.colorspace == _BT709 else "ITU601"
    plane = frame.reformat(*size, "rgb0", src_colorspace=matrix, interpolation="AREA").planes[0]
    whole = Image.frombuffer("RGBX", size, cast("bytes", plane), "raw", "RGBX", plane.line_size, 1)
    return cropped(whole, region).convert("RGB")
