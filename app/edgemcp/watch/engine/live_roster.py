"""The roster and the monitors' memories as this process holds them, kept in step with the database."""

import asyncio
import sqlite3

from edgemcp.journal.store import Journal
from edgemcp.watch.database import OtherCameraError, WatchDatabase
from edgemcp.watch.delivery.publisher import Publisher
from edgemcp.watch.engine.memories import Memory, read_roster_and_memories
from edgemcp.watch.engine.monitors import Monitors
from edgemcp.watch.setup.roster import Roster


class LiveRoster:
    def __init__(self, database: WatchDatabase, journal: Journal, monitors: Monitors, publisher: Publisher) -> None:
        self.roster = Roster()
        self.memories: dict[str, Memory] = {}
        self.editing = asyncio.Lock()
        """Held for the whole of an edit in this process."""
        self._database = database
        self._journal = journal
        self._monitors = monitors
        self._publisher = publisher
        self._version: object = None

    async def refresh(self, *, force: bool = False) -> Roster:
        """Takes up what another process has changed, and with `force` also what this one has."""

        def read(db: sqlite3.Connection) -> tuple[Roster, dict[str, Memory]] | None:
            version = (db.execute("PRAGMA data_version").fetchone()[0], db, self._journal.serial)
            if version == self._version and not force:
                return None
            found = read_roster_and_memories(db)
            self._version = version
            return found

        try:
            found = await (self._database.run(read) if force else self._database.run_without_flush(read))
        except OtherCameraError:
            self.roster, self._monitors.started, self._version = Roster(), {}, None
            raise
        if found:
            self._adopt(*found)
        return self.roster

    def _adopt(self, roster: Roster, memories: dict[str, Memory]) -> None:
        self._monitors.adopt(roster)
        for name in memories.keys() & self.memories.keys():  # Ours may be newer than what was just read.
            memories[name].previous = self.memories[name].previous or memories[name].previous
            memories[name].last_alert = self.memories[name].last_alert or memories[name].last_alert
            if self._monitors.is_running:
                memories[name].reported = self.memories[name].reported
        self.roster, self.memories = roster, memories
        self._publisher.has_mail.set()  # Another process may have written to the outbox.
