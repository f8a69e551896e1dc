"""The decoder, on files that the simulator does not make."""

import io
import random
from itertools import repeat

import av
import pytest
from PIL import Image

from edgemcp.errors import EdgeError
from edgemcp.media import stills
from edgemcp.media.jobs.stills import still

QUIET = {"preset": "ultrafast", "x265-params": "log-level=none"}


def video(encoder, pictures, options, pixels="yuv420p", **metadata):
    with av.open(file := io.BytesIO(), "w", format="matroska") as container:
        container.metadata.update(metadata)
        stream = container.add_stream(encoder, rate=10, options=options)
        (stream.width, stream.height), stream.pix_fmt = pictures[0].size, pixels
        for picture in pictures:
            container.mux(stream.encode(av.VideoFrame.from_image(picture)))
        container.mux(stream.encode())
    return file.getvalue()


def brightening(**metadata):
    pictures = [Image.new("RGB", (64, 64), (5 * number,) * 3) for number in range(50)]
    return video("libx264", pictures, {"x264-params": "bframes=3:b-adapt=0:keyint=20:scenecut=0:qp=5"}, **metadata)


def decode(content, moment, stated_start=0):
    limits = {"cpu_seconds": 60, "seconds": 60, "longest_side": 640, "most_bytes": 10**6}
    ((facts, jpeg),) = still(io.BytesIO(content), moment=moment, stated_start=stated_start, **limits)
    return facts["time"], Image.open(io.BytesIO(jpeg))


def test_b_frames_come_out_with_their_own_times():
    content = brightening()
    for number in range(25):
        time, picture = decode(content, number / 10 + 0.05)
        assert (time, round(picture.getpixel((9, 9))[0] / 5)) == (number / 10, number)


def test_a_header_date_that_disagrees_with_the_camera_is_ignored():
    content = brightening(creation_time="1970-01-01T00:01:40.500000Z")
    assert decode(content, 0, stated_start=100)[0] == 100.5
    assert decode(content, 0, stated_start=50)[0] == 50


def test_a_file_that_ends_long_before_the_moment_is_an_error():
    with pytest.raises(EdgeError, match="ends 5 s before"):
        decode(brightening(), 10)


@pytest.mark.parametrize(("encoder", "pixels"), [("libx264", "yuv420p"), ("libx265", "yuv420p"), ("mjpeg", "yuvj420p")])
def test_a_half_decoded_picture_is_never_shown(encoder, pixels):
    noise = Image.frombytes("L", (1280, 720), random.Random(1).randbytes(1280 * 720)).convert("RGB")
    content = video(encoder, [noise], {} if encoder == "mjpeg" else QUIET, pixels)
    assert decode(content, 0)[0] == 0
    for at in range(4000, 8000, 500):
        with pytest.raises(EdgeError, match="damaged"):
            decode(content[:at] + random.Random(at).randbytes(500) + content[at + 500 :], 0)


async def test_an_endless_export_is_given_up():
    async def endless():
        for chunk in repeat(bytes(10**6)):
            yield chunk

    with pytest.raises(EdgeError, match="over 100 MB"):
        async for _ in stills._limited(endless(), None, EdgeError):
            pass
