"""Stills from recordings, checked against videos whose frames tell their own time."""

import base64
import json
from datetime import UTC, datetime, timedelta

import pytest
from PIL import Image, ImageChops, ImageStat

from edgemcp.media import stills
from edgemcp.simulator.apis.recording_export import RecordingExport
from edgemcp.simulator.apis.storage import Recordings
from edgemcp.simulator.faults import Fault
from edgemcp.tools.storage import frames
from tests.support.agent import picture_in
from tests.support.videos import time_in, use_timed_video, use_video, view_in

SECOND = timedelta(seconds=1)
at = datetime.fromisoformat


@pytest.fixture
def began(simulator):
    """The start of the only recording, which lasts a minute. An export's properties lose its fraction of a second."""
    start = datetime.now(UTC).replace(microsecond=700_000) - timedelta(hours=5)
    simulator.device.api(Recordings).state.clear()
    simulator.device.api(Recordings).add(start, start + 60 * SECOND)
    use_timed_video(simulator.device, fps=5, gop=50)
    return start


def period(began, first, last=None):
    edges = {"start": first, "end": last}
    return {name: (began + edge * SECOND).isoformat() for name, edge in edges.items() if edge is not None}


async def look(agent, **arguments):
    """Returns the result and its pictures, each of which must show the time that its frame states."""
    result = await agent.raw("recording_frames", **arguments)
    assert not result.is_error, result.content[-1].text
    facts = json.loads(result.content[-1].text)
    pictures = [base64.b64decode(block.data) for block in result.content if block.type == "image"]
    assert [at(frame["time"]) for frame in facts["frames"]] == [time_in(picture) for picture in pictures]
    return facts, pictures


@pytest.mark.parametrize("codec", ["h264", "hevc", "mjpeg"])
async def test_pictures_are_spread_and_show_the_times_asked_for(agent, simulator, began, codec):
    use_video(simulator.device, codec=codec)
    facts, _ = await look(agent, **period(began, 10, 22), count=3)
    assert [at(frame["requested"]) for frame in facts["frames"]] == [began + n * SECOND for n in (12, 16, 20)]
    assert all(frame["time"] == frame["requested"] for frame in facts["frames"])
    assert facts["missing"] == [] and not facts.keys() & {"note", "recorded"}


async def test_only_the_seconds_around_a_moment_are_exported(agent, simulator, began):
    await agent.call("recording_frames", **period(began, 17))
    (recording,) = simulator.device.api(Recordings).state
    times = {"starttime": f"{began + 17 * SECOND:%FT%TZ}", "stoptime": f"{began + 19 * SECOND:%FT%TZ}"}
    which = {"schemaversion": "1", "recordingid": recording.id, "diskid": "SD_DISK", "exportformat": "matroska"}
    assert agent.sent("exportrecording.cgi") == [which | times]


async def test_without_cpu_budget_the_picture_has_the_time_of_its_key_frame(agent, began, monkeypatch):
    monkeypatch.setattr(stills, "CPU_SECONDS", 0)
    facts, _ = await look(agent, **period(began, 17))
    assert at(facts["frames"][0]["time"]) == began + 10 * SECOND and "earlier" in facts["note"]


async def test_the_picture_is_of_the_view_asked_for(agent, simulator, began):
    await agent.fails("NOT_FOUND", "recording_frames", **period(began, 1), camera=2)
    simulator.device.api(Recordings).add(began, began + 9 * SECOND, source=2)
    facts, (picture,) = await look(agent, **period(began, 1), camera="close-up")
    assert view_in(picture) == facts["frames"][0]["image"]["camera"] == 2


async def test_a_short_recording_in_a_long_period_is_found(agent, began):
    facts, _ = await look(agent, **period(began, -100, 3500), count=3)
    assert [at(frame["time"]) for frame in facts["frames"]] == [began + 30 * SECOND]
    assert [each["code"] for each in facts["missing"]] == ["NOT_FOUND"] * 2
    assert [(at(span["start"]), span["seconds"]) for span in facts["recorded"]] == [(began, 60)]


async def test_a_period_without_video_names_the_nearest(agent, began):
    error = await agent.fails("NOT_FOUND", "recording_frames", **period(began, 100, 200))
    assert error["nearest"]["before"]["seconds_away"] == 40


async def test_another_codec_is_refused_by_name(agent, simulator, began):
    use_video(simulator.device, codec="vp9")
    assert "VP9" in (await agent.fails("NOT_SUPPORTED", "recording_frames", **period(began, 0)))["message"]


@pytest.mark.parametrize(
    ("kind", "code"),
    [("500", "CAMERA_ERROR"), ("xml-error", "CAMERA_ERROR"), ("html", "BAD_REPLY"), ("endless", "BAD_REPLY")],
)
async def test_a_failed_export_is_never_no_video(agent, simulator, began, kind, code):
    simulator.fault = Fault(kind, "exportrecording")
    await agent.fails(code, "recording_frames", **period(began, -100, 100), count=4)


async def test_a_cut_off_export_costs_only_its_own_picture(agent, simulator, began):
    simulator.fault = Fault("cut-off", "exportrecording", times=1)
    facts, pictures = await look(agent, **period(began, 0, 8), count=2)
    assert len(pictures) == 1 and [each["code"] for each in facts["missing"]] == ["BAD_REPLY"]
    assert facts["unavailable"][0]["code"] == "BAD_REPLY"


async def test_a_damaged_export_is_an_error(agent, simulator, began):
    simulator.device.api(RecordingExport).flaw = "damaged"
    assert "damaged" in (await agent.fails("BAD_REPLY", "recording_frames", **period(began, 3)))["message"]


async def test_an_export_that_ignores_its_end_is_read_only_as_far_as_needed(agent, simulator, began):
    simulator.device.api(RecordingExport).flaw = "endless"
    assert len((await look(agent, **period(began, 0, 8), count=2))[1]) == 2


async def test_an_export_that_never_answers_is_an_error(agent, simulator, began, monkeypatch):
    monkeypatch.setattr(frames, "_SECONDS", 1)
    simulator.fault = Fault("hang", "exportrecording")
    result = await agent.raw("recording_frames", **period(began, 3))
    assert result.is_error and result.structured_content["code"] in ("CAMERA_ERROR", "BUSY")


async def test_a_region_of_a_recording_has_the_full_resolution(agent, simulator, began):
    def paint(_at, _view, size):
        picture = Image.new("RGB", size, "blue")
        picture.paste("red", (1440, 540, *size))
        return picture

    use_video(simulator.device, size=(1920, 1080), fps=1)
    simulator.device.api(RecordingExport).painter = paint
    region = {"x": 0.75, "y": 0.5, "width": 0.5, "height": 0.5}
    result = await agent.raw("recording_frames", **period(began, 0), region=region)
    assert picture_in(result).size == (480, 540)
    assert ImageStat.Stat(picture_in(result)).mean == pytest.approx([255, 0, 0], abs=8)
    assert json.loads(result.content[-1].text)["region"] == region | {"width": 0.25}


async def test_a_region_of_a_snapshot_has_the_full_resolution(agent):
    region = {"x": 0.5, "y": 0.5, "width": 0.25, "height": 0.25}
    result = await agent.raw("take_snapshot", region=region)
    facts = json.loads(result.content[-1].text)
    assert (facts["region"], facts["cut_from"], picture_in(result).size) == (region, "3840x2160", (960, 540))
    assert facts["image"]["time"]
    expected = picture_in(await agent.raw("take_snapshot")).crop((640, 360, 960, 540))
    assert max(ImageStat.Stat(ImageChops.difference(expected, picture_in(result).resize(expected.size))).mean) < 6
