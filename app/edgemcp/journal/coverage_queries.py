"""Works out the coverage of a question from the records of listening, detectors, shedding and pruning."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from edgemcp.common.intervals import covered, gaps
from edgemcp.common.times import Period
from edgemcp.journal.clock import millis
from edgemcp.journal.coverage import Coverage, Gap, Span
from edgemcp.journal.detectors import Detector
from edgemcp.journal.lineups import Checked, Lineup, Question, read_checked

EXPECTED_FOR_MS = 86_400_000
"""A detector is expected to run in a period if it ran in it, or so long before it."""


@dataclass(frozen=True)
class Records:
    """What the journal knows of one feed in one period."""

    db: sqlite3.Connection
    feed: str
    period: Period
    unstored_listening: Sequence[Span] = ()
    unstored_checks: Sequence[Checked] = ()

    def coverage(self, question: Question | None = None) -> Coverage:
        """With no question, detectors play no part: tracks and samples come straight from their source."""
        shed = self._shed(question)
        floods = covered(((row["start"], row["end"] + 1) for row in shed), *self._bounds)
        causes = [*self._deaf, *(Gap(*span, "shed", is_partial=True) for span in floods)]
        is_simulated = any(row["simulated"] for row in self._listening)
        coverage = Coverage(self.period, causes, sum(row["count"] for row in shed), is_simulated)
        return self._with_detectors(coverage, question) if question else coverage

    def scenario_names(self) -> set[str]:
        """Of the detectors that were there in the period or shortly before, whether or not they fired."""
        detectors = (each for lineup in self._lineups for each in lineup.detectors)
        return {each.scenario for each in detectors if each.scenario and each.kind != "other"}

    @cached_property
    def _bounds(self) -> Span:
        return millis(self.period.start), millis(self.period.end)

    @cached_property
    def _listening(self) -> list[sqlite3.Row]:
        query = "SELECT * FROM listening WHERE feed = ? AND end >= ? AND start < ?"
        return self.db.execute(query, (self.feed, *self._bounds)).fetchall()

    @cached_property
    def _deaf(self) -> list[Gap]:
        spans = [*((row["start"], row["end"]) for row in self._listening), *self.unstored_listening]
        cutoff = self.db.execute("SELECT coalesce(max(before), 0) FROM forgotten").fetchone()[0]
        parts = (
            part
            for start, end in gaps(spans, *self._bounds)
            for part in (Gap(start, min(end, cutoff), "pruned"), Gap(max(start, cutoff), end, "not_listening"))
        )
        return [part for part in parts if part.start < part.end]

    @cached_property
    def _checked(self) -> list[Checked]:
        start, end = self._bounds
        unstored = (span for span in self.unstored_checks if span.start < end)
        return [*read_checked(self.db, start - EXPECTED_FOR_MS, end), *unstored]

    @cached_property
    def _lineups(self) -> set[Lineup]:
        return {span.lineup for span in self._checked}

    def _shed(self, question: Question | None) -> list[sqlite3.Row]:
        query = """
            SELECT shed.start, shed.end, shed.count, streams.* FROM shed LEFT JOIN streams ON id = stream
            WHERE feed = ? AND end >= ? AND start < ?"""
        rows = self.db.execute(query, (self.feed, *self._bounds))
        return [row for row in rows if not question or row["id"] is None or question.includes_stream(row)]

    def _heard(self, spans: Iterable[Span]) -> list[Span]:
        """The parts of the spans that are in the period and were listened to."""
        return gaps([*gaps(spans, *self._bounds), *(gap[:2] for gap in self._deaf)], *self._bounds)

    def _with_detectors(self, coverage: Coverage, question: Question) -> Coverage:
        (start, end), checked = self._bounds, self._checked
        stored = self.db.execute("SELECT min(start) FROM checked").fetchone()[0]
        first = min([end if stored is None else stored, *(span.start for span in self.unstored_checks)])
        unchecked = self._heard(gaps((span[:2] for span in checked), max(start, first), end))
        causes = [*coverage.causes, *(Gap(*span, "not_checked") for span in unchecked)]

        running = {lineup: question.detectors_in(lineup) for lineup in self._lineups}
        expected = {each for found in running.values() for each in found}
        undetectable = _undetectable(question, expected)
        lacks = {lineup: _lacks(found, expected, undetectable) for lineup, found in running.items()}
        spans: dict[Gap, list[Span]] = defaultdict(list)
        for span in checked:
            for lack in lacks[span.lineup]:
                spans[lack].append(span[:2])
        found = [lack._replace(start=a, end=b) for lack, each in spans.items() for a, b in self._heard(each)]

        current = {span.lineup for span in checked if span.end > start}
        stopped = {each.app for lineup in current for each in question.detectors_in(lineup, running=False) if each.app}
        return replace(
            coverage,
            causes=causes + found,
            detectors_unknown=self._heard([(start, first)]),
            undetectable=undetectable if any(gap.reason == "no_detector" for gap in found) else (),
            stopped_apps=sorted(stopped),
            has_checks=bool(current),
            checked_since=first,
        )


def _undetectable(question: Question, expected: set[Detector]) -> list[str]:
    """What was asked about and has no detector. Events of the kind `other` need none that we know."""
    if "other" in question.kinds and not expected and question.scenarios is None:
        return [kind for kind in question.kinds if kind != "other"]
    if not expected:
        return [" or ".join(question.kinds or sorted(question.scenarios or ()) or ["anything"])]
    known = {"other", *(kind for each in expected for kind in each.kinds)}
    return [kind for kind in question.kinds if kind not in known] if question.needs_each_kind else []


def _lacks(running: list[Detector], expected: set[Detector], undetectable: list[str]) -> list[Gap]:
    """The gaps that a lineup leaves, without their times."""
    topics = {each.topic for each in running}
    off = tuple(sorted({each.scenario for each in expected if each.topic not in topics}))
    lacks = [Gap(0, 0, "detector_off", off, is_partial=bool(running))] if off else []
    return lacks + ([Gap(0, 0, "no_detector", is_partial=bool(running))] if undetectable else [])
