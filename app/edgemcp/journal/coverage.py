"""The one account of when a thing would have been seen, so that "nothing happened" and "unknown" never look alike."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

from edgemcp.common.intervals import covered, gaps
from edgemcp.common.json import Json
from edgemcp.common.times import Period, format_millis
from edgemcp.journal.clock import millis
from edgemcp.journal.detector_recorder import CHECK_SECONDS

Span = tuple[int, int]
Reason = Literal[
    "not_listening", "pruned", "not_checked", "no_detector", "detector_off", "shed", "not_watching", "no_samples"
]

DETECTORS_UNKNOWN = "For some of this period there is no record of which detectors ran, so a zero is not certain."
_GAPS_SHOWN = _NAMES_SHOWN = 20
_NAMES_A_GAP = 3
_NAME_LENGTH = 60
_EXPLANATIONS: dict[Reason, str] = {
    "not_listening": "The journal was not listening in some gaps: nothing is known of them.",
    "pruned": "The journal has pruned its oldest part: nothing is known of it.",
    "not_checked": "In some gaps it could not be checked whether the detectors ran.",
    "no_detector": "Nothing on this camera was set up and running to detect {undetectable}, so none would be seen.",
    "detector_off": "The detectors under detectors_off did not run all the time, and saw nothing while they were off.",
    "shed": "{shed} more came in a flood and were counted but not stored.",
    "no_samples": "The gaps have no samples, or those are pruned: nothing is known of them.",
}


class Gap(NamedTuple):
    start: int
    end: int
    reason: Reason
    detectors: tuple[str, ...] = ()
    is_partial: bool = False
    """Some of what was asked about would still have been seen."""


@dataclass(frozen=True)
class Coverage:
    period: Period
    causes: Sequence[Gap]
    """Within the period. They can overlap."""
    shed: int = 0
    is_simulated: bool = False
    detectors_unknown: Sequence[Span] = ()
    """Listened to, but with no record of which detectors ran."""
    undetectable: Sequence[str] = ()
    stopped_apps: Sequence[str] = ()
    has_checks: bool = False
    checked_since: int = 0
    """The journal's first check of the detectors."""

    @property
    def bounds(self) -> Span:
        return millis(self.period.start), millis(self.period.end)

    @cached_property
    def gaps(self) -> list[Span]:
        """When something could have been missed, for whatever reason."""
        return covered(((gap.start, gap.end) for gap in self.causes), *self.bounds)

    @property
    def is_complete(self) -> bool:
        return not (self.causes or self.detectors_unknown)

    def percent(self, start: int, end: int) -> float:
        """The share without a gap."""
        return _percent_outside(self.gaps, start, end)

    def known(self, count: int, *bounds: int) -> int | None:
        """Returns the count, or None for a zero where nothing would have been seen. By default of the whole period."""
        return count if count or _percent_outside(self._blind, *(bounds or self.bounds)) else None

    def only_during(self, watched: Sequence[Span], *, is_started: bool) -> "Coverage":
        """The coverage of a monitor that watched these events in these spans.

        Its alerts outlast the journal. Where that is pruned or has no checks yet, the monitor's own record stands,
        and the state of its detectors is unknown.
        """
        idle = gaps(watched, *self.bounds)
        since = max([self.checked_since, *(gap.end for gap in self.causes if gap.reason == "pruned")])
        causes = [gap._replace(start=max(gap.start, since)) for gap in self.causes if gap.end > since]
        earlier = (self.bounds[0], min(since, self.bounds[1]))
        # A monitor stops watching when the journal is deaf or its detectors are off, and that is the better reason.
        blind = [gap[:2] for gap in causes if not gap.is_partial]
        first = min((start for start, end in watched if end > start), default=self.bounds[1])
        last = max((end for _, end in watched), default=first)
        explained = covered(blind, first, self.bounds[1] if is_started else last)
        unexplained = gaps([*watched, *explained], *self.bounds)
        causes = [
            gap._replace(start=start, end=end) for gap in causes for start, end in gaps(unexplained, gap.start, gap.end)
        ]
        unknown = [
            part for span in covered([*self.detectors_unknown, earlier], *self.bounds) for part in gaps(idle, *span)
        ]
        causes += [Gap(*span, "not_watching") for span in unexplained]
        return replace(self, causes=causes, detectors_unknown=unknown)

    def as_json(self) -> Json:
        longest = sorted(sorted(self.causes, key=lambda gap: gap.start - gap.end)[:_GAPS_SHOWN])
        start, end = self.bounds
        facts = self._times(start, end) | {
            "percent": self.percent(start, end),
            "complete": self.is_complete,
            "gaps": [self.shown_gap(gap) for gap in longest],
        }
        deaf = covered((gap[:2] for gap in self.causes if gap.reason in ("not_listening", "pruned")), start, end)
        if deaf != self.gaps and self.has_checks:
            facts["listening_percent"] = _percent_outside(deaf, start, end)
        extras = {
            "shorter_gaps_not_listed": len(self.causes) - len(longest),
            **self.shortfalls(),
            "detectors_checked_every_seconds": self.has_checks and CHECK_SECONDS,
            "simulated": self.is_simulated,
            "note": " ".join(self.notes()),
        }
        return facts | {name: value for name, value in extras.items() if value}

    def shown_gap(self, gap: Gap) -> Json:
        facts = self._times(gap.start, gap.end) | {"seconds": math.ceil((gap.end - gap.start) / 1000)}
        extras = {"detectors": _names(gap.detectors, _NAMES_A_GAP), "partial": gap.is_partial}
        return facts | {"reason": gap.reason} | {name: value for name, value in extras.items() if value}

    def shortfalls(self) -> Json:
        """What was off, missing, dropped or unknown in the period."""
        off = sorted({name for gap in self.causes if gap.reason == "detector_off" for name in gap.detectors})
        facts = {
            "detectors_off": _names(off, _NAMES_SHOWN),
            "undetectable": _names(self.undetectable, _NAMES_SHOWN),
            "apps_not_running": _names(self.stopped_apps, _NAMES_SHOWN),
            "detectors_unknown_seconds": math.ceil(sum(end - start for start, end in self.detectors_unknown) / 1000),
            "shed": self.shed,
        }
        return {name: value for name, value in facts.items() if value}

    def notes(self) -> list[str]:
        reasons = {gap.reason for gap in self.causes}
        values = {"shed": self.shed, "undetectable": ", ".join(_names(self.undetectable, _NAMES_SHOWN))}
        notes = [text.format_map(values) for reason, text in _EXPLANATIONS.items() if reason in reasons]
        if self.detectors_unknown:
            notes.append(DETECTORS_UNKNOWN)
        if self.is_simulated:
            notes.append("This period holds the demo's made-up history.")
        return notes

    @cached_property
    def _blind(self) -> list[Span]:
        return covered(((gap.start, gap.end) for gap in self.causes if not gap.is_partial), *self.bounds)

    def _times(self, start: int, end: int) -> Json:
        zone = self.period.start.tzinfo
        return {"start": format_millis(start, zone), "end": format_millis(end, zone)}


def _percent_outside(spans: list[Span], start: int, end: int) -> float:
    """Never 100 with a span in it, nor 0 with any time outside. The spans are sorted and do not overlap."""
    missing = 0
    for first, last in spans[max(0, bisect_right(spans, (start, start)) - 1) :]:
        if first >= end:
            break
        missing += max(0, min(last, end) - max(first, start))
    share = 1 - missing / max(end - start, 1)
    return max(math.floor(share * 1000) / 10, 0.1 if share > 0 else 0)


def _names(names: Sequence[str], most: int) -> list[str]:
    more = [f"and {len(names) - most} more"] if len(names) > most else []
    return [name[:_NAME_LENGTH] for name in names[:most]] + more
