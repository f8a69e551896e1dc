"""Counts the frames and bytes of a video stream, without decoding it."""

from typing import BinaryIO

import av

from edgemcp.errors import Code, EdgeError
from edgemcp.media.jobs.runner import Outputs

_MOST_FRAMES = 10_000
# Opening a stream would otherwise decode its first frames, and read seconds ahead.
_WITHOUT_PROBING = {"codec_whitelist": "none", "probesize": "32"}


def list_frames(source: BinaryIO, *, seconds: float) -> Outputs:
    """Yields the codec and size, and then the members of `media.stream_rates.Frame` for each frame."""
    try:
        with av.open(source, "r", format="matroska", container_options=_WITHOUT_PROBING) as container:
            if not container.streams.video:
                raise EdgeError(Code.BAD_REPLY, "The camera's stream holds no video.")
            video = container.streams.video[0]
            if codec := video.codec_context:  # There is none for a codec that this FFmpeg cannot decode.
                yield {"codec": codec.codec.canonical_name, "width": codec.width, "height": codec.height}, b""
            else:
                yield {}, b""
            first = None
            for _, packet in zip(range(_MOST_FRAMES), container.demux(video), strict=False):
                if packet.size and packet.pts is not None and packet.time_base:
                    time = float(packet.pts * packet.time_base)
                    first = time if first is None else first
                    yield {"time": time, "size": packet.size, "is_key": packet.is_keyframe}, b""
                    if time - first >= seconds:
                        return
    except av.FFmpegError as error:
        raise EdgeError(Code.BAD_REPLY, "The camera's stream is empty, damaged or not Matroska.") from error
