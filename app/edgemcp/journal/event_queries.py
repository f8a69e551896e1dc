"""Searching, counting and summing up the stored events."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import tzinfo
from itertools import pairwise
from typing import Literal

from edgemcp.common.json import Json
from edgemcp.common.times import format_millis
from edgemcp.errors import Code, EdgeError
from edgemcp.journal.clock import millis
from edgemcp.journal.coverage import Coverage
from edgemcp.journal.coverage_queries import Records
from edgemcp.journal.kinds import PLATE_ITEMS
from edgemcp.journal.lineups import Question, kinds_of
from edgemcp.journal.schema import LASTING, LASTING_MS

MOST_CARRIED_OVER = 30
MOST_RECAPPED = 10_000
"""Events merged in one call. Commits wait while it reads."""


@dataclass(frozen=True)
class Selection:
    """The streams that a question is about, over its period."""

    db: sqlite3.Connection
    coverage: Coverage
    question: Question
    streams: dict[int, sqlite3.Row]
    is_live: bool
    shows_plates: bool

    @classmethod
    def of(
        cls, records: Records, question: Question, scenario: str | None, known: set[str], **how: bool
    ) -> "Selection":
        """`known` are the names of scenarios that exist, and may not have fired."""
        rows = records.db.execute("SELECT * FROM streams").fetchall()
        if scenario is not None:
            names = known | records.scenario_names() | {row["scenario"] for row in rows}
            question = replace(question, scenarios=matching_scenarios(scenario, names))
        chosen = {row["id"]: row for row in rows if question.includes_stream(row)}
        return cls(records.db, records.coverage(question), question, chosen, **how)

    @property
    def zone(self) -> tzinfo | None:
        return self.coverage.period.start.tzinfo

    @property
    def bounds(self) -> tuple[int, int]:
        return millis(self.coverage.period.start), millis(self.coverage.period.end)

    @property
    def _chosen(self) -> str:
        # With an empty list SQLite finds no plan for a named index.
        return f"stream IN ({','.join(map(str, self.streams or [-1]))})"

    def count(self, start: int, end: int) -> int:
        query = (
            f"SELECT count(*) FROM events INDEXED BY events_by_stream WHERE {self._chosen} AND start >= ? AND start < ?"
        )
        return int(self.db.execute(query, (start, end)).fetchone()[0])

    def total(self) -> int | None:
        """None for a zero where nothing would have been seen."""
        return self.coverage.known(self.count(*self.bounds))

    def caveats(self) -> Json:
        """The coverage, and how many events of unknown meaning a question about all detections leaves out."""
        facts: Json = {"coverage": self.coverage.as_json()}
        if self.question.is_unfiltered and self.question.only_detections:
            rows = self.db.execute("SELECT * FROM streams WHERE kind = 'other'")
            others = {
                row["id"]: row
                for row in rows
                if self.question.view is None or row["view"] in (None, self.question.view)
            }
            if left_out := replace(self, streams=others).count(*self.bounds):
                facts["other_events_left_out"] = left_out
        return facts

    def rows(self, *, newest_first: bool = False, after: tuple[int, ...] | None = None) -> Iterator[sqlite3.Row]:
        """`after` is the `position` of the last row already seen."""
        start, end = self.bounds
        order, beyond = ("DESC", "<") if newest_first else ("ASC", ">")
        if after:
            start, end = (start, min(end, after[0] + 1)) if newest_first else (max(start, after[0]), end)
        query = f"""
            SELECT rowid, * FROM events INDEXED BY events_by_start
            WHERE start >= ? AND start < ? AND {self._chosen} AND (? OR (start, stream, rowid) {beyond} (?, ?, ?))
            ORDER BY start {order}, stream {order}, rowid {order}"""
        return self.db.execute(query, (start, end, not after, *(after or (0, 0, 0))))

    def carried_over(self) -> list[Json]:
        """What was active in the period without being seen to start in it. None of it is counted."""
        start, end = self.bounds
        chosen = f"{self._chosen} AND (end IS NULL OR end > :start)"
        values = {"start": start, "end": end, "lately": start - LASTING_MS}

        def find(source: str) -> list[Json]:
            query = f"SELECT * FROM {source} AND {chosen} ORDER BY start DESC LIMIT {MOST_CARRIED_OVER + 1}"
            return [self.shown(row) for row in self.db.execute(query, values)]

        baselines = find("baselines WHERE start < :end")
        for baseline in baselines:
            baseline.pop("seconds", None)
            baseline |= {"start_unknown": True, "active_since_at_least": baseline.pop("start")}
        return [
            *find("events INDEXED BY events_by_start WHERE start >= :lately AND start < :start"),
            *find(f"events INDEXED BY events_lasting WHERE {LASTING} AND start < :lately"),
            *baselines,
        ]

    def shown(self, row: sqlite3.Row) -> Json:
        stream, end = self.streams[row["stream"]], row["end"]
        event: Json = {
            "kind": stream["kind"],
            "scenario": stream["scenario"],
            "start": format_millis(row["start"], self.zone),
        }
        event |= stream_facts(kinds_of(stream), stream["view"])
        if end is None:
            event["ongoing" if self.is_live else "end_unknown"] = True
        elif row["end_unknown"]:
            event |= {"end_unknown": True, "active_until_at_least": format_millis(end, self.zone)}
        elif end > row["start"]:
            event |= {"end": format_millis(end, self.zone), "seconds": round((end - row["start"]) / 1000, 1)}
        return event | details(json.loads(row["data"] or "{}"), shows_plates=self.shows_plates)

    def by_name(self, name: Literal["kind", "scenario"]) -> list[Json]:
        query = "SELECT count(*) FROM events WHERE stream = ? AND start >= ? AND start < ?"
        counts: Counter[tuple[str, ...]] = Counter()
        for number, stream in self.streams.items():
            # Under the kind that was asked for, and under one only, so that the groups add up to the total.
            kind = next((each for each in kinds_of(stream) if each in self.question.kinds), stream["kind"])
            counts[kind, kind if name == "kind" else stream[name]] += self.db.execute(
                query, (number, *self.bounds)
            ).fetchone()[0]
        return [{"kind": kind, name: value, "count": count} for (kind, value), count in counts.most_common() if count]

    def by_time(self, unit: Literal["hour", "day"]) -> list[Json]:
        buckets = []
        for start, end in pairwise(map(millis, self.coverage.period.edges(unit))):
            count, percent = self.count(start, end), self.coverage.percent(start, end)
            bucket = {"start": format_millis(start, self.zone), "count": self.coverage.known(count, start, end)}
            buckets.append(bucket | ({"covered_percent": percent} if percent < 100 else {}))
        return buckets


def position(row: sqlite3.Row) -> tuple[int, ...]:
    return row["start"], row["stream"], row["rowid"]


def stream_facts(kinds: Sequence[str], view: int | None) -> Json:
    """An event's view area, and the kinds that it answers to besides its own."""
    return ({"also_kinds": list(kinds[1:])} if kinds[1:] else {}) | ({} if view is None else {"camera": view})


def details(data: dict[str, str], *, shows_plates: bool) -> Json:
    kept = {item: value for item, value in data.items() if shows_plates or item not in PLATE_ITEMS}
    return {"data": kept} if kept else {}


def matching_scenarios(wanted: str | None, names: set[str]) -> set[str]:
    """By whole name, or else by a unique part. A name that was never heard must not read as "it never happened"."""
    if wanted is None:
        return names
    folded = wanted.strip().casefold()
    if whole := {name for name in names if name.casefold() == folded}:
        return whole
    if len(partly := {name for name in names if folded in name.casefold()}) == 1:
        return partly
    if partly:
        raise EdgeError(Code.AMBIGUOUS, f"{wanted!r} fits more than one scenario.", candidates=sorted(partly))
    hint = "It may be misspelt, or may not have fired while the journal listened. Ask without it to see what did."
    raise EdgeError(Code.NOT_FOUND, f"The journal knows no scenario {wanted!r}.", hint, candidates=sorted(names))


@dataclass
class Incident:
    start: int
    end: int
    is_open: bool = False
    streams: Counter[int] = field(default_factory=Counter)
    data: set[str] = field(default_factory=set)
    longest: dict[int, tuple[int, int]] = field(default_factory=dict)
    """The start and end of each stream's longest event."""


def incidents(selection: Selection, quiet_ms: int) -> tuple[list[Incident], int | None]:
    """Detections that overlap, or follow within `quiet_ms`, as one; and the start of the first that was not read."""
    found: list[Incident] = []
    period_end, previous = selection.bounds[1], None
    for number, (_, stream, start, end, end_unknown, data) in enumerate(selection.rows()):
        if number >= MOST_RECAPPED and start != previous:
            found[-1].is_open |= start <= found[-1].end + quiet_ms
            return found, start
        if not found or start > found[-1].end + quiet_ms:
            found.append(Incident(start, start))
        current, previous = found[-1], start
        last = end if end is not None else period_end if selection.is_live else start
        if last >= current.end:
            current.end, current.is_open = last, end is None or bool(end_unknown)
        current.streams[stream] += 1
        other = current.longest.get(stream)
        if other is None or last - start > other[1] - other[0]:
            current.longest[stream] = (start, last)
        if data and len(current.data) < 20:
            current.data.add(data)
    return found, None
