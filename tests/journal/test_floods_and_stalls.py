"""A flood costs only the topic that floods, and a silent socket is never taken for a quiet scene."""

import asyncio

import pytest

from edgemcp.journal import feed, running, shedding
from edgemcp.journal.clock import moment
from edgemcp.simulator.faults import stalled
from tests.support.journal import configure, until

NOISE = "tnsaxis:CameraApplicationPlatform/Noisy/Tick"
TAMPERING = ("tns1:VideoSource/tnsaxis:Tampering", {"tampering": "1"}, {"channel": "1"})


@pytest.fixture
def low_limit(monkeypatch):
    monkeypatch.setattr(feed, "MOST_PER_SECOND", 40)


async def rows(agent, query):
    return await agent.core.journal.read(agent.core.camera, lambda db: [tuple(row) for row in db.execute(query)])


def now(watching):
    return moment(watching.journal.clock.now(), watching.journal.clock.zone).isoformat()


async def test_a_flood_sheds_its_own_topic_and_no_other(low_limit, agent, watching):
    told = []
    watching.journal.watchers.add(told.append)
    for _ in range(20):
        for _ in range(100):
            watching.fire(NOISE, {"n": "1"})
        watching.fire(*TAMPERING)
    await watching.heard()
    assert (await agent.call("events_stats", kind="tampering"))["total"] == 20
    assert sum(occurrence.kind == "tampering" for occurrence in told) == 20
    query = "SELECT topic, sum(count) FROM shed LEFT JOIN streams ON id = stream GROUP BY 1"
    ((topic, shed),) = await rows(agent, query)
    assert "Noisy" in topic and shed + len(told) == 2020


async def test_a_silent_socket_is_not_heard_even_for_its_first_moments(agent, watching, simulator, monkeypatch):
    monkeypatch.setattr(feed, "PROOF_WAIT_SECONDS", 0.1)
    with stalled(simulator.requests):
        start = now(watching)
        await asyncio.sleep(0.05)
        watching.fire(*TAMPERING)
        result = await agent.call("events_stats", start=start)
    assert (result["total"], result["coverage"]["complete"]) == (None, False)


async def test_a_reader_need_not_wait_for_the_end_of_a_round(agent, watching, monkeypatch):
    monkeypatch.setattr("edgemcp.journal.event_recorder.ROUND_SECONDS", 600_000)
    monkeypatch.setattr(feed, "PROOF_WAIT_SECONDS", 30)
    start = now(watching)
    for count in (1, 2, 3):
        await asyncio.sleep(0.005)
        watching.fire(*TAMPERING)
        result = await agent.call("events_stats", start=start)
        assert (result["total"], result["coverage"]["complete"]) == (count, True)


async def test_an_alarm_that_a_stall_held_back_has_its_own_time(agent, watching, simulator, monkeypatch):
    monkeypatch.setattr("edgemcp.journal.episodes._BELIEVABLE_MS", 300)
    clock = watching.journal.clock
    with stalled(simulator.requests):
        before = clock.now()
        watching.fire(*TAMPERING)
        after = clock.now()
        await until(lambda: clock.now() > after + 600)
    assert (await agent.call("events_search", kind="tampering"))["total"] == 1
    ((start,),) = await rows(agent, "SELECT max(start) FROM events")
    assert before - 1 <= start <= after


async def test_countless_topics_erase_nothing_and_are_forgotten_with_their_events(agent, watching):
    configure(agent, journalMegabytes=1)
    journal, camera = watching.journal, agent.core.camera
    watching.pass_by()
    for number in range(10_000):
        watching.fire(f"{NOISE}{number}", {"n": "1"})
    watching.fire(*TAMPERING)
    fired = journal.clock.now()
    await until(lambda: journal.feeds["events"].alive > fired)
    await running.tidy(journal, camera, [])
    result = await agent.call("events_stats", kind=["object", "tampering"])
    assert (result["total"], result["coverage"]["shed"]) == (2, 10_000 - shedding.MOST_STREAMS_OF_A_KIND)
    assert "topics of kind other" in journal.problems[0]
    await running.tidy(journal, camera, [(0, journal.clock.now())])
    await until(lambda: not journal.problems)
    assert await rows(agent, "SELECT topic FROM streams WHERE topic LIKE '%Noisy%'") == []
    watching.fire(*TAMPERING)
    await watching.heard()
    assert (await agent.call("events_stats", kind="tampering"))["total"] == 1


async def test_a_thumbnail_shows_the_view_area_of_its_event(agent, watching):
    configure(agent, journalThumbnails=True)
    watching.fire("tnsaxis:CameraApplicationPlatform/VMD/Camera2Profile1", {"active": "1"})
    watching.fire(TAMPERING[0], TAMPERING[1], {"channel": "2"})
    async with asyncio.timeout(30):
        while not (stored := await rows(agent, "SELECT view, taken >= start FROM thumbnails")):
            await asyncio.sleep(0.02)
    assert stored == [(2, True)] and agent.sent("image.cgi")[0]["camera"] == "2"
