import asyncio
import io
from types import SimpleNamespace

import av
import pytest
from PIL import Image

from edgemcp.errors import EdgeError
from edgemcp.media.jobs.stream_frames import list_frames
from edgemcp.media.stream_rates import Frame, _chunks_within, rates


def frames(count, gop):
    """Ten a second. A key frame has 10,000 bytes, and any other 1,000."""
    return [Frame(50 + n / 10, 1000 if n % gop else 10_000, not n % gop) for n in range(count)]


def test_the_bit_rate_is_over_whole_gops():
    measured = rates(frames(24, gop=10))
    assert (measured["bitrate_kbps"], measured["fps"], measured["whole_gops"]) == (152, 10, 2)
    assert (measured["gop_seconds"], measured["sampled_seconds"]) == (1, 2.3)


def test_less_than_a_gop_gives_two_rates():
    measured = rates(frames(11, gop=300))
    assert (measured["bitrate_kbps"], measured["bitrate_without_key_frames_kbps"]) == (152, 72)
    assert measured["whole_gops"] == 0 and "gop_seconds" not in measured


@pytest.mark.parametrize("count", [0, 1])
def test_too_few_frames_are_no_rate_of_zero(count):
    with pytest.raises(EdgeError, match="no rate"):
        rates(frames(count, gop=10))


def test_frames_are_listed_up_to_the_time_asked_for():
    with av.open(content := io.BytesIO(), "w", format="matroska") as container:
        video = container.add_stream("libx264", 10, {"x264-params": "keyint=10:scenecut=0:bframes=0"})
        video.width, video.height = 64, 48
        pictures = [av.VideoFrame.from_image(Image.new("RGB", (64, 48), n)) for n in range(40)]
        for picture in (*pictures, None):
            container.mux(video.encode(picture))
    facts, *listed = (facts for facts, _ in list_frames(io.BytesIO(content.getvalue()), seconds=2))
    assert facts == {"codec": "h264", "width": 64, "height": 48}
    measured = rates([Frame(**frame) for frame in listed])
    assert (measured["frames"], measured["fps"], measured["whole_gops"]) == (21, 10, 2)


@pytest.mark.parametrize("content", [b"", b"<html>Log in</html>"])
def test_what_is_no_video_is_an_error(content):
    with pytest.raises(EdgeError, match="not Matroska"):
        list(list_frames(io.BytesIO(content), seconds=1))


async def test_a_stream_that_pauses_is_ended():
    async def chunks():
        yield b"first"
        await asyncio.Event().wait()

    assert [chunk async for chunk in _chunks_within(SimpleNamespace(chunks=chunks), 0.01)] == [b"first"]
