from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st
from yarl import URL

from edgemcp.camera.recording import recordings
from edgemcp.camera.recording.coverage import gaps_in, percent_covered
from edgemcp.camera.recording.recordings import Recording
from edgemcp.simulator.apis.recording_services import ContinuousRecording
from edgemcp.simulator.apis.storage import Disks, Recordings
from edgemcp.simulator.faults import Fault
from edgemcp.simulator.parameters import constant

NOON = datetime(2025, 1, 15, 11, tzinfo=UTC)
HOUR = {"start": "2025-01-15 12:00", "end": "2025-01-15 13:00"}


@pytest.fixture
def record(simulator):
    """Empties the card. Adds a recording between two minutes, counted from noon."""
    stored = simulator.device.api(Recordings)
    stored.state.clear()
    return lambda first, last, **how: stored.add(NOON + timedelta(minutes=first), NOON + timedelta(minutes=last), **how)


@pytest.fixture
def card(simulator):
    return simulator.device.api(Disks).state["SD_DISK"]


@given(st.lists(st.tuples(st.integers(-20, 120), st.integers(0, 60)), max_size=8), st.integers(1, 100))
def test_gaps_are_exactly_the_minutes_without_video_also_when_the_clocks_go_back(spans, length):
    zero, zone = datetime(2025, 10, 26, 0, 30, tzinfo=UTC), ZoneInfo("Europe/Stockholm")

    def at(minute):
        return zero + timedelta(minutes=minute)

    stored = [Recording("id", "SD_DISK", at(first), at(first + long)) for first, long in spans]
    period = at(0).astimezone(zone), at(length).astimezone(zone)
    missing = [minute for minute in range(length) if not any(a <= minute < a + long for a, long in spans)]
    edges = [
        [round((e.timestamp() - zero.timestamp()) / 60) for e in (g.start, g.end)] for g in gaps_in(stored, *period)
    ]
    assert [minute for first, last in edges for minute in range(first, last)] == missing
    assert len(edges) == sum(minute - 1 not in missing for minute in missing)
    assert percent_covered(stored, *period) == pytest.approx(100 - 100 * len(missing) / length, abs=0.006)


def test_rounding_hides_neither_a_gap_nor_a_clip():
    second, end = NOON + timedelta(seconds=1), NOON + timedelta(days=30)
    assert percent_covered([Recording("a", "SD_DISK", second, end)], NOON, end) == 99.99
    assert percent_covered([Recording("a", "SD_DISK", NOON, second)], NOON, end) == 0.01


async def test_coverage_counts_both_ends_and_overlaps_once(agent, record):
    record(10, 30)
    record(20, 40)
    result = await agent.call("recording_coverage", **HOUR)
    period = {"starttime": "2025-01-15T11:00:00Z", "stoptime": "2025-01-15T12:00:00Z"}
    assert agent.sent("record/list.cgi")[0] == period | {"maxnumberofresults": "1000", "startatresultnumber": "0"}
    assert (result["coverage_percent"], result["mode"]) == (50, "triggered") and "clean-up" in result["note"]
    assert result["gaps"] == [
        {"start": "2025-01-15T12:00:00+01:00", "end": "2025-01-15T12:10:00+01:00", "seconds": 600},
        {"start": "2025-01-15T12:40:00+01:00", "end": "2025-01-15T13:00:00+01:00", "seconds": 1200},
    ]
    record(-90, -80)
    assert "note" not in await agent.call("recording_coverage", **HOUR)


async def test_coverage_reads_every_page(agent, record, monkeypatch):
    monkeypatch.setattr(recordings, "PAGE_SIZE", 4)
    for minute in range(0, 60, 6):
        record(minute, minute + 3)
    result = await agent.call("recording_coverage", **HOUR)
    assert [sent["startatresultnumber"] for sent in agent.sent("record/list.cgi") if "starttime" in sent] == [
        "0",
        "4",
        "8",
    ]
    assert (result["coverage_percent"], result["gap_count"]) == (50, 10)


@pytest.mark.usefixtures("record")
async def test_an_ongoing_recording_reaches_the_present_and_the_future_is_no_gap(agent, simulator):
    simulator.device.api(ContinuousRecording).add(datetime.now(UTC) - timedelta(hours=3))
    result = await agent.call("recording_coverage", start="-2h", end="2060-01-01")
    assert (result["coverage_percent"], result["gaps"], result["mode"]) == (100, [], "continuous")
    before_it_began = await agent.call("recording_coverage", **HOUR)
    assert (before_it_began["coverage_percent"], before_it_began["mode"]) == (0, "continuous")
    assert (await agent.call("recording_coverage", **HOUR, camera=2))["mode"] == "none"


async def test_one_view_does_not_hide_the_gaps_of_another(agent, record):
    record(0, 60, kind="continuous")
    record(0, 15, source=2)
    assert (await agent.call("recording_coverage", **HOUR))["percent_by_camera"] == {"1": 100, "2": 25}
    assert (await agent.call("recording_coverage", **HOUR, camera="Gate"))["coverage_percent"] == 25


@pytest.mark.parametrize("profile", ["q1656", "minimal"])
async def test_a_camera_without_storage_does_not_record_locally(agent, simulator, profile):
    if profile == "q1656":
        simulator.device.api(Disks).state["SD_DISK"]["status"] = "disconnected"
    result = await agent.call("recording_coverage", **HOUR)
    assert (result["records_locally"], result["coverage_percent"]) == (False, None) and "gaps" not in result
    assert (await agent.call("recording_link", **HOUR))["records_locally"] is False


async def test_a_failed_card_is_not_taken_for_an_empty_one(agent, card):
    card["status"] = "failed"
    for tool in ("recording_coverage", "recording_link"):
        assert "SD_DISK is failed" in (await agent.fails("CAMERA_ERROR", tool, **HOUR))["message"]


async def test_a_recording_without_an_end_is_not_guessed_at(agent, record, monkeypatch):
    record(10, 20)
    describe = Recordings._describe

    def without_end(*arguments):
        node = describe(*arguments)
        node.attrib |= {"stoptime": "", "stoptimelocal": "", "recordingstatus": "unknown"}
        return node

    monkeypatch.setattr(Recordings, "_describe", without_end)
    assert (await agent.call("recording_coverage", **HOUR))["unavailable"][0]["part"] == "recording ends"
    assert (await agent.call("recording_link", start="2025-01-15 12:15"))["has_video"] is None


@pytest.mark.parametrize(
    ("tool", "arguments", "code"),
    [
        ("recording_coverage", {"start": "-32d", "end": "now"}, "INVALID_ARGUMENT"),
        ("recording_coverage", HOUR | {"camera": "99"}, "NOT_FOUND"),
        ("recording_link", {"start": "-32d", "end": "now"}, "INVALID_ARGUMENT"),
        ("recording_link", {"start": "2060-01-01"}, "INVALID_ARGUMENT"),
    ],
)
async def test_refusals(agent, tool, arguments, code):
    await agent.fails(code, tool, **arguments)


async def test_a_link_to_a_moment(agent, record):
    stored = record(10, 30)
    (link,) = (await agent.call("recording_link", start="2025-01-15 12:12", host="cam.example"))["links"]
    which = {"schemaversion": "1", "recordingid": stored.id, "diskid": "SD_DISK"}
    times = {"starttime": "2025-01-15T11:12:00Z", "stoptime": "2025-01-15T11:12:30Z"}
    assert agent.sent("export/properties.cgi") == [which | times]
    assert link["playback_url"] == f"rtsp://cam.example/axis-media/media.amp?recordingid={stored.id}"
    export = URL(link["export_url"])
    assert (export.host, export.user, export.path) == (
        "cam.example",
        None,
        "/axis-cgi/record/export/exportrecording.cgi",
    )
    assert dict(export.query) == which | times | {"exportformat": "matroska"}
    assert (link["offset_seconds"], link["estimated_kb"]) == (120, 2344)


async def test_links_to_a_span_say_what_is_missing(agent, simulator, record):
    record(-10, 10)
    record(50, 70)
    simulator.device.parameters["Network.RTSP.Enabled"] = "no"
    result = await agent.call("recording_link", **HOUR)
    assert [(link["start"][11:16], link["end"][11:16]) for link in result["links"]] == [
        ("12:00", "12:10"),
        ("12:50", "13:00"),
    ]
    assert result["seconds_without_video"] == 2400
    assert "playback_url" not in result["links"][0] and result["unavailable"][0]["code"] == "NOT_CONFIGURED"


async def test_without_video_the_nearest_is_named(agent, record):
    _, before, after, _ = record(0, 1), record(5, 10), record(30, 31), record(40, 41)
    result = await agent.call("recording_link", start="2025-01-15 12:15")
    assert result["has_video"] is False and "links" not in result
    nearest = [(side["recordingid"], side["seconds_away"]) for side in result["nearest"].values()]
    assert nearest == [(before.id, 300), (after.id, 900)]


async def test_storage_status(agent):
    card, share = (await agent.call("storage_status"))["disks"]
    oldest = {"diskid": "SD_DISK", "sortorder": "ascending", "maxnumberofresults": "1", "recordingid": "all"}
    assert agent.sent("record/list.cgi")[0] == oldest and agent.sent("gethealth.cgi") == [{}]
    assert (card["state"], card["wear_percent"], card["days_kept"], card["max_age_days"]) == ("healthy", 8, 0.83, 7)
    assert share["state"] == "not_connected" and not share.keys() & {"wear_percent", "free_kb", "days_kept"}


@pytest.mark.parametrize(
    ("change", "state"),
    [
        ({"status": "disconnected"}, "no_card"),
        ({"status": "failed"}, "failed"),
        ({"status": "wrong passphrase"}, "not_mounted"),
        ({"full": "yes"}, "full"),
        ({"locked": "yes"}, "read_only"),
        ({"health": {"wear": 104}}, "worn"),
        ({"health": {"wear": 3, "overallhealth": 0}}, "failed"),
    ],
)
async def test_the_states_of_a_card(agent, card, change, state):
    card |= change
    assert (await agent.call("storage_status"))["disks"][0]["state"] == state


@pytest.mark.parametrize("profile", ["q1656", "minimal"])
async def test_no_slot(agent, simulator, profile):
    if profile == "q1656":
        simulator.device.api(Disks).state["SD_DISK"]["status"] = "disconnected"
        simulator.device.parameters.define("Properties.LocalStorage", {"SDCard": constant("no")})
    assert (await agent.call("storage_status"))["disks"][0]["state"] == "no_slot"


async def test_a_lost_disk_list_is_not_a_missing_slot(agent, simulator):
    simulator.fault = Fault("404", "disks/list")
    await agent.fails("NOT_SUPPORTED", "storage_status")


@pytest.mark.parametrize(("code", "is_error"), [(-1, False), (-2, True)])
async def test_a_code_is_no_wear(agent, card, code, is_error):
    card["health"]["wear"] = code
    result = await agent.call("storage_status")
    assert result["disks"][0]["wear_percent"] is None and ("unavailable" in result) is is_error
