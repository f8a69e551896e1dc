from datetime import UTC, datetime, timedelta

import pytest

from edgemcp.simulator.apis.recording_services import ContinuousRecording
from edgemcp.simulator.apis.storage import Disks, Recordings
from edgemcp.simulator.faults import Fault

NOON = datetime(2031, 1, 20, 11, tzinfo=UTC)


@pytest.fixture
def continuous(simulator, monkeypatch):
    monkeypatch.setattr("edgemcp.camera.recording.continuous.START_SECONDS", 0)
    return simulator.device.api(ContinuousRecording)


def options_in(continuous):
    return [each["options"] for each in continuous.state.values()]


@pytest.mark.parametrize("profile", ["factory"])
async def test_continuous_recording_begins_and_stops(agent):
    (recordingid,) = (await agent.call("recording_set_continuous", enabled=True))["recordingids"]
    assert agent.sent("addconfiguration.cgi") == [{"diskid": "SD_DISK", "options": "camera=1", "eventid": "continuous"}]
    assert (await agent.call("recording_set_continuous", enabled=True))["recordingids"] == [recordingid]
    assert agent.sent("addconfiguration.cgi") == []
    await agent.call("recording_set_continuous", enabled=False)
    (recording,) = (await agent.call("storage_list_recordings"))["recordings"]
    assert (recording["recordingid"], recording["recordingstatus"]) == (recordingid, "completed")


async def test_a_change_of_profile_tells_of_the_gap_and_leaves_other_views(agent, continuous):
    continuous.add(datetime.now(UTC))
    continuous.add(datetime.now(UTC), options="camera=2&fps=5", event="mine")
    arguments = {"enabled": True, "camera": 2, "profile": "Low"}
    assert "gap" in (await agent.call("recording_set_continuous", **arguments, dry_run=True))["plan"][0]["text"]
    done = await agent.call("recording_set_continuous", **arguments)
    assert "gap" in done["note"] and options_in(continuous) == ["camera=1", "streamprofile=Low&camera=2"]
    await agent.call("undo_change", change_id=done["change_id"])
    assert agent.sent("addconfiguration.cgi") == [{"diskid": "SD_DISK", "options": "camera=2&fps=5", "eventid": "mine"}]


@pytest.mark.parametrize(("times", "words", "left"), [(1, "was put back", ["camera=1"]), (2, "may not be record", [])])
async def test_a_failed_change_puts_the_old_one_back_or_says_so(agent, simulator, continuous, times, words, left):
    continuous.add(datetime.now(UTC))
    simulator.fault = Fault("xml-error", "addconfiguration", times=times)
    error = await agent.fails("CAMERA_ERROR", "recording_set_continuous", enabled=True, profile="Low")
    assert words in error["message"] and options_in(continuous) == left


async def test_a_profile_that_is_stored_but_does_not_record_is_not_verified(agent, continuous):
    continuous.add(datetime.now(UTC))
    await agent.call("streamprofile_create", profiles=[{"name": "Odd", "parameters": "resolution=16x16"}])
    error = await agent.fails("NOT_APPLIED", "recording_set_continuous", enabled=True, profile="Odd")
    assert "no recording began" in error["message"] and options_in(continuous) == ["camera=1"]


async def test_an_idle_profile_is_started_again(agent, simulator, continuous):
    continuous.add(datetime.now(UTC))
    simulator.device.api(Recordings).state[-1].stop = datetime.now(UTC)
    assert (await agent.call("recording_set_continuous", enabled=True))["recordingids"]


@pytest.mark.parametrize(
    ("tool", "arguments", "code"),
    [
        ("recording_set_continuous", {"enabled": True, "disk": "NetworkShare"}, "NOT_CONFIGURED"),
        ("recording_set_continuous", {"enabled": True, "profile": "Lo"}, "NOT_FOUND"),
        ("recording_set_continuous", {"enabled": False, "camera": 9}, "NOT_FOUND"),
        ("recording_set_continuous", {"enabled": False, "disk": "SD_DISK"}, "INVALID_ARGUMENT"),
        ("storage_set_retention", {"days": 7001}, "INVALID_ARGUMENT"),
        ("storage_set_retention", {"days": 3, "disk": "SD"}, "NOT_FOUND"),
    ],
)
async def test_refusals(agent, tool, arguments, code):
    assert "change_id" not in await agent.fails(code, tool, **arguments)


@pytest.mark.parametrize("profile", ["q1656"])
async def test_lowering_retention_says_how_much_goes_in_steady_figures(agent, simulator, continuous):
    simulator.device.set_clock(NOON)
    continuous.add(NOON - timedelta(days=7))
    (recording,) = simulator.device.api(Recordings).state
    preview = await agent.call("storage_set_retention", days=3, dry_run=True)
    assert preview["deletes"] == {"hours_at_most": 120, "first_day": "2031-01-13", "last_day": "2031-01-17"}
    assert "up to 120 hours" in preview["plan"][0]["text"]
    simulator.device.step_clock(1800)
    recording.start += timedelta(seconds=1800)  # The clean-up goes on meanwhile.
    assert (await agent.call("storage_set_retention", days=3, dry_run=True))["plan"] == preview["plan"]
    done = await agent.call("storage_set_retention", days=3)
    assert agent.sent("setcleanupmaxage.cgi") == [{"schemaversion": "1", "diskid": "SD_DISK", "maxage": "3"}]
    undo = await agent.call("undo_change", change_id=done["change_id"], dry_run=True)
    assert "does not come back" in undo["plan"][0]["text"]
    assert "does not come back" in (await agent.call("undo_change", change_id=done["change_id"]))["warning"]
    assert (await agent.call("storage_list_recordings"))["recordings"][0]["starttime"].startswith("2031-01-17")


async def test_switching_the_clean_up_on_and_off_never_applies_its_old_limit(agent, simulator):
    simulator.device.api(Disks).state["SD_DISK"]["cleanuppolicy"] = "none"
    recordings, now = simulator.device.api(Recordings), datetime.now(UTC)
    kept, _ = (recordings.add(now - timedelta(days), now - timedelta(days, -3600)) for days in (20, 40))
    done = await agent.call("storage_set_retention", days=30)
    assert done["after"] == {"days": 30, "cleanup_policy": "fifo"} and done["deletes"]["hours_at_most"] == 1
    assert (await agent.call("undo_change", change_id=done["change_id"]))["after"] == done["before"]
    assert min(recordings.state, key=lambda each: each.start) == kept


async def test_no_limit_deletes_nothing(agent):
    done = await agent.call("storage_set_retention", days=0)
    assert done["after"]["days"] == 0 and "deletes" not in done


@pytest.mark.parametrize(
    ("query", "tool"),
    [
        ("record 24/7", "recording_set_continuous"),
        ("keep footage for 30 days", "storage_set_retention"),
        ("change the timezone", "set_time"),
    ],
)
async def test_the_search_finds_them(agent, query, tool):
    assert tool in [each["name"] for each in (await agent.call("find_tools", query=query))["tools"][:3]]


async def test_a_step_made_on_purpose_is_not_doubted(agent):
    await agent.core.journal.clock.read(agent.core.camera)
    await agent.call("set_time", time="2031-05-04T10:00:00Z")
    assert agent.core.journal.clock.trust.doubt() is None
