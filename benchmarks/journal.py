"""The journal at 100,000 and 1,000,000 events, in a real `edgemcp serve` process and through MCP. Linux only."""

import asyncio
import json
import random
import sqlite3
import statistics
import tempfile
import time
from pathlib import Path

import aiohttp

from benchmarks.measures import call, cpu_seconds, peak_mb
from edgemcp.journal.schema import MIGRATIONS, id_of
from edgemcp.simulator.apis.event_bus import EventBus
from edgemcp.simulator.device import Device
from edgemcp.simulator.profiles import PROFILES
from edgemcp.simulator.server import Simulator
from edgemcp.simulator.topics import Notification
from edgemcp.storage.database import Database
from tests.support.process import PROGRAM, running

DAY = 86_400_000
RATE, FLOOD_SECONDS, REPEATS = 500, 20, 7
TAMPERING = Notification("tns1:VideoSource/tnsaxis:Tampering", {"tampering": "1"}, {"channel": "1"})
QUESTIONS = {
    "search": ("events_search", {}),
    "search, one scenario": ("events_search", {"scenario": "Scenario 19"}),
    "statistics by scenario": ("events_stats", {"by": "scenario"}),
    "statistics by hour": ("events_stats", {"by": "hour"}),
    "recap": ("events_recap", {}),
}


async def fill(path, count):
    """Evenly over 30 days and 20 scenarios, each lasting up to 20 s."""
    now, chance = int(time.time() * 1000), random.Random(1)
    streams = [(id_of(str(n)), ("motion", "object")[n % 2], f"Scenario {n}", "") for n in range(20)]
    starts = (now - 30 * DAY + n * 30 * DAY // count for n in range(count))
    rows = ((chance.choice(streams)[0], at, at + chance.randrange(20_000), '{"classTypes":"human"}') for at in starts)

    def write(db: sqlite3.Connection):
        db.executemany("INSERT INTO streams (id, kind, scenario, topic) VALUES (?, ?, ?, ?)", streams)
        db.executemany("INSERT INTO events (stream, start, end, data) VALUES (?, ?, ?, ?)", rows)
        db.execute("INSERT INTO listening (feed, start, end) VALUES ('events', ?, ?)", (now - 30 * DAY, now))

    database = Database(path, MIGRATIONS)
    await database.run(write)
    await database.close()


async def measure(count, data):
    simulator = Simulator(Device(PROFILES["everything"]))
    path, bus = data / f"journal-{simulator.device.profile.serial}.db", simulator.device.api(EventBus)
    await fill(path, count)
    (data / "settings.json").write_text(json.dumps({"journalMegabytes": 1000, "callsPerMinute": 100_000}))
    async with simulator.serving() as camera, aiohttp.ClientSession() as http:
        command = (PROGRAM, "serve", "--port", 0, "--camera", camera, "--data", data)
        async with running(*command, EDGEMCP_PASSWORD=simulator.login.password) as (server, url):

            async def median_ms(tool, arguments):
                times = []
                for _ in range(REPEATS):
                    started = time.perf_counter()
                    await call(http, url, tool, arguments)
                    times.append((time.perf_counter() - started) * 1000)
                return statistics.median(times)

            await asyncio.sleep(2)
            print(f"\n{count:,} events, {path.stat().st_size / 1e6:.0f} MB; {peak_mb(server.pid):.0f} MB peak at start")
            for name, (tool, arguments) in QUESTIONS.items():
                day, month = [await median_ms(tool, arguments | {"start": start}) for start in ("-24h", "-30d")]
                print(f"  {name:24} a day {day:6.0f} ms   a month {month:6.0f} ms")
            cpu, started = cpu_seconds(server.pid), time.monotonic()
            for tick in range(FLOOD_SECONDS * 10):
                for _ in range(RATE // 10):
                    bus.publish(TAMPERING)
                await asyncio.sleep(started + (tick + 1) / 10 - time.monotonic())
            await asyncio.sleep(0.5)
            stats = await call(http, url, "events_stats", {"start": "-1h", "kind": "tampering"})
            share = (cpu_seconds(server.pid) - cpu) / (time.monotonic() - started)
            print(f"  {RATE} a second: {stats['total']} of {RATE * FLOOD_SECONDS} stored, at {share:.0%} of a core")
            print(f"  {peak_mb(server.pid):.0f} MB peak at the end")


if __name__ == "__main__":
    for events in (100_000, 1_000_000):
        with tempfile.TemporaryDirectory() as folder:
            asyncio.run(measure(events, Path(folder)))
