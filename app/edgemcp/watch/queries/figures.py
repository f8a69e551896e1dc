"""Counting alerts and observations over a period, and saying how much of it was watched."""

import sqlite3
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal

from edgemcp.common.json import Json
from edgemcp.common.names import pick
from edgemcp.common.times import Period, format_millis
from edgemcp.journal.clock import millis
from edgemcp.journal.coverage import DETECTORS_UNKNOWN, Coverage
from edgemcp.watch.setup.definitions import ReportRequest
from edgemcp.watch.setup.rules import SEVERITIES

Table = Literal["alerts", "observations"]

STATUSES = ("completed", "failed", "skipped", "pending")
_GAPS_SHOWN = 3


def resolved(db: sqlite3.Connection, request: ReportRequest, use_cases: list[str]) -> ReportRequest:
    """With whole names, past ones included. A name that never was must not read as "no alerts"."""
    changes = {}
    for column, own in (("monitor", "SELECT name FROM monitors"), ("use_case", "SELECT name FROM use_cases")):
        if wanted := getattr(request, column):
            past = f"SELECT {column} FROM observations UNION SELECT {column} FROM alerts WHERE NOT test"
            names = [name for (name,) in db.execute(f"{own} UNION {past}")]
            names += (
                use_cases if column == "use_case" else [name for (name,) in db.execute("SELECT monitor FROM watched")]
            )
            changes[column] = pick(wanted, dict(zip(names, names, strict=True)), column.replace("_", " "))
    return request.model_copy(update=changes)


def filter_of(request: ReportRequest, table: Table) -> tuple[str, list[object]]:
    tests = [(f"{name} = ?", value) for name in ("monitor", "use_case") if (value := getattr(request, name))]
    values: list[object] = [value for _, value in tests]
    if request.severity and table == "alerts":
        grave = SEVERITIES[SEVERITIES.index(request.severity) :]
        return " AND ".join([*(test for test, _ in tests), f"severity IN ({','.join('?' * len(grave))})"]), [
            *values,
            *grave,
        ]
    return " AND ".join(test for test, _ in tests) or "1", values


@dataclass(frozen=True)
class Figures:
    db: sqlite3.Connection
    period: Period
    request: ReportRequest
    coverages: dict[str, Coverage]
    """By monitor."""

    def coverage(self) -> Json:
        """For each monitor, with the reasons for its longest gaps."""
        monitors = []
        for name, each in self.coverages.items():
            longest = sorted(each.causes, key=lambda gap: gap.start - gap.end)[:_GAPS_SHOWN]
            monitors.append({"monitor": name, "percent": each.percent(*self._bounds), "gap_count": len(each.causes)})
            monitors[-1] |= (
                {"longest_gaps": list(map(each.shown_gap, longest))} if longest else {}
            ) | each.shortfalls()
        is_complete = bool(monitors) and all(each.is_complete for each in self.coverages.values())
        span = {"start": self._iso(millis(self.period.start)), "end": self._iso(millis(self.period.end))}
        note = "Nothing is known of the gaps: no monitor raises an alert while it is not watching."
        if not any(each["gap_count"] for each in monitors):
            note = DETECTORS_UNKNOWN if monitors else "No monitor watched in this period."
        return span | {"complete": is_complete, "monitors": monitors} | ({} if is_complete else {"note": note})

    def observation_counts(self) -> Json:
        counts: Json = dict.fromkeys(STATUSES, 0) | self._grouped("observations", "status")
        counts["held_back_by_cooldown"] = self._grouped("observations", "outcome").get("cooldown", 0)
        if counts["failed"]:
            counts["note"] = "A failed observation is not an all-clear. alert_query with show=observations says why."
        return counts

    def totals(self, table: Table) -> Json:
        columns = ("monitor", "use_case", "severity" if table == "alerts" else "outcome")
        groups = {f"by_{column}": self._grouped(table, column) for column in columns}
        coverages = self.coverages.values()
        unit: Literal["hour", "day"] = "hour" if self.period.seconds <= 2 * 86400 else "day"
        buckets: list[Json] = []
        for start, end in pairwise(map(millis, self.period.edges(unit))):
            count = sum(self._grouped(table, "1", (start, end)).values())
            percent = min((each.percent(start, end) for each in coverages), default=0)
            is_known = count or any(each.known(0, start, end) == 0 for each in coverages)
            buckets.append({"start": self._iso(start), "count": count if is_known else None})
            buckets[-1] |= {"covered_percent": percent} if percent < 100 else {}
        known = [bucket["count"] for bucket in buckets if bucket["count"] is not None]
        totals: Json = {"total": sum(known) if known else None}
        if table == "alerts":
            totals["unacknowledged"] = self._grouped(table, "acknowledged IS NULL").get(1, 0)
        return totals | groups | {f"by_{unit}": buckets}

    def _grouped(self, table: Table, column: str, bounds: tuple[int, int] | None = None) -> dict[Any, int]:
        where, values = filter_of(self.request, table)
        amount, real = ("count(*)", "NOT test") if table == "alerts" else ("sum(count)", "1")
        query = f"""
            SELECT {column} AS name, {amount} FROM {table} WHERE time >= ? AND time < ? AND {where} AND {real}
            GROUP BY name HAVING name IS NOT NULL ORDER BY 2 DESC"""
        return dict(self.db.execute(query, (*(bounds or self._bounds), *values)).fetchall())

    @property
    def _bounds(self) -> tuple[int, int]:
        return millis(self.period.start), millis(self.period.end)

    def _iso(self, milliseconds: int) -> str:
        return format_millis(milliseconds, self.period.start.tzinfo)
