"""The recent writes, with what they found and left, and the call that would set each back."""

import json
import sqlite3
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from edgemcp.access import Caller
from edgemcp.catalog.size import fit
from edgemcp.catalog.undo import Undo
from edgemcp.common.json import to_text
from edgemcp.errors import Code, EdgeError
from edgemcp.guard.audit import KEPT_DAYS
from edgemcp.guard.store import iso
from edgemcp.storage.database import Database

KEPT_CHANGES = 500
_INSERT = "INSERT INTO changes (time, caller, tool, facts, undo, device) VALUES (?, ?, ?, ?, ?, ?) RETURNING id"
_PRUNE = """DELETE FROM changes WHERE device = ?1
    AND (time < ?3 OR id <= (SELECT id FROM changes WHERE device = ?1 ORDER BY id DESC LIMIT 1 OFFSET ?2))"""


@dataclass(frozen=True)
class Change:
    id: int
    time: float
    caller: str
    tool: str
    facts: dict[str, Any]
    """The masked `arguments`, `before`, `after` and `verified`."""
    undo: list[Undo] | None
    undone_by: int | None

    def as_json(self) -> dict[str, Any]:
        head = {"change_id": self.id, "time": iso(self.time), "caller": self.caller, "tool": self.tool}
        state = {"undone_by": self.undone_by} if self.undone_by else {}
        return head | self.facts | {"undoable": bool(self.undo and not self.undone_by)} | state


def _change(row: sqlite3.Row) -> Change:
    undo = [Undo(**call) for call in json.loads(row["undo"])] if row["undo"] else None
    return Change(row["id"], row["time"], row["caller"], row["tool"], json.loads(row["facts"]), undo, row["undone_by"])


class Changes:
    """Of one camera. A fleet tells its cameras apart by `device`."""

    def __init__(self, store: Database, device: str = "") -> None:
        self._store = store
        self._device = device

    async def record(
        self,
        caller: Caller,
        tool: str,
        arguments: Mapping[str, Any],
        result: Mapping[str, Any],
        undo: list[Undo] | None,
    ) -> int:
        """Takes masked arguments and a redacted result."""
        facts = fit(
            {"arguments": arguments} | {key: result[key] for key in ("before", "after", "verified") if key in result}
        )
        plan = to_text(list(map(asdict, undo))) if undo and "truncated" not in facts else None

        def insert(db: sqlite3.Connection) -> int:
            row = (time.time(), caller.name, tool, to_text(facts), plan, self._device)
            number: int = db.execute(_INSERT, row).fetchone()[0]
            db.execute(_PRUNE, (self._device, KEPT_CHANGES, row[0] - KEPT_DAYS * 86400))
            return number

        return await self._store.run(insert)

    async def recent(self) -> list[Change]:
        """Newest first."""
        return await self._store.run(
            lambda db: list(
                map(_change, db.execute("SELECT * FROM changes WHERE device = ? ORDER BY id DESC", (self._device,)))
            )
        )

    async def get(self, number: int) -> Change:
        if row := await self._store.run(
            lambda db: db.execute(
                "SELECT * FROM changes WHERE id = ? AND device = ?", (number, self._device)
            ).fetchone()
        ):
            return _change(row)
        raise EdgeError(Code.NOT_FOUND, f"There is no change {number}.", "get_activity lists those that are kept.")

    async def mark_undone(self, number: int, by: int) -> None:
        await self._store.run(lambda db: db.execute("UPDATE changes SET undone_by = ? WHERE id = ?", (by, number)))
