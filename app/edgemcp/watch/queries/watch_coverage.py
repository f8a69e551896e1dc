"""When each monitor would have seen what it looks for: the journal's account, cut to when the monitor watched."""

import sqlite3
from collections import defaultdict
from functools import partial

from edgemcp.camera.parts import attempt
from edgemcp.common.times import Period
from edgemcp.errors import EdgeError
from edgemcp.journal.clock import millis
from edgemcp.journal.coverage import Coverage, Span
from edgemcp.journal.coverage_queries import Records
from edgemcp.journal.store import EVENTS, TRACKS
from edgemcp.vapix.client import Camera
from edgemcp.watch.engine.monitors import question_of
from edgemcp.watch.queries.figures import Table
from edgemcp.watch.schema import known_since
from edgemcp.watch.setup.definitions import ReportRequest
from edgemcp.watch.setup.roster import Watched
from edgemcp.watch.store import Watch


async def monitor_coverages(
    watch: Watch, camera: Camera, request: ReportRequest, period: Period, table: Table
) -> dict[str, Coverage]:
    """By monitor. Read it before the rows, so that they hold all that was observed in the time that it covers."""
    roster = await watch.refresh(force=True)
    watch.monitors.mark()
    unstored = watch.database.backlog.spans()
    spans = await watch.run(lambda db: _watched_spans(db, request, period, table, unstored))
    monitors = [roster.watched(name) for name in spans if name in roster.monitors]
    heard = {each.name: Coverage(period, ()) for each in monitors if each.trigger.type == "interval"}
    for feed in (EVENTS, TRACKS):
        if fed := [each for each in monitors if each.trigger.type == feed]:
            found = await attempt(watch.journal.read_records(camera, feed, period, partial(_coverages, fed)))
            heard |= {} if isinstance(found, EdgeError) else found
    # What an unregistered monitor looked for is not kept, and the journal may be off.
    unknown = Coverage(period, (), detectors_unknown=[(millis(period.start), millis(period.end))])
    return {
        name: heard.get(name, unknown).only_during(watched, is_started=name in roster.started)
        for name, watched in spans.items()
    }


def _coverages(monitors: list[Watched], records: Records) -> dict[str, Coverage]:
    return {each.name: records.coverage(question_of(each)) for each in monitors}


def _watched_spans(
    db: sqlite3.Connection, request: ReportRequest, period: Period, table: Table, unstored: list[tuple[str, int, int]]
) -> dict[str, list[Span]]:
    """A monitor whose rows are pruned has not watched."""
    since, bounds = known_since(db, table), (millis(period.start), millis(period.end))
    stored = db.execute("SELECT * FROM watched WHERE end >= ? AND start < ?", bounds).fetchall()
    spans = defaultdict(list)
    for name, first, last in (*stored, *unstored):
        spans[name].append((max(first, since), last))
    uses = dict(db.execute("SELECT DISTINCT monitor, use_case FROM observations").fetchall())
    uses |= dict(db.execute("SELECT name, use_case FROM monitors").fetchall())
    started = [name for (name,) in db.execute("SELECT name FROM monitors WHERE started")]
    names = [request.monitor] if request.monitor else sorted({*spans, *started})
    return {name: spans[name] for name in names if request.use_case in (None, uses.get(name))}
