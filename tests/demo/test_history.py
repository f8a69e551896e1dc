"""The demo's made-up history, as an agent finds it."""

import asyncio
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from mcp import Client

from edgemcp.common.time_phrases import read_phrase
from edgemcp.demo.history import Past
from edgemcp.journal.clock import millis
from edgemcp.journal.schema import TABLES
from edgemcp.simulator.apis.io_ports import IoPorts
from edgemcp.simulator.apis.object_analytics import ObjectAnalytics
from tests.support.journal import Watching, until
from tests.support.process import PROGRAM, running

ZONE = ZoneInfo("Europe/Stockholm")


async def test_the_demo_answers_about_the_past_at_once():
    banner = r"History +(.*)"
    async with running(PROGRAM, "demo", "--port", 0, until=banner) as (process, history):
        assert history == "made up, from the start of yesterday"
        while b"claude mcp add" not in (line := await process.stdout.readline()):
            assert line
        async with Client(line.decode().split()[-1]) as client:

            async def ask(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                assert not result.is_error, result.structured_content
                return result.structured_content

            # By its date, since midnight may pass meanwhile.
            day = (await ask("events_search", start="-3d", order="oldest", limit=1))["events"][0]["start"][:10]
            whole_day = {"start": day, "end": f"{day} 23:59:59"}
            evening = whole_day | {"start": f"{day} 18:00"}

            def gaps(found):
                return [(gap["start"][:16], gap["seconds"]) for gap in found["gaps"]]

            recap = await ask("events_recap", **evening)
            assert recap["coverage"]["simulated"] and gaps(recap["coverage"]) == [(f"{day}T23:05", 1500)]
            intrusion = recap["incidents"][-1]
            assert intrusion["start"].startswith(f"{day}T22:41") and intrusion["classes"] == ["human"]
            assert {"object: Yard intrusion", "fence: North fence", "input: Door contact"} <= set(intrusion["what"])
            assert (await ask("recording_link", start=intrusion["start"]))["has_video"]

            hours = (await ask("events_stats", by="hour", **whole_day))["groups"]
            counts = {hour["start"][11:13]: hour["count"] for hour in hours}
            assert counts["08"] > counts["20"] > counts["03"] == 0
            night = await ask("events_search", kind=["night"], **whole_day)
            assert [event["start"][11:16] for event in night["events"]] == ["19:48"]

            video = await ask("recording_coverage", start=day, end="now")
            assert video["mode"] == "continuous" and gaps(video) == gaps(recap["coverage"])

            (truck,) = (await ask("objects_search", object_class="truck", colour="white", **evening))["objects"]
            assert truck["start"].startswith(f"{day}T19:12") and truck["has_video"]
            assert (truck["start"], truck["end"]) in [(each["start"], each["end"]) for each in recap["incidents"]]

            warmth = await ask("metrics_history", metric="temperature.Main", **whole_day)
            assert warmth["unit"] == "°C" and warmth["coverage"]["simulated"]
            assert gaps(warmth["coverage"]) == gaps(recap["coverage"])
            assert "13" < max(warmth["values"], key=lambda hour: hour["max"])["start"][11:13] < "17"
            counted = await ask("metrics_history", metric="count.Entrance", mode="aggregate", **whole_day)
            assert counted["increase"] == (await ask("events_stats", kind=["count"], **whole_day))["total"] > 0

            alarm = (await ask("events_wait", timeout_seconds=40))["event"]
            assert alarm["scenario"] == "Yard intrusion"
            async with asyncio.timeout(30):
                while not (seen := (await ask("objects_search", start=alarm["start"]))["objects"]):
                    await asyncio.sleep(0.5)
            assert seen[0]["class"] == alarm["data"]["classTypes"]


async def write_past(agent, simulator, now):
    core = agent.core
    return await Past(simulator.device, now).write(core.journal, core.camera)


async def rows(agent, query):
    core = agent.core
    return await core.journal.read(core.camera, lambda db: list(map(tuple, db.execute(query))))


@pytest.mark.parametrize(
    "local",
    [
        "2026-06-10 00:00:00",
        "2026-06-10 06:52:20",  # While the door is open.
        "2026-06-10 23:59:59",
        "2026-03-29 03:00:00",  # The clocks have just gone forward.
        "2026-03-30 00:10:00",
        "2026-10-26 12:00:00",  # Yesterday had 25 hours.
    ],
)
async def test_it_holds_at_any_time(agent, simulator, local):
    now = datetime.fromisoformat(local).replace(tzinfo=ZONE)
    await write_past(agent, simulator, now)
    midnight = now.replace(hour=0, minute=0, second=0) - timedelta(days=1)
    off, on = (millis(midnight.replace(hour=23, minute=minute)) for minute in (5, 30))
    for feed in ("events", "tracks", "metrics"):
        spans = await rows(agent, f"SELECT start, end, simulated FROM listening WHERE feed = '{feed}' ORDER BY start")
        assert spans == [(millis(midnight), off, 1), (on, millis(now) + 5000, 1)]
    for table, end in (("events", "end"), ("baselines", "end"), ("tracks", "end"), ("samples", "start")):
        stored = await rows(agent, f"SELECT start, {end} FROM {table}")
        assert stored
        assert all(millis(midnight) <= a <= b <= off or on <= a <= b <= millis(now) for a, b in stored), table
    tracks = await rows(agent, "SELECT start, end FROM tracks ORDER BY start")
    motion = "SELECT start, end FROM events JOIN streams ON id = stream WHERE scenario = 'Whole yard' ORDER BY start"
    assert tracks == await rows(agent, motion)
    white_trucks = await rows(agent, "SELECT start FROM tracks WHERE class = 'truck' AND colours = ' white '")
    assert white_trucks == [(millis(midnight.replace(hour=19, minute=12, second=20)),)]
    ((fence,),) = await rows(
        agent, "SELECT start FROM events JOIN streams ON id = stream WHERE scenario = 'North fence'"
    )
    night = read_phrase("last night", now)
    assert millis(night.start) < fence < millis(night.end)


async def test_a_journal_gets_one_past(agent, simulator):
    now = datetime.now(ZONE)
    assert await write_past(agent, simulator, now - timedelta(days=1))
    before = [await rows(agent, f"SELECT * FROM {table}") for table in TABLES]
    assert not await write_past(agent, simulator, now)
    assert [await rows(agent, f"SELECT * FROM {table}") for table in TABLES] == before


async def test_the_gate_line_is_a_line_crossing_and_an_object(agent, simulator):
    await write_past(agent, simulator, datetime.now(ZONE))

    async def total(**filters):
        return (await agent.call("events_stats", start="-3d", **filters))["total"]

    gate, objects = await total(scenario="Gate line"), await total(kind=["object"])
    assert await total(kind=["line_crossing"]) == gate > 50
    assert await total(kind=["object", "line_crossing"]) == objects == gate + await total(scenario="Yard intrusion")


async def test_live_events_join_the_made_up_streams(agent, simulator):
    await write_past(agent, simulator, datetime.now(ZONE))
    streams, events = await rows(agent, "SELECT * FROM streams"), await rows(agent, "SELECT start FROM events")
    async with agent.core.journaling():
        watching = Watching(agent, simulator)
        await until(lambda: watching.journal.is_listening("events"))
        await watching.heard()
        simulator.device.api(ObjectAnalytics).trigger(1)
        simulator.device.api(IoPorts).set_circuit(0, "closed")
        await watching.heard()
    assert len(await rows(agent, "SELECT start FROM events")) == len(events) + 2
    assert await rows(agent, "SELECT * FROM streams") == streams


@pytest.mark.parametrize(
    ("profile", "scenarios", "feeds"),
    [
        ("q1656", {"Whole yard", "Loading bay", "Yard intrusion", "Port 1", "Night mode"}, {"events", "metrics"}),
        ("minimal", {"Port 1"}, {"events"}),
    ],
)
async def test_only_what_the_profile_has(agent, simulator, scenarios, feeds):
    Past(simulator.device, datetime.now(ZONE)).furnish_camera()
    await write_past(agent, simulator, datetime.now(ZONE))
    assert {name for (name,) in await rows(agent, "SELECT scenario FROM streams")} == scenarios
    assert {feed for (feed,) in await rows(agent, "SELECT feed FROM listening")} == feeds
    assert not await rows(agent, "SELECT 1 FROM tracks")
