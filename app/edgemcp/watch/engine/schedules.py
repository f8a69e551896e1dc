"""Makes each scheduled report once, also one that fell due while EdgeMCP was not running."""

import sqlite3
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from edgemcp.camera.parts import attempt
from edgemcp.common.times import Period, format_millis
from edgemcp.errors import EdgeError
from edgemcp.journal.clock import millis, moment
from edgemcp.vapix.client import Camera
from edgemcp.watch.queries.reports import compute, shifted, store_report
from edgemcp.watch.setup.checks import UNCHECKED
from edgemcp.watch.setup.definitions import Schedule
from edgemcp.watch.setup.windows import parse_clock, parse_weekday
from edgemcp.watch.store import Watch

_CAUGHT_UP_MS = 7 * 86_400_000
"""Older ones that were missed are not made."""


def next_due(schedule: Schedule, after: datetime) -> datetime:
    hour, minute = divmod(parse_clock(schedule.at), 60)
    due = after.replace(hour=hour, minute=minute, second=0, microsecond=0, fold=0)
    if schedule.period == "weekly":
        due += timedelta(days=parse_weekday(schedule.weekday) - due.weekday())
    elif schedule.period == "monthly":
        due = due.replace(day=1)
    return due if due.timestamp() > after.timestamp() else shifted(due, schedule.period, 1)


async def make_due_reports(watch: Watch, camera: Camera) -> None:
    clock = watch.journal.clock
    if clock.zone is None:
        await watch.now(camera)
    rows = await watch.database.file.run(lambda db: db.execute("SELECT name, done_until FROM schedules").fetchall())
    for name, done_until in rows:
        if (schedule := watch.live.roster.schedules.get(name)) is None:
            continue
        # A schedule made under a clock that was far ahead must not wait for that date.
        since = clock.now() - 60_000 if done_until > clock.now() + 86_400_000 else done_until
        due = next_due(schedule, moment(max(since, clock.now() - _CAUGHT_UP_MS), clock.zone))
        if millis(due) <= clock.now():
            await watch.now(camera)
            report = await _report(watch, camera, schedule, Period(shifted(due, schedule.period, -1), due))
            await watch.run(partial(_store, watch, name, report, millis(due)))
            watch.publisher.has_mail.set()


async def _report(watch: Watch, camera: Camera, schedule: Schedule, period: Period) -> dict[str, Any]:
    """One that cannot be made still arrives, and says why."""
    report = await attempt(compute(watch, camera, schedule, period))
    if isinstance(report, EdgeError):
        if report.code in UNCHECKED:
            raise report
        edges = {
            "start": format_millis(millis(period.start), period.start.tzinfo),
            "end": format_millis(millis(period.end), period.end.tzinfo),
        }
        summary = f"This report could not be made. {report.message}"
        report = {"source": schedule.source, **edges, "summary": summary, "total": None, "failed": True}
    return {"period": schedule.period} | report


def _store(watch: Watch, name: str, report: dict[str, Any], due: int, db: sqlite3.Connection) -> None:
    if db.execute("UPDATE schedules SET done_until = ? WHERE name = ?", (due, name)).rowcount:
        store_report(watch, db, report, name, send=True)
