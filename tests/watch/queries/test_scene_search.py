"""Plain words find descriptions and tracks, and a miss is never told as "it did not happen"."""

import time
from datetime import UTC, datetime, timedelta

import pytest

from edgemcp.access import Caller
from edgemcp.simulator.apis.storage import Recordings
from edgemcp.simulator.faults import Fault
from tests.support.journal import configure

COURIER, VAN, NOBODY = "A man in a grey coat carries boxes to the café", "A white van is parked", "The yard is empty"


def ago(minutes):
    return round((time.time() - minutes * 60) * 1000)


async def describe(agent, *descriptions):
    """Each is so many minutes ago, and a text. With no text the observation has failed."""
    insert = "INSERT INTO observations VALUES (NULL, 'yard', 'look', 1, ?, ?, NULL, NULL, 1, '{}', '{}', ?, 1, '{}')"
    rows = [(ago(minutes), "completed" if text else "failed", text) for minutes, text in descriptions]
    await agent.core.watch.run(lambda db: db.executemany(insert, rows).rowcount)


@pytest.fixture
async def seen(agent):
    core = agent.core
    await describe(agent, (50, COURIER), (40, VAN), (30, NOBODY), (20, None), (8 * 1440, "A giraffe"))
    tracks = [(45, "human", " gray black "), (35, "truck", " white "), (25, "car", " white "), (15, "vehicle", "")]
    tracks.append((5, "animal", " brown "))

    def write(db):
        rows = [(ago(minutes), ago(minutes) + 5000, *looks) for minutes, *looks in tracks]
        db.executemany("INSERT INTO tracks VALUES (?, ?, 1, ?, 0.9, ?, NULL)", rows)
        db.execute("INSERT INTO listening VALUES ('tracks', ?, ?, 0)", (ago(60), ago(0)))

    await core.journal.read(core.camera, write)
    await agent.call("use_case_register", name="look", trigger={"type": "interval", "measure": "recording"})
    monitor = "INSERT INTO monitors VALUES ('yard', 'look', ?, 0)"
    await core.watch.run(lambda db: db.execute(monitor, ('{"name": "yard", "use_case": "look"}',)))
    await core.watch.run(lambda db: db.execute("INSERT INTO watched VALUES ('yard', ?, ?)", (ago(60), ago(9))))


def names(hits):
    return [hit.get("desc") or hit["class"] for hit in hits]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("Was there a person in GRAY?", ["human", COURIER]),
        ("people, grey", ["human", COURIER]),
        ("carrying box cafe", [COURIER]),
        ("white vehicles", ["car", "truck", VAN]),
        ("white lorry", ["truck"]),
        ("brown animal", ["animal"]),
        ('"van* AND (white: ^parked -', [VAN]),
        ("van's NEAR(\0 _ 🚚", [VAN]),
        ("giraffe", []),
    ],
)
async def test_hits_have_every_word_and_the_newest_is_first(agent, seen, query, expected):
    result = await agent.call("scene_search", query=query)
    assert (names(result["hits"]), result["total"]) == (expected, len(expected))
    assert not result.keys() & {"partial_hits", "truncated", "unavailable"}


async def test_a_partial_hit_is_kept_apart_and_names_what_it_lacks(agent, seen):
    result = await agent.call("scene_search", query="white truck reversing")
    assert (result["hits"], result["total"], names(result["partial_hits"])) == ([], 0, ["truck", VAN])
    assert [hit["missing_words"] for hit in result["partial_hits"]] == [["reversing"], ["truck", "reversing"]]
    bus = await agent.call("scene_search", query="red bus")
    assert (bus["total"], bus["undecided"]) == (0, 1)


async def test_the_period_and_its_coverage(agent, seen):
    result = await agent.call("scene_search", query="white", start="-38m", end="-10m")
    described, tracked = result["coverage"]["descriptions"], result["coverage"]["tracks"]
    assert names(result["hits"]) == ["car", "truck"] and described["complete"] and tracked["complete"]
    assert described["observations"]["failed"] == 1
    unheard = await agent.call("scene_search", query="white", start="-9h", end="-8h")
    assert unheard["total"] is None and not any(each["complete"] for each in unheard["coverage"].values())
    assert names((await agent.call("scene_search", query="giraffe", start="-9d"))["hits"]) == ["A giraffe"]


async def test_hits_link_to_their_recordings(agent, simulator, seen):
    now = datetime.now(UTC).replace(microsecond=0)
    recording = simulator.device.api(Recordings).add(now - timedelta(minutes=42), now - timedelta(minutes=33))
    car, *recorded = (await agent.call("scene_search", query="white"))["hits"]
    assert [recording.id in hit["recordings"][0]["export_url"] for hit in recorded] == [True, True]
    assert recording.id not in str(car)
    simulator.fault = Fault("500", "record/list.cgi")
    result = await agent.call("scene_search", query="van")
    assert (result["hits"][0]["has_video"], result["unavailable"][0]["part"]) == (None, "recordings")


async def test_with_the_journal_off_tracks_are_unavailable(agent, seen):
    configure(agent, journalEnabled=False)
    result = await agent.call("scene_search", query="white")
    assert names(result["hits"]) == [VAN] and [each["part"] for each in result["unavailable"]] == ["tracks"]


async def test_a_cut_list_says_so(agent):
    await describe(agent, *((minutes, f"Fox {minutes}") for minutes in range(1, 31)))
    result = await agent.call("scene_search", query="foxes")
    assert (result["total"], result["truncated"]["returned"], result["hits"][0]["desc"]) == (30, 20, "Fox 1")


@pytest.mark.parametrize("query", ["", '"*" - the', " ".join(map(str, range(13)))])
async def test_no_words_or_too_many_are_refused(agent, query):
    assert "1 to 12" in (await agent.fails("INVALID_ARGUMENT", "scene_search", query=query))["message"]


async def test_six_a_minute_for_each_caller_also_through_a_runner(agent):
    call, asked = agent.core.dispatcher.call, {"query": "fox"}
    assert not any([(await call(Caller("one"), "scene_search", asked)).is_error for _ in range(6)])
    for tool, arguments in (("scene_search", asked), ("run_read_tool", {"tool": "scene_search", "arguments": asked})):
        refused = (await call(Caller("one"), tool, arguments)).data
        assert refused["code"] == "RATE_LIMITED" and 0 < refused["retry_after_seconds"] <= 60
    assert not (await call(Caller("two"), "scene_search", asked)).is_error
    assert not (await call(Caller("one"), "get_time", {})).is_error
