"""Tracks that the simulator finishes come back through objects_search."""

from datetime import UTC, datetime, timedelta

import pytest

from edgemcp.journal import feed, track_recorder
from edgemcp.simulator.apis.data_hub import TRACKS, DataHub
from edgemcp.simulator.apis.storage import Recordings
from edgemcp.simulator.faults import Fault
from tests.support.events import socket_of
from tests.support.journal import Watching, until

BARE = {"id": "a", "channel_id": 1}


@pytest.fixture(autouse=True)
def _quick_rounds(monkeypatch):
    monkeypatch.setattr(track_recorder, "ROUND_SECONDS", 0.01)


@pytest.fixture
async def hub(watching, simulator):
    await until(lambda: "tracks" in watching.journal.feeds)
    return simulator.device.api(DataHub)


def ago(minutes):
    return datetime.now(UTC).replace(microsecond=0) - timedelta(minutes=minutes)


async def classes(agent, **arguments):
    return [hit["class"] for hit in (await agent.call("objects_search", order="oldest", **arguments))["objects"]]


async def test_search_by_class_colour_period_and_duration(agent, watching, hub):
    assert agent.sent("/vapix/ws/v1", "data-hub_v1:subscribe") == [
        {"filters": [{"topics": [TRACKS]}], "startFrom": {"position": "new"}}
    ]
    hub.finish_track("Truck", "White", seconds=600, end=ago(115))
    hub.finish_track("Car", "gray", end=ago(30))
    hub.finish_track("Human", "white", end=ago(20))
    hub.finish_track("Animal", "brown", end=ago(10))
    hub.finish_track("Head", end=ago(20))
    await watching.heard("tracks")
    assert await classes(agent) == ["truck", "car", "human", "animal"]
    assert await classes(agent, object_class="Vehicle") == ["truck", "car"]
    assert await classes(agent, object_class="person") == ["human"]
    assert await classes(agent, object_class="truck", colour="white") == ["truck"]
    assert await classes(agent, colour="grey") == await classes(agent, colour="gray") == ["car"]
    assert await classes(agent, object_class="animal", colour="brown") == ["animal"]
    assert await classes(agent, min_seconds=600) == await classes(agent, start="-2h", end="-118m") == ["truck"]
    assert await classes(agent, max_seconds=6, start="-25m") == ["human", "animal"]
    nothing = await agent.call("objects_search", object_class="bus")
    assert (nothing["total"], nothing["coverage"]["complete"]) == (0, False) and "when it ends" in nothing["note"]
    assert (await agent.call("objects_search", start="-9h", end="-8h"))["total"] is None


async def test_what_cannot_match_is_refused(agent):
    assert "truck" in (await agent.fails("NOT_FOUND", "objects_search", object_class="lorry"))["candidates"]
    assert "gray" in (await agent.fails("NOT_FOUND", "objects_search", colour="silver"))["candidates"]
    await agent.fails("INVALID_ARGUMENT", "objects_search", min_seconds=9, max_seconds=3)


async def test_only_the_best_class_and_its_likely_colours_are_stored(agent, watching, hub, tmp_path):
    colours = [{"name": name, "score": score} for name, score in (("red", 0.1), ("gray", 0.3), ("white", 0.5))]
    truck = {"type": "Truck", "score": 0.8, "colors": colours, "license_plate": {"plate_number": "ABC123"}}
    private = {"image": {"data": "PICTURE"}, "face": "FEATURES"}
    hub.publish(BARE | private | {"duration": 4, "classes": [{"type": "Bus", "score": 0.2}, truck]})
    hub.publish(BARE | {"classes": [{"type": "LicensePlate", "plate_number": "ABC123"}]})
    await watching.heard("tracks")
    (hit,) = (await agent.call("objects_search"))["objects"]
    assert (hit["class"], hit["colours"], hit["seconds"]) == ("truck", ["white", "gray"], 4)
    files = b"".join(path.read_bytes() for path in tmp_path.glob("journal-*"))
    assert b" white gray " in files and not any(text in files for text in (b"ABC123", b"PICTURE", b"FEATURES"))


async def test_what_a_track_lacks_is_unknown_and_not_a_mismatch(agent, watching, hub):
    hub.publish(BARE)
    await watching.heard("tracks")
    (hit,) = (await agent.call("objects_search"))["objects"]
    assert [hit[name] for name in ("class", "colours", "start", "seconds")] == [None] * 4
    for asked in ({"object_class": "car"}, {"colour": "grey"}, {"max_seconds": 5}):
        result = await agent.call("objects_search", **asked)
        assert (result["objects"], result["undecided"]) == ([], 1)


async def test_each_hit_links_to_its_recording_from_one_read(agent, watching, hub, simulator):
    start = ago(300)
    recording = simulator.device.api(Recordings).add(start, start + timedelta(minutes=1))
    for seconds, channel in ((20, 1), (30, 2), (900, 1)):
        hub.finish_track(end=start + timedelta(seconds=seconds), channel=channel)
    await watching.heard("tracks")
    hits = (await agent.call("objects_search", order="oldest"))["objects"]
    assert [hit["has_video"] for hit in hits] == [True, False, False]
    assert sum("starttime" in sent for sent in agent.sent("record/list.cgi")) == 1
    (link,) = hits[0]["recordings"]
    assert link["offset_seconds"] == 14 and recording.id in link["export_url"]
    simulator.fault = Fault("500", "record/list.cgi")
    result = await agent.call("objects_search")
    assert [hit["has_video"] for hit in result["objects"]] == [None] * 3
    assert result["unavailable"][0]["part"] == "recordings"


@pytest.mark.parametrize("order", ["newest", "oldest"])
async def test_pages_hold_each_track_once(agent, watching, hub, order):
    end, seen, more = ago(5), [], {}
    for channel in range(1, 8):
        hub.finish_track(end=end, channel=channel)
    await watching.heard("tracks")
    for _ in range(3):
        result = await agent.call("objects_search", limit=3, order=order, **more)
        seen += [hit["camera"] for hit in result["objects"]]
        more = {"cursor": result["truncated"]["cursor"]} if "truncated" in result else {}
    assert (seen, result["total"], more) == (sorted(range(1, 8), reverse=order == "newest"), 7, {})


async def test_a_flood_is_shed_and_counted(agent, simulator, monkeypatch):
    monkeypatch.setattr(feed, "MOST_PER_SECOND", 10)
    watching = Watching(agent, simulator)
    async with agent.core.journaling():
        await until(lambda: "tracks" in watching.journal.feeds)
        for _ in range(300):
            simulator.device.api(DataHub).finish_track()
        await watching.heard("tracks")
        result = await agent.call("objects_search")
    assert result["total"] + result["coverage"]["shed"] == 300 and result["total"] < 200


@pytest.mark.parametrize("cause", ["dropped", "garbled"])
async def test_a_break_is_a_gap(agent, watching, hub, simulator, cause):
    await watching.heard("tracks")
    old = watching.journal.feeds["tracks"]
    socket_of(simulator, "ws/v1").abort() if cause == "dropped" else hub.publish(BARE | {"end_time": "soon"})
    await until(lambda: watching.journal.feeds.get("tracks", old) is not old)
    hub.finish_track()
    await watching.heard("tracks")
    result = await agent.call("objects_search")
    assert result["total"] == 1 and len(result["coverage"]["gaps"]) >= 2


@pytest.mark.parametrize("profile", ["q1656", "minimal"])
async def test_a_camera_without_the_data_hub(agent, watching):
    assert "events_search" in (await agent.fails("NOT_SUPPORTED", "objects_search"))["hint"]
    row = (int(ago(5).timestamp() * 1000),) * 2
    insert = "INSERT INTO tracks (start, end, class) VALUES (?, ?, 'car')"
    await watching.journal.read(agent.core.camera, lambda db: db.execute(insert, row).rowcount)
    assert await classes(agent) == ["car"], "what is stored can still be searched"


async def test_a_hub_without_tracks_is_unsupported_and_a_failing_one_is_not(agent, simulator):
    simulator.device.api(DataHub).state["topics"] = []
    await agent.fails("NOT_SUPPORTED", "objects_search")
    simulator.fault = Fault("500", "ws/v1")
    result = await agent.call("objects_search")
    assert (result["total"], result["unavailable"][0]["code"]) == (None, "CAMERA_ERROR")


async def test_a_notification_that_is_no_sample_is_skipped(agent, watching, hub):
    old = watching.journal.feeds["tracks"]
    for client in hub.clients:
        client.post({"jsonrpc": "2.0", "method": "data-hub_v1:somethingElse", "params": {}})
    hub.finish_track("Car")
    await watching.heard("tracks")
    assert await classes(agent) == ["car"]
    assert watching.journal.feeds["tracks"] is old
