import io

import av
import pytest


async def first_second(http, size, **args):
    """The frame rate and kbit/s of the stream's first second."""
    async with http.get("/axis-cgi/media.cgi", params={"resolution": "640x360"} | args) as reply:
        head = await reply.content.readexactly(size)
    with av.open(io.BytesIO(head)) as file:
        packets = [each for each in file.demux() if each.size and each.pts * each.time_base < 1]
    return len(packets), sum(each.size for each in packets) / 125


@pytest.mark.parametrize("args", [{}, {"videocodec": "h265"}, {"container": "mp4"}])
async def test_the_stream_follows_the_settings(http, simulator, args):
    settings = {"Stream.FPS": "10", "Appearance.Compression": "0", "RateControl.Mode": "mbr"}
    for name, value in (settings | {"RateControl.MaxBitrate": "160"}).items():
        simulator.device.parameters[f"Image.I0.{name}"] = value
    assert await first_second(http, 26_000, **args) == (10, pytest.approx(160, rel=0.1))


@pytest.mark.parametrize("query", ["camera=3", "fps=x", "videocodec=jpeg", "container=avi", "streamprofile=None"])
async def test_bad_options_are_a_400(http, query):
    assert (await http.get(f"/axis-cgi/media.cgi?{query}")).status == 400
