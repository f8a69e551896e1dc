"""The journal's file: a kill, a pulled card, damage, pruning, and who may write it."""

import asyncio
import time
from datetime import datetime

import pytest
from mcp import Client

from edgemcp.errors import EdgeError
from edgemcp.journal import running
from edgemcp.journal.files import Files
from edgemcp.simulator.apis.event_bus import EventBus
from edgemcp.simulator.apis.object_analytics import ObjectAnalytics
from edgemcp.simulator.device import Device
from edgemcp.simulator.profiles import PROFILES
from edgemcp.simulator.server import Simulator
from tests.support import process
from tests.support.agent import agent_for
from tests.support.journal import Watching, configure, store, until

HOUR = 3_600_000


async def test_a_kill_loses_at_most_the_last_seconds_and_shows_them_as_a_gap(simulator, camera_url, tmp_path):
    command = (process.PROGRAM, "serve", "--port", 0, "--camera", camera_url, "--data", tmp_path)
    analytics, bus = simulator.device.api(ObjectAnalytics), simulator.device.api(EventBus)
    async with process.running(*command, EDGEMCP_PASSWORD=simulator.login.password) as (server, _):
        await until(lambda: bus.subscribers)
        await asyncio.sleep(0.5)
        for active in (True, False, True, False, True):
            analytics.trigger(1, active=active)
        await asyncio.sleep(5)  # The promised bound, without a query that would commit sooner.
        killed = time.time()
        server.kill()
    await until(lambda: not bus.subscribers)
    analytics.trigger(2)
    async with process.running(*command, EDGEMCP_PASSWORD=simulator.login.password) as (_, url), Client(url) as client:
        await until(lambda: bus.subscribers)
        await asyncio.sleep(0.5)
        result = (await client.call_tool("events_search", {"start": "-1h", "kind": "object"})).structured_content
    assert [event.get("end_unknown", False) for event in result["events"]] == [True, False, False]
    assert {each["scenario"] for each in result["already_active"]} == {"Yard intrusion", "Gate line"}
    deaf = [each for each in result["coverage"]["gaps"] if each["reason"] == "not_listening"]
    gap = [datetime.fromisoformat(deaf[1][edge]).timestamp() for edge in ("start", "end")]
    assert gap[0] <= killed <= gap[1] + 1


async def test_a_pulled_card_is_replaced_by_flash_and_merged_when_it_is_back(agent, simulator, tmp_path):
    watching, slot, pocket = Watching(agent, simulator), tmp_path / "SD_DISK", tmp_path / "pocket"
    slot.mkdir()
    watching.journal.files = Files(tmp_path, slot / "edgemcp")

    async def one_more_on(place):
        await until(lambda: (feed := watching.journal.feeds.get("events")) and feed.database.path.parent == place)
        await watching.heard()
        watching.pass_by()
        await watching.heard()
        return (await agent.call("events_stats", kind="object"))["total"]

    async with agent.core.journaling():
        assert await one_more_on(slot / "edgemcp") == 1
        assert not list(slot.glob("edgemcp/*-shm")), "nothing on the card is memory-mapped"
        slot.rename(pocket)
        assert await one_more_on(tmp_path) == 1
        pocket.rename(slot)
        assert await one_more_on(slot / "edgemcp") == 3
    assert not list(tmp_path.glob("journal-*"))


async def test_a_damaged_journal_is_set_aside_and_reads_as_not_covered(server, simulator, tmp_path):
    (tmp_path / f"journal-{simulator.device.profile.serial}.db").write_bytes(b"damaged" * 999)
    async with Client(f"{server.url}/mcp") as client:
        assert (await client.call_tool("events_stats")).structured_content["total"] is None
    assert "damaged" in (await server.get("status.cgi"))["problems"][0]


async def test_only_the_holder_of_the_lock_listens_and_others_can_read(
    agent, watching, simulator, camera_url, tmp_path
):
    async with agent_for(simulator, camera_url, tmp_path) as second, second.core.journaling():
        await until(lambda: "events" in second.core.journal.troubles)
        watching.pass_by()
        await watching.heard()
        assert (await second.call("events_stats", kind="object"))["total"] == 1
        assert "Another EdgeMCP" in (await second.fails("NOT_CONFIGURED", "events_wait"))["message"]


async def test_one_cameras_past_is_not_told_as_anothers(agent, watching, tmp_path):
    watching.pass_by()
    await watching.heard()
    other = Simulator(Device(PROFILES["q1656"]))
    async with other.serving() as url, agent_for(other, url, tmp_path) as second:
        assert (await second.call("events_stats"))["total"] is None


@pytest.mark.parametrize("by", ["age", "size"])
async def test_a_pruned_period_is_not_covered(agent, tmp_path, by):
    now, core = int(time.time() * 1000), agent.core
    await store(agent, [(now - 48 * HOUR, now)], [(at, at + 10) for at in range(now - 48 * HOUR, now, 2000)])
    configure(agent, journalMegabytes=1 if by == "size" else 50)
    await running.tidy(core.journal, core.camera, [(0, now - 24 * HOUR)] if by == "age" else [])
    result = await agent.call("events_stats", start="-47h", end="-1s")
    pruned = result["coverage"]["gaps"][0]["seconds"]
    assert pruned > 22 * 3600 and abs(result["total"] - (47 * 3600 - pruned) / 2) <= 2
    await core.journal.close()
    assert by == "age" or max(p.stat().st_size for p in tmp_path.glob("journal-*")) < 1_200_000


async def test_nothing_is_pruned_while_the_operators_limits_cannot_be_read(agent, tmp_path):
    now, core = int(time.time() * 1000), agent.core
    await store(agent, [(now - 48 * HOUR, now)], [(now - 40 * HOUR, now - 39 * HOUR)])
    agent.core.store.path.write_text("{")
    with pytest.raises(EdgeError, match="settings are damaged"):
        await running.tidy(core.journal, core.camera, [(0, now - 24 * HOUR)])
    agent.core.store.path.write_text("{}")
    assert (await agent.call("events_stats", start="-47h", end="-1s"))["total"] == 1


async def test_the_news_of_damage_outlasts_a_reopening(agent, simulator, tmp_path):
    (path := tmp_path / f"journal-{simulator.device.profile.serial}.db").write_bytes(b"damaged" * 999)
    await agent.call("events_stats")
    path.rename(tmp_path / "elsewhere")
    await agent.call("events_stats")
    assert "was damaged" in agent.core.journal.problems[0]
