"""Which part of a period a feed heard, so that "nothing happened" and "I was not there" never look alike."""

import math
import sqlite3
from bisect import bisect_right
from dataclasses import dataclass
from typing import Any

from edgemcp.common.intervals import gaps
from edgemcp.common.times import Period, format_millis
from edgemcp.journal.clock import millis

_GAPS_SHOWN = 20


@dataclass(frozen=True)
class Coverage:
    period: Period
    gaps: list[tuple[int, int]]
    shed: int
    is_simulated: bool

    @classmethod
    def read(cls, db: sqlite3.Connection, feed: str, period: Period, live: tuple[int, int] | None) -> "Coverage":
        """`live` is what the feed has heard since its last commit."""
        within = (feed, millis(period.start), millis(period.end))
        rows = db.execute("SELECT * FROM listening WHERE feed = ? AND end >= ? AND start < ?", within).fetchall()
        shed = db.execute("SELECT total(count) FROM shed WHERE feed = ? AND end >= ? AND start < ?", within).fetchone()[
            0
        ]
        spans = [(row["start"], row["end"]) for row in rows] + ([live] if live else [])
        return cls(period, gaps(spans, *within[1:]), int(shed), any(row["simulated"] for row in rows))

    def percent(self, start: int, end: int) -> float:
        """Never 100 with a gap, nor 0 with any listening."""
        missing = 0
        for first, last in self.gaps[max(0, bisect_right(self.gaps, (start, start)) - 1) :]:
            if first >= end:
                break
            missing += max(0, min(last, end) - max(first, start))
        share = 1 - missing / max(end - start, 1)
        return max(math.floor(share * 1000) / 10, 0.1 if share > 0 else 0)

    def as_json(self) -> dict[str, Any]:
        start, end, zone = millis(self.period.start), millis(self.period.end), self.period.start.tzinfo
        longest = sorted(sorted(self.gaps, key=lambda gap: gap[0] - gap[1])[:_GAPS_SHOWN])
        facts: dict[str, Any] = {
            "start": format_millis(start, zone),
            "end": format_millis(end, zone),
            "percent": self.percent(start, end),
            "complete": not (self.gaps or self.shed),
            "gaps": [
                {"start": format_millis(a, zone), "end": format_millis(b, zone), "seconds": math.ceil((b - a) / 1000)}
                for a, b in longest
            ],
        }
        notes = ["The journal was not listening in the gaps, or has pruned them: nothing is known of them."] * bool(
            self.gaps
        )
        if len(longest) < len(self.gaps):
            facts["shorter_gaps_not_listed"] = len(self.gaps) - len(longest)
        if self.shed:
            facts["shed"] = self.shed
            notes.append(f"{self.shed} more came in a flood and were counted but not stored.")
        if self.is_simulated:
            facts["simulated"] = True
            notes.append("This period holds the demo's made-up history.")
        return facts | ({"note": " ".join(notes)} if notes else {})
