"""media.cgi: live video, at the frame rate and the bit rate that the settings and the request lead to.

The picture stands still: one group of frames is encoded and repeated. How the variable bit rate follows size, frame
rate, compression and Zipstream is a rule of thumb, and no camera's measurement.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from urllib.parse import urlencode

from aiohttp import web

from edgemcp.simulator.apis.snapshot import Snapshot
from edgemcp.simulator.apis.stream_profiles import StreamProfiles
from edgemcp.simulator.device import Api
from edgemcp.simulator.profiles import MODERN
from edgemcp.simulator.video import VideoFormat, encode
from edgemcp.simulator.wire import Request, Routes, StreamedReply, html_reply

_PARAMETERS = {
    "resolution": "Appearance.Resolution",
    "compression": "Appearance.Compression",
    "fps": "Stream.FPS",
    "videobitratemode": "RateControl.Mode",
    "videomaxbitrate": "RateControl.MaxBitrate",
    "videoabrtargetbitrate": "RateControl.ABR.TargetBitrate",
    "videoabrmaxbitrate": "RateControl.ABR.MaxBitrate",
    "videozstrength": "MPEG.ZStrength",
}
_CODECS = {"h264": ("h264", 0.04), "h265": ("hevc", 0.03)}
"""The encoder, and its bits per pixel at compression 30 without Zipstream."""
_CONTAINERS = {"matroska": "video/x-matroska", "mp4": "video/mp4"}
_SENSOR_FPS = 30


class MediaStream(Api):
    profiles = MODERN
    discovery = {"media-cgi": "1.0"}

    def routes(self) -> Routes:
        return {"/axis-cgi/media.cgi": self._stream}

    def _stream(self, request: Request) -> web.Response:
        options = self.device.api(StreamProfiles).resolve(urlencode(request.args))
        container, video = options.get("container", "matroska"), self._format(options)
        if video is None or container not in _CONTAINERS:
            return html_reply(400, "400 Bad Request")

        def chunks() -> Iterator[bytes]:
            picture = self.device.api(Snapshot).live(int(options.get("camera", "1")), video.size)
            yield from encode(video, self.device.now(), [picture] * video.gop, container=container, loop=True)

        return StreamedReply(_in_real_time(chunks(), video.fps), _CONTAINERS[container])

    def _format(self, options: dict[str, str]) -> VideoFormat | None:
        """None if an option is invalid."""
        tree, codec = self.device.parameters, options.get("videocodec", "h264")
        views = {str(index + 1): f"Image.I{index}" for index in range(len(self.device.profile.views))}
        view, profile = views.get(options.get("camera", "1")), options.get("streamprofile")
        if view is None or tree[f"{view}.Enabled"] != "yes" or codec not in _CODECS:
            return None
        if profile is not None and profile not in self.device.api(StreamProfiles).groups():
            return None
        settings = {option: options.get(option, tree[f"{view}.{name}"]) for option, name in _PARAMETERS.items()}
        if not all(tree.definitions[f"{view}.{name}"].accepts(settings[key]) for key, name in _PARAMETERS.items()):
            return None
        width, height = map(int, settings["resolution"].split("x"))
        fps = min(int(settings["fps"]) or _SENSOR_FPS, _SENSOR_FPS)
        encoder, bits_per_pixel = _CODECS[codec]
        rate = _kbit_per_second(width * height * fps * bits_per_pixel / 1000, settings)
        return VideoFormat(encoder, (width, height), fps, fps, rate)


def _kbit_per_second(plain: float, settings: dict[str, str]) -> int:
    strength = int(settings["videozstrength"].replace("off", "0"))
    wanted = plain * 2 ** ((30 - int(settings["compression"])) / 20) * (1 - strength / 70)
    limits = {"vbr": (), "mbr": ("videomaxbitrate",), "abr": ("videoabrtargetbitrate", "videoabrmaxbitrate")}
    return max(
        1, round(min([wanted, *(int(settings[name]) or wanted for name in limits[settings["videobitratemode"]])]))
    )


async def _in_real_time(frames: Iterator[bytes], fps: int) -> AsyncIterator[bytes]:
    due = None
    while (chunk := await asyncio.to_thread(next, frames, None)) is not None:
        if chunk:
            yield chunk
        due = (due or time.monotonic()) + 1 / fps
        await asyncio.sleep(due - time.monotonic())
