"""Encodes pictures as a Matroska or MP4 stream of a set bit rate. PyAV is loaded only when there is video to make."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from fractions import Fraction
from itertools import cycle
from typing import TYPE_CHECKING, NamedTuple, cast

if TYPE_CHECKING:
    from av import VideoStream
    from PIL.Image import Image


class Codec(NamedTuple):
    encoder: str
    mimetype: str
    options: dict[str, str]
    filler: tuple[bytes, bytes] | None = None
    """What opens and closes bytes that a decoder skips."""
    pixels: str = "yuv420p"


_FAST = {"preset": "ultrafast", "tune": "zerolatency", "crf": "24"}
_X265 = "log-level=none:scenecut=0:open-gop=0:pools=none:frame-threads=1:info=0"
_MUXING = {
    "matroska": {"flush_packets": "1"},
    "mp4": {"flush_packets": "1", "movflags": "empty_moov+default_base_moof+frag_every_frame"},
}
CODECS = {
    "h264": Codec("libx264", "video/x-h264", _FAST, (b"\0\0\0\1\x0c", b"\x80")),
    "hevc": Codec("libx265", "video/x-h265", _FAST | {"x265-params": _X265}, (b"\0\0\0\1\x4c\1", b"\x80")),
    "mjpeg": Codec("mjpeg", "image/jpeg", {}, (b"", b""), "yuvj420p"),
    "vp9": Codec("libvpx-vp9", "video/x-vp9", {"deadline": "realtime", "cpu-used": "8", "lag-in-frames": "0"}),
}


@dataclass(frozen=True)
class VideoFormat:
    codec: str = "h264"
    size: tuple[int, int] = (1280, 720)
    fps: int = 5
    gop: int = 20
    """The number of frames from one key frame to the next."""
    kbit_per_second: int = 640

    @property
    def key_frame_distance(self) -> int:
        return 1 if self.codec == "mjpeg" else self.gop

    @property
    def bytes_per_second(self) -> int:
        return self.kbit_per_second * 125


class Frame(NamedTuple):
    data: bytes
    is_key: bool


class _Pipe(io.RawIOBase):
    """Collects what the muxer writes. It cannot seek, so the file gets neither an index nor a length."""

    def __init__(self) -> None:
        self._written = bytearray()

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self._written += data
        return len(data)

    def writable(self) -> bool:
        return True

    def take(self) -> bytes:
        taken, self._written = bytes(self._written), bytearray()
        return taken


def encode(
    video: VideoFormat, start: datetime, pictures: Iterable["Image"], *, container: str = "matroska", loop: bool = False
) -> Iterator[bytes]:
    """Yields the bytes that each frame adds to the file, which are often none, and then the file's end.

    With `loop` the encoded pictures repeat without end, at no further cost.
    """
    import av  # noqa: PLC0415

    pipe, codec = _Pipe(), CODECS[video.codec]
    with av.open(pipe, "w", format=container, options=_MUXING[container]) as file:
        file.metadata["creation_time"] = f"{start.astimezone(UTC):%Y-%m-%dT%H:%M:%S.%fZ}"
        # An encoder may overspend by its buffer once. A loop would repeat that, so it gets half of each.
        kbit = max(1, video.kbit_per_second // 2) if loop else video.kbit_per_second
        limits = dict.fromkeys(("maxrate", "bufsize"), f"{kbit}k") if "crf" in codec.options else {}
        stream = cast("VideoStream", file.add_stream(codec.encoder, video.fps, codec.options | limits))
        stream.width, stream.height = video.size
        stream.pix_fmt = codec.pixels
        stream.codec_context.gop_size, stream.codec_context.thread_count = video.key_frame_distance, 1
        file.start_encoding()
        frames = _encoded(stream, pictures)
        for number, frame in enumerate(_padded(video, cycle(frames) if loop else frames)):
            packet = av.Packet(frame.data)
            packet.stream, packet.time_base, packet.is_keyframe = stream, Fraction(1, video.fps), frame.is_key
            packet.pts, packet.dts, packet.duration = number, number, 1
            file.mux(packet)
            yield pipe.take()
    yield pipe.take()


def _encoded(stream: "VideoStream", pictures: Iterable["Image"]) -> Iterator[Frame]:
    import av  # noqa: PLC0415

    previous = None
    for number, picture in enumerate(pictures):
        if picture is not previous:
            previous = picture
            frame = av.VideoFrame.from_image(picture).reformat(format=stream.pix_fmt)  # type: ignore[no-untyped-call]
        frame.pts = number
        yield from (Frame(bytes(packet), packet.is_keyframe) for packet in stream.encode(frame))
    yield from (Frame(bytes(packet), packet.is_keyframe) for packet in stream.encode(None))


def _padded(video: VideoFormat, frames: Iterable[Frame]) -> Iterator[Frame]:
    """Fills frames up to the bit rate, because a drawing compresses far better than what a sensor sees."""
    filler, sent = CODECS[video.codec].filler, 0
    for count, frame in enumerate(frames, 1):
        data = frame.data
        if filler:
            missing = count * video.bytes_per_second // video.fps - sent - len(data) - len(b"".join(filler))
            data += filler[0] + b"\xff" * missing + filler[1] if missing > 0 else b""
        sent += len(data)
        yield Frame(data, frame.is_key)
