"""The watches as the engine, the tools and the console share them."""

import asyncio
import json
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from edgemcp.common.json import Json
from edgemcp.errors import Code, EdgeError
from edgemcp.journal.store import EVENTS, TRACKS, Journal
from edgemcp.storage.database import DamagedError, Database, carry_over
from edgemcp.vapix.client import Camera
from edgemcp.watch.delivery import outbox
from edgemcp.watch.engine.observations import Backlog, Observation
from edgemcp.watch.queries.alerts import FAILING, Alert, insert_alert, last_observation, read_alerts
from edgemcp.watch.schema import HISTORY_TABLES, MIGRATIONS, SET_UP_TABLES
from edgemcp.watch.setup.roster import Roster, Watched
from edgemcp.watch.vision.model import Vision

T = TypeVar("T")


@dataclass
class Memory:
    """What a rule can know of a monitor's past."""

    last_alert: int | None = None
    unacknowledged: int = 0
    previous: Json = field(default_factory=dict)


class Watch:
    def __init__(self, folder: Path, journal: Journal) -> None:
        self.database = Database(folder / "watch.db", MIGRATIONS, recover=self._recover)
        self.journal = journal
        self.settings = journal.settings
        self.vision = Vision(journal.settings)
        self.backlog = Backlog(self.database, self._raise_alert)
        self.query_thread = ThreadPoolExecutor(1, "query")
        """One for all callers' SQL, since each thread keeps the most memory that it has used."""
        self.has_mail = asyncio.Event()
        """Set after something has been put into the outbox."""
        self.editing = asyncio.Lock()
        self.is_running = False
        """The engine runs in this process."""
        self.roster = Roster()
        self.started: dict[str, Watched] = {}
        self.memories: dict[str, Memory] = {}
        self.troubles: dict[str, str] = {}
        """Why a monitor's trigger cannot fire, or its last reading failed."""
        self._version: object = None

    async def now(self, camera: Camera) -> datetime:
        """Every question starts here, so that the camera's zone and identity are known."""
        now = await self.journal.clock.read(camera)
        await self.journal.identify(camera)
        return now

    async def run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """In one transaction, which sees all that has been observed so far."""
        if self.backlog.has_news:
            await self.flush()
        return await self.database.run(lambda db: work(self._own(db)))

    async def flush(self) -> None:
        is_urgent = self.backlog.is_urgent.is_set()
        await self.backlog.flush()
        if is_urgent:
            self.has_mail.set()

    async def refresh(self, *, force: bool = False) -> Roster:
        """Takes up what this or another process has changed."""

        def read(db: sqlite3.Connection) -> tuple[Roster, dict[str, Memory]] | None:
            version = (db.execute("PRAGMA data_version").fetchone()[0], db, self.journal.serial)
            if version == self._version and not force:
                return None
            found = _read_all(db)
            self._version = version
            return found

        try:
            found = await (self.run(read) if force else self.database.run(lambda db: read(self._own(db))))
        except OtherCameraError:
            self.roster, self.started, self._version = Roster(), {}, None
            raise
        if found:
            self._adopt(*found)
        return self.roster

    def obstacle(self, watched: Watched) -> str | None:
        """Why a started monitor is not watching."""
        if not self.is_running:
            return "Only a server runs monitors, one a data folder. If another process holds this one, ask there."
        if watched.use_case.prompt and not self.vision.is_configured:
            return "No vision model is set up."
        if feed := {"events": EVENTS, "tracks": TRACKS}.get(watched.use_case.trigger.type):
            try:
                self.journal.require_listening(feed)
            except EdgeError as error:
                return error.message
        return self.troubles.get(watched.name)

    def mark(self) -> None:
        watching = {name for name, watched in self.started.items() if not self.obstacle(watched)}
        self.backlog.mark(watching, self.journal.clock.now() + 1)

    def send(self, db: sqlite3.Connection, kind: outbox.Kind, subject: int, content: Json) -> list[str]:
        identity = self.journal.identity
        body = {"device": {"serial": self.journal.serial or "unknown", "model": identity.get("ProdNbr")}, kind: content}
        return outbox.enqueue(db, self.settings(), kind, subject, body, self.journal.clock.now())

    def publish(self, db: sqlite3.Connection, alert: Alert) -> int:
        number = insert_alert(db, alert)
        shows_plates = self.settings().journal_plates
        (content,) = read_alerts(db, "alerts.id = ?", [number], 1, self.journal.clock.zone, shows_plates=shows_plates)
        self.send(db, "alert", number, content)
        return number

    async def status(self) -> Json:
        obstacles = {name: why for name, watched in self.started.items() if (why := self.obstacle(watched))}
        facts: Json = {"started": len(self.started), "notWatching": obstacles}
        with suppress(EdgeError):
            lasts = await self.run(lambda db: {name: last_observation(db, name) for name in self.started})
            failing = {name: row for name, row in lasts.items() if row and row["status"] == "failed"}
            facts["notWatching"] = {name: f"{FAILING} {row['reason']}" for name, row in failing.items()} | obstacles
            facts["outbox"] = await self.run(outbox.summary)
            waiting = "SELECT count(*) FROM alerts WHERE acknowledged IS NULL AND NOT test"
            facts["unacknowledged"] = await self.run(lambda db: db.execute(waiting).fetchone()[0])
        return facts

    @property
    def problems(self) -> list[str]:
        lost = [f"{self.backlog.lost} observations could not be stored."] if self.backlog.lost else []
        return self.database.problems + lost

    async def close(self) -> None:
        self.query_thread.shutdown(wait=False)
        await self.vision.close()
        await self.database.close()

    def _own(self, db: sqlite3.Connection) -> sqlite3.Connection:
        """On a PC one data folder can be used for several cameras in turn."""
        owner = db.execute("SELECT serial FROM owner").fetchone()
        if owner and self.journal.serial not in ("", owner[0]):
            message = f"This data folder holds the watches of the camera {owner[0]}."
            raise OtherCameraError(Code.NOT_CONFIGURED, message, "Give each camera its own folder with --data.")
        return db

    def _adopt(self, roster: Roster, memories: dict[str, Memory]) -> None:
        self.mark()
        started = {name: roster.watched(name) for name in sorted(roster.started)}
        self.troubles = {
            name: why for name, why in self.troubles.items() if started.get(name) == self.started.get(name)
        }
        for name in memories.keys() & self.memories.keys():  # Ours may be newer than what was just read.
            memories[name].previous = self.memories[name].previous or memories[name].previous
            memories[name].last_alert = self.memories[name].last_alert or memories[name].last_alert
        self.roster, self.started, self.memories = roster, started, memories
        self.mark()
        self.has_mail.set()

    def _recover(self, db: sqlite3.Connection, damaged: Path | None) -> list[str]:
        saved = ["the watches"] if carry_over(db, damaged, SET_UP_TABLES, _read_all) else []
        if carry_over(db, damaged, HISTORY_TABLES, _read_all):
            return [*saved, "the alerts and reports"]
        # Or a span that is still open would be stored again, and cover alerts that are gone.
        now = self.journal.clock.now()
        db.executemany("REPLACE INTO pruned VALUES (?, ?)", [("observations", now), ("alerts", now)])
        return saved

    def _raise_alert(self, db: sqlite3.Connection, observation: Observation) -> None:
        self.publish(db, Alert.of(observation))


class OtherCameraError(EdgeError):
    pass


def _read_all(db: sqlite3.Connection) -> tuple[Roster, dict[str, Memory]]:
    try:
        roster = Roster.read(db)
        return roster, {name: _memory(db, name) for name in roster.monitors}
    except ValueError as error:
        raise DamagedError("a row is damaged") from error


def _memory(db: sqlite3.Connection, monitor: str) -> Memory:
    alerts = "FROM alerts WHERE monitor = ? AND NOT test"
    last = db.execute(f"SELECT time {alerts} ORDER BY id DESC LIMIT 1", (monitor,)).fetchone()
    waiting = db.execute(f"SELECT count(*) {alerts} AND acknowledged IS NULL", (monitor,)).fetchone()[0]
    query = "SELECT trigger, fields FROM observations WHERE monitor = ? AND status = 'completed' ORDER BY id DESC"
    row = db.execute(f"{query} LIMIT 1", (monitor,)).fetchone()
    return Memory(last and last[0], waiting, json.loads(row[0]) | json.loads(row[1]) if row else {})
