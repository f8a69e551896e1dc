"""A person's approval of one plan. A model can set `confirm` itself, but it cannot press this button."""

import base64
import hashlib
import json
import secrets
import sqlite3
from collections.abc import Sequence
from typing import Any

from edgemcp.access import Caller
from edgemcp.common.json import Json, to_text
from edgemcp.common.times import format_local
from edgemcp.errors import Code, EdgeError
from edgemcp.media.picture import Picture
from edgemcp.storage.clock import STEP_SECONDS, Clock
from edgemcp.storage.database import Database

VALID_SECONDS = 300
PENDING_SECONDS = 900
MOST_PENDING = 10
"""For one caller."""
MOST_PICTURE_BYTES = 600_000
"""For one request. Those of its pictures that do not fit are only counted."""
_IS_VALID = f"expires > ?1 AND asked BETWEEN ?2 AND ?1 + {STEP_SECONDS}"


def _hash(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def _forget_old(db: sqlite3.Connection, clock: Clock) -> None:
    """Deletes those that have expired, and those whose age is unknown."""
    db.execute(f"DELETE FROM approvals WHERE NOT ({_IS_VALID})", (clock.steady(), clock.unknown_before()))  # noqa: S608


def _stored_pictures(pictures: Sequence[tuple[Json, Picture]]) -> str:
    stored, size = [], 0
    for where, picture in pictures:
        size += len(picture.jpeg.content)
        jpeg = base64.b64encode(picture.jpeg.content).decode() if size <= MOST_PICTURE_BYTES else None
        stored.append(where | {"jpeg": jpeg})
    return json.dumps(stored)


class Approvals:
    """They are in the store so that the console of `serve` can approve for a `stdio` process beside it."""

    def __init__(self, store: Database, clock: Clock) -> None:
        self._store = store
        self._clock = clock

    async def require(
        self,
        caller: Caller,
        tool: str,
        arguments: Json,
        shown: Json,
        plan: list[Json],
        pictures: Sequence[tuple[Json, Picture]] = (),
    ) -> None:
        """Uses up the approval of this very call and plan, or asks for one and raises.

        Each picture comes with its `device`, in a fleet. No two snapshots are alike, so they are not part of the hash.
        """
        same_call = _hash([caller.identity, tool, arguments])
        digest = same_call + _hash(plan)

        def use_or_ask(db: sqlite3.Connection) -> tuple[str, str]:
            _forget_old(db, self._clock)
            # What a person saw or approved no longer says what would happen. A denial holds for any plan.
            outdated = "DELETE FROM approvals WHERE digest GLOB ? AND digest != ? AND state != 'denied'"
            db.execute(outdated, (f"{same_call}*", digest))
            if known := db.execute(
                "SELECT id, state FROM approvals WHERE digest GLOB ?", (f"{same_call}*",)
            ).fetchone():
                db.execute("DELETE FROM approvals WHERE digest = ? AND state = 'approved'", (digest,))
                return known["id"], known["state"]
            waiting = "SELECT count(*) FROM approvals WHERE identity = ? AND state = 'pending'"
            if db.execute(waiting, (caller.identity,)).fetchone()[0] >= MOST_PENDING:
                message = f"{MOST_PENDING} calls of yours are waiting for approval already."
                raise EdgeError(Code.BUSY, message, "Ask the administrator to decide on those first.")
            new, now = secrets.token_hex(4), self._clock.steady()
            who = (caller.identity, caller.name, caller.address)
            row = (new, digest, *who, tool, to_text(shown), "pending", now, now + PENDING_SECONDS, to_text(plan))
            db.execute(
                "INSERT INTO approvals VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", (*row, _stored_pictures(pictures))
            )
            return new, "pending"

        approval, state = await self._store.run(use_or_ask)
        if state == "denied":
            raise EdgeError(
                Code.PERMISSION_DENIED, f"The administrator denied this call of {tool}.", "Do not ask again."
            )
        if state == "pending":
            message = f"{tool} needs a person's approval. Nothing was done."
            raise EdgeError(Code.APPROVAL_PENDING, message, approval_id=approval, plan=[step["text"] for step in plan])

    async def pending(self) -> list[dict[str, Any]]:
        query = f"SELECT * FROM approvals WHERE state = 'pending' AND {_IS_VALID} ORDER BY asked"  # noqa: S608
        times = (self._clock.steady(), self._clock.unknown_before())
        return [_shown(row) for row in await self._store.run(lambda db: db.execute(query, times).fetchall())]

    async def pictures(self, approval: str) -> list[Json]:
        """Returns those of a waiting request: `jpeg` in base64, or None where it did not fit."""
        query = f"SELECT pictures FROM approvals WHERE id = ?3 AND {_IS_VALID}"  # noqa: S608
        values = (self._clock.steady(), self._clock.unknown_before(), approval)
        row = await self._store.run(lambda db: db.execute(query, values).fetchone())
        return list(json.loads(row["pictures"])) if row else []

    async def decide(self, approval: str, *, approve: bool) -> dict[str, Any]:
        def decide(db: sqlite3.Connection) -> sqlite3.Row | None:
            _forget_old(db, self._clock)
            decision = ("approved" if approve else "denied", self._clock.steady() + VALID_SECONDS, approval)
            if not db.execute(
                "UPDATE approvals SET state=?, expires=?, pictures='[]' WHERE id=? AND state='pending'", decision
            ).rowcount:
                return None
            row: sqlite3.Row = db.execute("SELECT * FROM approvals WHERE id = ?", (approval,)).fetchone()
            return row

        if row := await self._store.run(decide):
            return _shown(row)
        raise EdgeError(Code.NOT_FOUND, "That request is no longer waiting.")


def _shown(row: sqlite3.Row) -> dict[str, Any]:
    facts = {name: row[name] for name in ("id", "caller", "address", "tool")}
    return facts | {
        "arguments": json.loads(row["arguments"]),
        "plan": json.loads(row["plan"]),
        "has_pictures": row["pictures"] != "[]",
        "asked": format_local(row["asked"]),
        "expires": format_local(row["expires"]),
    }
