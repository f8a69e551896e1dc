"""What a rule can know of each monitor's past, read together with the roster."""

import json
import sqlite3
from dataclasses import dataclass, field

from edgemcp.common.json import Json
from edgemcp.storage.database import DamagedError
from edgemcp.watch.setup.roster import Roster


@dataclass
class Memory:
    last_alert: int | None = None
    unacknowledged: int = 0
    previous: Json = field(default_factory=dict)


def read_roster_and_memories(db: sqlite3.Connection) -> tuple[Roster, dict[str, Memory]]:
    try:
        roster = Roster.read(db)
        return roster, {name: _read_memory(db, name) for name in roster.monitors}
    except ValueError as error:
        raise DamagedError("a row is damaged") from error


def _read_memory(db: sqlite3.Connection, monitor: str) -> Memory:
    alerts = "FROM alerts WHERE monitor = ? AND NOT test"
    last = db.execute(f"SELECT time {alerts} ORDER BY id DESC LIMIT 1", (monitor,)).fetchone()
    waiting = db.execute(f"SELECT count(*) {alerts} AND acknowledged IS NULL", (monitor,)).fetchone()[0]
    query = "SELECT trigger, fields FROM observations WHERE monitor = ? AND status = 'completed' ORDER BY id DESC"
    row = db.execute(f"{query} LIMIT 1", (monitor,)).fetchone()
    return Memory(last and last[0], waiting, json.loads(row[0]) | json.loads(row[1]) if row else {})
