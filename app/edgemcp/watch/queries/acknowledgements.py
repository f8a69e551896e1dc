"""Takes acknowledgements back."""

import json
import sqlite3

from edgemcp.errors import Code, EdgeError

_AMONG = "id IN (SELECT value FROM json_each(?))"


def require_acknowledged(db: sqlite3.Connection, ids: list[int], who: str, time: int) -> None:
    """Raises unless each of these alerts still has the acknowledgement that `who` gave at that time."""
    rows = db.execute(f"SELECT id, acknowledged_by, acknowledged FROM alerts WHERE {_AMONG}", (json.dumps(ids),))
    found = {number: (by, at) for number, by, at in rows}
    for number in ids:
        if number not in found:
            raise EdgeError(Code.NOT_FOUND, f"Alert {number} is no longer kept. Nothing was undone.")
        if found[number] != (who, time):
            message = f"The acknowledgement of alert {number} has changed since that change. Nothing was undone."
            raise EdgeError(Code.INVALID_ARGUMENT, message)


def take_back(db: sqlite3.Connection, ids: list[int], who: str, time: int) -> None:
    """Makes these alerts unacknowledged again, all or none."""
    db.execute("BEGIN IMMEDIATE")
    require_acknowledged(db, ids, who, time)
    change = "UPDATE alerts SET (acknowledged, acknowledged_by, note) = (NULL, NULL, NULL)"
    db.execute(f"{change} WHERE {_AMONG}", (json.dumps(ids),))
