"""Alerts and observations as they are stored and shown."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import astuple, dataclass, fields
from datetime import datetime, tzinfo

from edgemcp.common.json import Json
from edgemcp.common.times import format_millis
from edgemcp.errors import Code, EdgeError
from edgemcp.journal.clock import millis
from edgemcp.watch.engine.observations import Observation

WITHHELD = "Withheld from this key, since it was read from an image."
FAILING = "Its last observation failed."
_AMONG = "id IN (SELECT value FROM json_each(?))"


@dataclass(frozen=True)
class Alert:
    observation: int | None
    monitor: str
    use_case: str
    camera: int
    time: int
    severity: str
    event: str
    description: str
    by_model: bool = False
    test: bool = False

    @classmethod
    def of(cls, seen: Observation) -> "Alert":
        watched, use_case = seen.watched, seen.watched.use_case
        what = (seen.fields.get("severity", use_case.severity), seen.fields.get("event", use_case.name))
        where = (watched.name, use_case.name, watched.view)
        return cls(seen.id, *where, seen.time, *what, seen.description or "", bool(seen.fields))


def insert_alert(db: sqlite3.Connection, alert: Alert) -> int:
    names = [each.name for each in fields(Alert)]
    query = f"INSERT INTO alerts ({', '.join(names)}) VALUES ({', '.join('?' * len(names))})"
    return db.execute(query, astuple(alert)).lastrowid or 0


def read_alerts(
    db: sqlite3.Connection,
    where: str,
    values: Sequence[object],
    limit: int,
    zone: tzinfo | None,
    *,
    shows_plates: bool,
    shows_images: bool = True,
) -> list[Json]:
    """Newest first, each with its observation."""
    alerts = []
    for row in db.execute(f"SELECT * FROM alerts WHERE {where} ORDER BY id DESC LIMIT ?", (*values, limit)).fetchall():
        alert: Json = {name: row[name] for name in ("id", "monitor", "use_case", "camera", "severity", "event")}
        alert |= {"time": format_millis(row["time"], zone), "desc": row["description"]}
        alert |= {name: True for name in ("by_model", "test") if row[name]}
        if row["by_model"] and not shows_images:
            alert |= {"event": row["use_case"], "desc": WITHHELD}
        alert |= _acknowledgement(row, zone)
        if seen := db.execute("SELECT * FROM observations WHERE id = ?", (row["observation"],)).fetchone():
            shown = shown_observation(seen, zone, shows_plates=shows_plates, shows_images=shows_images)
            alert["observation"] = {
                name: shown[name] for name in ("id", "status", "trigger", "fields") if name in shown
            }
        alerts.append(alert)
    return alerts


def _acknowledgement(row: sqlite3.Row, zone: tzinfo | None) -> Json:
    if row["acknowledged"] is None:
        return {"acknowledged": False}
    facts = {"acknowledged_at": format_millis(row["acknowledged"], zone), "acknowledged_by": row["acknowledged_by"]}
    return {"acknowledged": True} | facts | ({"note": row["note"]} if row["note"] else {})


def acknowledgements(db: sqlite3.Connection, ids: list[int], zone: tzinfo | None) -> list[Json]:
    rows = db.execute(f"SELECT * FROM alerts WHERE {_AMONG}", (json.dumps(ids),))
    return [{"id": row["id"]} | _acknowledgement(row, zone) for row in rows]


def required_acknowledgements(db: sqlite3.Connection, ids: list[int], zone: tzinfo | None) -> list[Json]:
    """Raises unless each of these alerts exists."""
    found = acknowledgements(db, ids, zone)
    if missing := set(ids) - {each["id"] for each in found}:
        raise EdgeError(Code.NOT_FOUND, f"There is no alert {min(missing)}.", "alert_query lists them.")
    return found


def acknowledge(db: sqlite3.Connection, ids: list[int], who: str, note: str | None, now: datetime) -> list[Json]:
    """Returns how they were."""
    before = required_acknowledgements(db, ids, now.tzinfo)
    change = "UPDATE alerts SET (acknowledged, acknowledged_by, note) = (?, ?, ?) WHERE acknowledged IS NULL"
    db.execute(f"{change} AND {_AMONG}", (millis(now), who, note, json.dumps(ids)))
    return before


def read_observations(db: sqlite3.Connection, where: str, values: Sequence[object], limit: int) -> list[sqlite3.Row]:
    return db.execute(f"SELECT * FROM observations WHERE {where} ORDER BY id DESC LIMIT ?", (*values, limit)).fetchall()


def last_observation(db: sqlite3.Connection, monitor: str) -> sqlite3.Row | None:
    """Of those that were carried through."""
    found = read_observations(db, "monitor = ? AND status IN ('completed', 'failed')", [monitor], 1)
    return found[0] if found else None


def shown_observation(row: sqlite3.Row, zone: tzinfo | None, *, shows_plates: bool, shows_images: bool) -> Json:
    trigger = {name: value for name, value in json.loads(row["trigger"]).items() if shows_plates or name != "plate"}
    shown = {name: row[name] for name in ("id", "monitor", "use_case", "camera", "status", "outcome", "reason")}
    shown |= {
        "time": format_millis(row["time"], zone),
        "trigger": trigger,
        "count": row["count"] if row["count"] > 1 else None,
    }
    if row["by_model"]:
        shown |= {"fields": json.loads(row["fields"])} if shows_images else {"note": WITHHELD}
    if not shows_images and row["status"] == "failed":  # It can quote the model.
        shown["reason"] = "The reason is withheld from this key."
    return {name: value for name, value in shown.items() if value is not None}
