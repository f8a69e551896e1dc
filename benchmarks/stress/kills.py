"""kill -9 at random moments, while everything that is stored is being changed."""

import asyncio
import sqlite3
import time
from contextlib import closing

from benchmarks.stress.ledger import Ledger
from benchmarks.stress.witness import events_on

KILLS = 200


async def during_changes(rig):
    await rig.set_up()
    rig.is_forked = True
    ledger, chance, kills, covered, start_seconds = Ledger(rig), rig.chance, 0, 0, 0
    async with events_on(rig) as witness:
        while kills < rig.scaled(KILLS):
            changing = asyncio.create_task(ledger.until_cut_off())
            enough = ledger.acknowledged.total() + chance.randrange(30)
            while ledger.acknowledged.total() < enough and not changing.done():
                await asyncio.sleep(0.005)
            # The journal commits a span only after three seconds, so some lives are longer.
            await asyncio.sleep(chance.uniform(0, 4 if kills % 5 == 0 else 0.05))
            await rig.kill()
            await changing
            kills += 1
            if kills % 10 == 9 and kills < rig.scaled(KILLS):  # While it starts, and recovers from the last one.
                rig.spawn()
                await asyncio.sleep(chance.uniform(0, start_seconds))
                await rig.kill()
                kills += 1
            started = time.monotonic()
            await rig.start()
            start_seconds = time.monotonic() - started
            await ledger.verify()
            before, covered = covered, await _committed(witness)
            assert covered >= before, "Committed coverage is lost"
            assert not await rig.problems()
    await rig.stop()
    for path in rig.data.glob("*.db"):
        with closing(sqlite3.connect(path)) as db:
            assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)], path.name
    await rig.start()
    counts = ", ".join(f"{kind}s {count:,}" for kind, count in sorted(ledger.acknowledged.items()))
    return f"{kills} kills; kept: {counts}, events in covered spans {covered:,}"


async def _committed(witness):
    """The events in spans that have ended."""
    await witness.verify()
    ended = "SELECT max(start) FROM listening WHERE feed = 'events'"
    return (await witness.rig.rows(f"SELECT count(*) FROM events WHERE start < ({ended})"))[0][0]
