"""The camera cuts listed times to the range asked for, and opens an export at a key frame."""

from datetime import UTC, datetime, timedelta

import pytest
from yarl import URL

from edgemcp.simulator.apis.recording_services import ContinuousRecording
from edgemcp.simulator.apis.storage import Recordings
from edgemcp.simulator.apis.stream_profiles import StreamProfiles
from tests.support.videos import use_video

HOUR, MINUTE = timedelta(hours=1), timedelta(minutes=1)
at = datetime.fromisoformat


@pytest.fixture
def recordings(simulator):
    api = simulator.device.api(Recordings)
    api.state.clear()
    return api


@pytest.fixture
def began(recordings):
    """The start of the only recording, which lasts two hours."""
    start = datetime.now(UTC).replace(microsecond=0) - 5 * HOUR
    recordings.add(start, start + 2 * HOUR, kind="continuous")
    return start


async def test_a_link_into_a_long_recording_counts_from_its_own_start(agent, began):
    (link,) = (await agent.call("recording_link", start=(began + HOUR).isoformat()))["links"]
    export = URL(link["export_url"]).query
    assert link["offset_seconds"] == 3600
    assert at(export["stoptime"]) - at(export["starttime"]) == timedelta(seconds=30)


async def test_a_filtered_list_shows_the_whole_recording(agent, began):
    period = {"start": (began + HOUR).isoformat(), "end": (began + HOUR + MINUTE).isoformat()}
    (listed,) = (await agent.call("storage_list_recordings", **period))["recordings"]
    assert (at(listed["starttime"]), at(listed["stoptime"])) == (began, began + 2 * HOUR)


async def test_a_link_says_when_its_file_opens(agent, simulator, began):
    use_video(simulator.device, gop=200)
    (link,) = (await agent.call("recording_link", start=(began + MINUTE).isoformat()))["links"]
    assert at(link["start"]) - at(link["export_starts_at"]) == timedelta(seconds=20)


async def test_continuous_recording_through_a_stream_profile_is_running(agent, simulator, recordings):
    group = simulator.device.api(StreamProfiles).groups()["Low"]
    simulator.device.parameters[f"{group}.Parameters"] = "camera=2&fps=8"
    simulator.device.api(ContinuousRecording).add(datetime.now(UTC) - HOUR, options="streamprofile=Low")
    assert [each.source for each in recordings.state] == ["2"]
    findings = (await agent.call("health_check"))["findings"]
    assert [each["status"] for each in findings if each["check"] == "recording"] == ["ok"]


async def test_starting_a_recording_names_those_that_run_on_the_same_view(agent, simulator, recordings):
    simulator.device.api(ContinuousRecording).add(datetime.now(UTC) - HOUR)
    assert "already_recording" not in await agent.call("storage_start_recording", camera="2")
    result = await agent.call("storage_start_recording")
    assert result["already_recording"] == [
        {"recordingid": recordings.state[0].id, "diskid": "SD_DISK", "recordingtype": "continuous"}
    ]
