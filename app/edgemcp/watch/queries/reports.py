"""Reports. Every figure is counted from the stored rows; no model has a word in them."""

import calendar
import json
import sqlite3
from datetime import datetime, timedelta
from typing import Literal

from edgemcp.common.json import Json
from edgemcp.common.times import Period, format_millis, parse_time
from edgemcp.errors import Code, EdgeError
from edgemcp.journal.clock import millis
from edgemcp.journal.coverage import DETECTORS_UNKNOWN
from edgemcp.journal.coverage_queries import Records
from edgemcp.journal.event_queries import Selection
from edgemcp.journal.lineups import Question
from edgemcp.journal.store import EVENTS, Journal
from edgemcp.vapix.client import Camera
from edgemcp.watch.queries.figures import Figures, resolved
from edgemcp.watch.queries.watch_coverage import monitor_coverages
from edgemcp.watch.setup.definitions import ReportRequest, Span
from edgemcp.watch.store import Watch

_FILTERS = {"alerts": {"monitor", "use_case", "severity"}, "observations": {"monitor", "use_case"}}
_SCENARIOS_LISTED = 50


def shifted(moment: datetime, span: Span, steps: int) -> datetime:
    """By the calendar and the local clock, so a day may have 23 or 25 hours."""
    if span != "monthly":
        return moment + timedelta(days=steps * (7 if span == "weekly" else 1))
    year, month = divmod(moment.year * 12 + moment.month - 1 + steps, 12)
    return moment.replace(year=year, month=month + 1, day=min(moment.day, calendar.monthrange(year, month + 1)[1]))


def calendar_period(date: str, span: Span, now: datetime) -> Period:
    """The day, the week from Monday or the month that holds a date, as far as it is past."""
    day = parse_time(date, now).replace(hour=0, minute=0, second=0, microsecond=0, fold=0)
    start = day - timedelta(days={"daily": 0, "weekly": day.weekday(), "monthly": day.day - 1}[span])
    if start.timestamp() > now.timestamp():
        raise EdgeError(Code.INVALID_ARGUMENT, f"{date} is in the future: the camera's date is {now:%Y-%m-%d}.")
    return Period(start, min(shifted(start, span, 1), now, key=datetime.timestamp))


def filter_in(request: ReportRequest) -> Json:
    """Raises for one that its source would ignore."""
    given = {
        name: value for name in ReportRequest.model_fields if name != "source" and (value := getattr(request, name))
    }
    if foreign := sorted(given.keys() - _FILTERS.get(request.source, {"kind", "scenario"})):
        raise EdgeError(Code.INVALID_ARGUMENT, f"{request.source} cannot be filtered by {foreign[0]}.")
    return given


async def compute(watch: Watch, camera: Camera, request: ReportRequest, period: Period) -> Json:
    filter_in(request)
    use_cases = list(watch.live.roster.use_cases)
    request = await watch.run(lambda db: resolved(db, request, use_cases))
    if request.source == "events":
        figures = await _events(watch.journal, camera, request, period)
    else:
        figures = await counted(watch, camera, request, period)
    edges = {
        name: format_millis(millis(edge), edge.tzinfo) for name, edge in (("start", period.start), ("end", period.end))
    }
    head = {"source": request.source, **edges, "filter": filter_in(request)}
    return head | {"summary": _summary(request.source, figures)} | figures


async def counted(watch: Watch, camera: Camera, request: ReportRequest, period: Period) -> Json:
    table: Literal["alerts", "observations"] = "observations" if request.source == "observations" else "alerts"
    coverages = await monitor_coverages(watch, camera, request, period, table)

    def count(db: sqlite3.Connection) -> Json:
        figures = Figures(db, period, request, coverages)
        return figures.totals(table) | {
            "observations": figures.observation_counts(),
            "coverage": figures.coverage(),
        }

    return await watch.run(count)


def store_report(watch: Watch, db: sqlite3.Connection, report: Json, schedule: str | None, *, send: bool) -> int:
    row = (watch.journal.clock.now(), schedule, json.dumps(report))
    number = db.execute("INSERT INTO reports (time, schedule, body) VALUES (?, ?, ?)", row).lastrowid or 0
    if send:
        watch.publisher.send(db, "report", number, {"id": number, "schedule": schedule} | report)
    return number


async def _events(journal: Journal, camera: Camera, request: ReportRequest, period: Period) -> Json:
    known, question = journal.labels.names(), Question(request.kind or (), only_detections=True)

    def count(records: Records) -> Json:
        events = Selection.of(records, question, request.scenario, known, is_live=False, shows_plates=False)
        unit: Literal["hour", "day"] = "hour" if period.seconds <= 2 * 86400 else "day"
        scenarios = events.by_name("scenario")
        more = {"scenarios_not_listed": rest} if (rest := len(scenarios[_SCENARIOS_LISTED:])) else {}
        return more | {
            "total": events.total(),
            "by_kind": {each["kind"]: each["count"] for each in events.by_name("kind")},
            "by_scenario": scenarios[:_SCENARIOS_LISTED],
            f"by_{unit}": events.by_time(unit),
            **events.caveats(),
        }

    return await journal.read_records(camera, EVENTS, period, count)


def _summary(source: str, figures: Json) -> str:
    coverage, total = figures["coverage"], figures["total"]
    parts = coverage.get("monitors", [coverage | {"monitor": "The journal"}])
    if total is None:
        return " ".join([f"Nothing is known of {source} in this period: it was not watched.", *_reasons(parts)])
    sentences = [f"{total} {source.removesuffix('s') if total == 1 else source}."]
    if figures.get("unacknowledged"):
        sentences.append(f"{figures['unacknowledged']} not acknowledged.")
    if failed := figures.get("observations", {}).get("failed"):
        sentences.append(f"Failed observations: {failed}.")
    sentences += [
        f"{each['monitor']} watched {each['percent']:g} % of the period." for each in parts if each["percent"] < 100
    ]
    if others := figures.get("other_events_left_out"):
        sentences.append(f"Events of the kind other, not counted: {others}.")
    return " ".join(sentences + _reasons(parts))


def _reasons(coverages: list[Json]) -> list[str]:
    leads = {"detectors_off": "Off for some or all of it", "undetectable": "Nothing was there to detect"}
    sentences = [
        f"{lead}: {', '.join(names)}."
        for member, lead in leads.items()
        if (names := list(dict.fromkeys(name for each in coverages for name in each.get(member, ()))))
    ]
    return sentences + [DETECTORS_UNKNOWN] * any("detectors_unknown_seconds" in each for each in coverages)
