"""One uninterrupted subscription. What it heard and how long it listened are committed together."""

import asyncio
import sqlite3
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from itertools import groupby

from edgemcp.errors import Code, EdgeError
from edgemcp.journal.clock import CameraClock
from edgemcp.storage.database import Database

Statement = tuple[str, Sequence[object]]

HEARTBEAT_SECONDS = 120
"""How often an idle feed marks itself alive. Flash wears out."""
MOST_PER_SECOND = 1000
_BURST_SECONDS = 3
_STEP_MS = 3000
_SPAN = """
    INSERT OR REPLACE INTO listening (feed, start, end) SELECT ?1, ?2, ?3
    WHERE NOT EXISTS (SELECT 1 FROM listening WHERE feed = ?1 AND end = ?4)"""
_EXTEND = "UPDATE listening SET end = ?3 WHERE feed = ?1 AND end = ?2"


class Feed:
    def __init__(self, name: str, database: Database, clock: CameraClock, *, trusted_for: float) -> None:
        """`trusted_for` is how many seconds after its last sign of life it still counts as listening."""
        self.name = name
        self.database = database
        self.start = self.alive = clock.now()
        self.with_each_commit: Callable[[], list[Statement]] = list
        """What else to store whenever it commits, which is no news by itself."""
        self._generation = database.generation
        self._clock = clock
        self._trusted_for = trusted_for
        self._pending: list[Statement] = []
        self._stored_until: int | None = None
        self._alive_at = self._committed_at = self._refilled_at = self.steady_since = time.monotonic()
        self._allowance = float(MOST_PER_SECOND * _BURST_SECONDS)
        self._shed: list[int] = []
        self._committing = asyncio.Lock()

    @property
    def is_live(self) -> bool:
        return time.monotonic() - self._alive_at <= self._trusted_for and not self._has_clock_stepped()

    @property
    def is_heartbeat_due(self) -> bool:
        return self._alive_at - self._committed_at >= HEARTBEAT_SECONDS

    def writes_to(self, database: Database | None) -> bool:
        """Not once the file has been set aside: what the feed adds refers to rows that are gone."""
        return database is self.database and self._generation == self.database.generation

    def require_file(self, database: Database) -> None:
        if not self.writes_to(database):
            raise EdgeError(Code.BUSY, "The journal's file has changed.")

    def unstored(self) -> tuple[int, int]:
        """The span that it has heard since its last commit."""
        since = self.start if self._stored_until is None else self._stored_until
        return since, self._clock.now() + 1 if self.is_live else self.alive

    def add(self, sql: str, *values: object) -> None:
        self._pending.append((sql, values))

    def admits_one(self) -> bool:
        """False in a flood, whose surplus is counted."""
        now = time.monotonic()
        self._allowance = min(
            self._allowance + (now - self._refilled_at) * MOST_PER_SECOND, MOST_PER_SECOND * _BURST_SECONDS
        )
        self._refilled_at = now
        if self._allowance >= 1:
            self._allowance -= 1
            return True
        first, _, count = self._shed or (self._clock.now(), 0, 0)
        self._shed = [first, self._clock.now(), count + 1]
        return False

    async def mark_alive(self, *, lazily: bool = False) -> None:
        """The camera has just shown that it is there. `lazily` leaves even news to the next heartbeat."""
        if self._has_clock_stepped():
            await self.commit()
            self.start, self._stored_until, self.steady_since = self._clock.now(), None, time.monotonic()
        self.alive, self._alive_at = self._clock.now(), time.monotonic()
        has_news = bool(self._pending or self._shed) or self._stored_until is None
        if has_news and not lazily:
            await self.commit()

    async def flush(self) -> None:
        """For a reader. An idle feed writes nothing."""
        if self._pending or self._shed:
            await self.commit()

    async def commit(self) -> None:
        await commit_together([self])

    @asynccontextmanager
    async def next_batch(self) -> AsyncIterator[list[Statement]]:
        """What it has heard and its span. Leaving without an error counts them as stored."""
        async with self._committing:
            if self._shed:
                self.add("INSERT INTO shed VALUES (?, ?, ?, ?)", self.name, *self._shed)
            batch, self._pending, self._shed, start, alive = self._pending, [], [], self.start, self.alive
            # Pruning moves the start of the stored span, so it is found by its end.
            since = start if self._stored_until is None else self._stored_until
            span: list[Statement] = [
                (_SPAN, (self.name, since, alive, self._stored_until)),
                (_EXTEND, (self.name, self._stored_until, alive)),
            ]
            try:
                yield batch + span + self.with_each_commit()
            except EdgeError:
                self._pending = batch + self._pending
                raise
            if self.start == start:  # Or the clock has stepped meanwhile, and a new span has begun.
                self._stored_until, self._committed_at = alive, time.monotonic()

    def _has_clock_stepped(self) -> bool:
        return abs(self._clock.now() - self.alive - (time.monotonic() - self._alive_at) * 1000) > _STEP_MS


async def commit_together(feeds: Sequence[Feed]) -> None:
    """Feeds of one file. Several in one transaction cost the flash little more than one."""

    def execute(db: sqlite3.Connection, statements: list[Statement]) -> None:
        for feed in feeds:
            feed.require_file(feeds[0].database)
        for sql, run in groupby(statements, key=lambda statement: statement[0]):
            db.executemany(sql, (values for _, values in run))

    async def commit() -> None:
        async with AsyncExitStack() as batches:
            statements: list[Statement] = []
            for feed in sorted(feeds, key=lambda each: each.name):  # In one order, since each takes a lock.
                statements += await batches.enter_async_context(feed.next_batch())
            await feeds[0].database.run(lambda db: execute(db, statements))

    await asyncio.shield(commit())  # A reader that leaves must not take a batch with it.
