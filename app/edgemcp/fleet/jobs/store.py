"""Jobs in `jobs.db`, which the processes on one data folder share."""

import json
import sqlite3
from collections.abc import Collection
from pathlib import Path

from edgemcp.common.json import Json, to_text
from edgemcp.errors import Code, EdgeError
from edgemcp.fleet.jobs.job import Job, JobCamera, Order, State
from edgemcp.storage.database import Database

MOST_RUNNING = 8
MOST_ENDED = 50

MIGRATIONS = (
    """CREATE TABLE jobs (
        id TEXT PRIMARY KEY, created REAL NOT NULL, terms TEXT NOT NULL, arguments TEXT,
        state TEXT NOT NULL DEFAULT 'running', reason TEXT, is_cancelled INTEGER NOT NULL DEFAULT 0
    );
    CREATE TABLE cameras (
        job TEXT NOT NULL, name TEXT NOT NULL, position INTEGER NOT NULL, address TEXT NOT NULL,
        plan_digest TEXT NOT NULL, progress TEXT NOT NULL DEFAULT 'waiting', result TEXT, PRIMARY KEY (job, name)
    )""",
)


class JobStore:
    def __init__(self, path: Path) -> None:
        self._database = Database(path, MIGRATIONS)

    async def close(self) -> None:
        await self._database.close()

    async def require_room(self, tool: str, cameras: Collection[str]) -> None:
        """Raises if a job with this tool could not start on these cameras."""
        await self._database.run(lambda db: _require_room(db, tool, cameras))

    async def add(self, job: Job) -> None:
        arguments = None if job.arguments is None else to_text(job.arguments)
        cameras = [(job.id, each.name, place, each.address, each.plan_digest) for place, each in enumerate(job.cameras)]

        def add(db: sqlite3.Connection) -> None:
            db.execute("BEGIN IMMEDIATE")
            _require_room(db, job.order.tool, [each.name for each in job.cameras])
            row = (job.id, job.created, job.order.model_dump_json(), arguments)
            db.execute("INSERT INTO jobs (id, created, terms, arguments) VALUES (?, ?, ?, ?)", row)
            db.executemany(
                "INSERT INTO cameras (job, name, position, address, plan_digest) VALUES (?, ?, ?, ?, ?)", cameras
            )

        await self._database.run(add)

    async def get(self, job_id: str) -> Job | None:
        return next(iter(await self._select("id = ?", job_id)), None)

    async def running(self) -> list[Job]:
        return await self._select("state = 'running'")

    async def newest_first(self) -> list[Job]:
        return await self._select("TRUE")

    async def begin_write(self, job_id: str, camera: str) -> bool:
        """Records that the camera is about to be written. False if the job is cancelled or the camera had its turn."""
        update = (
            "UPDATE cameras SET progress = 'writing' WHERE job = ?1 AND name = ?2 AND progress = 'waiting' "
            "AND EXISTS (SELECT 1 FROM jobs WHERE id = ?1 AND state = 'running' AND NOT is_cancelled)"
        )
        return bool(await self._database.run(lambda db: db.execute(update, (job_id, camera)).rowcount))

    async def end_write(self, job_id: str, camera: str, result: Json, *, has_failed: bool) -> None:
        values = ("failed" if has_failed else "applied", to_text(result), job_id, camera)
        update = "UPDATE cameras SET progress = ?, result = ? WHERE job = ? AND name = ?"
        await self._database.run(lambda db: db.execute(update, values))

    async def cancel(self, job_id: str) -> None:
        update = "UPDATE jobs SET is_cancelled = 1 WHERE id = ? AND state = 'running'"
        await self._database.run(lambda db: db.execute(update, (job_id,)))

    async def end(self, job_id: str, state: State, reason: Json | None = None) -> None:
        update = "UPDATE jobs SET state = ?, reason = ?, arguments = NULL WHERE id = ? AND state = 'running'"
        await self._database.run(lambda db: db.execute(update, (state, reason and to_text(reason), job_id)))

    async def prune(self, before: float) -> list[str]:
        """Deletes the ended jobs that are older than this or beyond the newest few. Returns their ids."""

        def prune(db: sqlite3.Connection) -> list[str]:
            ended = db.execute("SELECT id, created FROM jobs WHERE state != 'running' ORDER BY rowid DESC").fetchall()
            ids = [row["id"] for place, row in enumerate(ended) if place >= MOST_ENDED or row["created"] < before]
            for job_id in ids:
                db.execute("DELETE FROM cameras WHERE job = ?", (job_id,))
                db.execute("DELETE FROM jobs WHERE id = ?", (job_id,))
            return ids

        return await self._database.run(prune) if self._database.path.exists() else []

    async def _select(self, condition: str, *values: str) -> list[Job]:
        def select(db: sqlite3.Connection) -> list[Job]:
            db.execute("BEGIN")  # A job and its cameras are read at one moment.
            query = f"SELECT * FROM jobs WHERE {condition} ORDER BY rowid DESC"  # noqa: S608
            return [_job_of(db, row) for row in db.execute(query, values).fetchall()]

        return await self._database.run(select) if self._database.path.exists() else []


def _require_room(db: sqlite3.Connection, tool: str, cameras: Collection[str]) -> None:
    hint = "Do not repeat a call that started a job. fleet_job shows your jobs."
    if db.execute("SELECT count(*) FROM jobs WHERE state = 'running'").fetchone()[0] >= MOST_RUNNING:
        raise EdgeError(Code.BUSY, f"{MOST_RUNNING} jobs are running already. This call changed nothing.", hint)
    taken = (
        "SELECT name FROM cameras JOIN jobs ON job = id WHERE state = 'running' AND json_extract(terms, '$.tool') = ?"
    )
    if shared := {row["name"] for row in db.execute(taken, (tool,))}.intersection(cameras):
        message = f"{min(shared)} is part of a job that is still running {tool}. This call changed nothing."
        raise EdgeError(Code.BUSY, message, hint)


def _job_of(db: sqlite3.Connection, row: sqlite3.Row) -> Job:
    cameras = [
        JobCamera(each["name"], each["address"], each["plan_digest"], each["progress"], _parsed(each["result"]))
        for each in db.execute("SELECT * FROM cameras WHERE job = ? ORDER BY position", (row["id"],))
    ]
    order = Order.model_validate(json.loads(row["terms"]))
    ending = (row["state"], _parsed(row["reason"]), bool(row["is_cancelled"]))
    return Job(row["id"], row["created"], order, _parsed(row["arguments"]), cameras, *ending)


def _parsed(text: str | None) -> Json | None:
    return None if text is None else dict(json.loads(text))
