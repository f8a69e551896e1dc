import io
from datetime import UTC, datetime, timedelta
from xml.etree.ElementTree import fromstring

import aiohttp
import av
import pytest

from edgemcp.simulator.apis.recording_export import RecordingExport
from edgemcp.simulator.apis.storage import Recordings
from edgemcp.simulator.faults import Fault
from tests.support.videos import time_in, use_timed_video, view_in

START = datetime(2025, 1, 15, 11, 0, 0, 250_000, UTC)


def after(seconds):
    return START + timedelta(seconds=seconds)


@pytest.fixture
def ask(http, simulator):
    use_timed_video(simulator.device)
    recording = simulator.device.api(Recordings).add(START, after(60), source=2)

    async def get(cgi="exportrecording", start=9, stop=16, **changes):
        args = {"schemaversion": 1, "recordingid": recording.id, "diskid": "SD_DISK", "exportformat": "matroska"}
        args |= {"starttime": after(start).isoformat(), "stoptime": after(stop).isoformat()}
        return await http.get(f"/axis-cgi/record/export/{cgi}.cgi", params=args | changes)

    return get


@pytest.mark.parametrize(("codec", "first"), [("h264", 8), ("hevc", 8), ("mjpeg", 9), ("vp9", 8)])
async def test_an_export_opens_at_the_key_frame_and_each_frame_shows_its_time(ask, simulator, codec, first):
    use_timed_video(simulator.device, codec=codec)
    reply = await ask()
    assert reply.content_type == "video/x-matroska"
    with av.open(io.BytesIO(await reply.read())) as file:
        assert file.streams.video[0].codec_context.codec.canonical_name == codec
        assert datetime.fromisoformat(file.metadata["creation_time"]) == after(first)
        frames = list(file.decode(video=0))
    assert [frame.time for frame in frames] == [number / 5 for number in range((16 - first) * 5)]
    assert [time_in(frame.to_image()) for frame in frames] == [after(first + frame.time) for frame in frames]
    assert view_in(frames[0].to_image()) == 2
    if codec != "mjpeg":
        assert [frame.time for frame in frames if frame.key_frame] == [0, 4]


@pytest.mark.parametrize("codec", ["h264", "hevc", "mjpeg"])
async def test_the_properties_describe_the_file(ask, simulator, codec):
    use_timed_video(simulator.device, codec=codec, kbit_per_second=800)
    properties = fromstring(await (await ask("properties", start=8)).text())[0][0]
    assert properties.get("Starttime") == "2025-01-15T11:00:08Z"
    size = len(await (await ask(start=8)).read())
    assert size == pytest.approx(int(properties.get("EstimatedFileSize")) * 1024, rel=0.02)


async def test_an_export_fails_as_a_cameras_does(ask):
    assert (await ask(recordingid="gone")).status == 400
    for wrong, code in (({"exportformat": "avi"}, "170"), ({"start": 70, "stop": 80}, "150"), ({"stop": 1}, "140")):
        reply = await ask(**wrong)
        assert (reply.status, fromstring(await reply.text()).findtext("*/ErrorCode")) == (200, code)


async def test_a_cut_off_export_begins_well(ask, simulator):
    simulator.fault = Fault("cut-off", "exportrecording")
    reply = await ask()
    assert reply.content_type == "video/x-matroska"
    with pytest.raises(aiohttp.ClientPayloadError):
        await reply.read()


async def test_a_damaged_export_has_a_header_and_no_frame(ask, simulator):
    simulator.device.api(RecordingExport).flaw = "damaged"
    with av.open(io.BytesIO(await (await ask()).read())) as file:
        assert not [packet for packet in file.demux() if packet.size]


async def test_an_endless_export_passes_its_stop(ask, simulator):
    simulator.device.api(RecordingExport).flaw = "endless"
    async with await ask(start=0, stop=1) as reply:
        head = await reply.content.readexactly(100_000)
    with av.open(io.BytesIO(head)) as file:
        assert max(packet.pts or 0 for packet in file.demux()) > 3000
