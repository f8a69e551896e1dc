"""Which dates are really old, going by how long EdgeMCP has run and what its clock showed meanwhile."""

from collections.abc import Iterable
from typing import NamedTuple

from edgemcp.common.intervals import gaps

EARLIEST = 1_577_836_800
"""The start of 2020. A clock that shows an earlier date has not been set."""
MOST_STRETCHES = 200
_SLACK_SECONDS = 60


class Stretch(NamedTuple):
    """A time in which EdgeMCP ran and its clock did not step. All is in seconds."""

    run: float
    """How long EdgeMCP had run in this data folder when the stretch began."""
    date: float
    """What the clock showed then."""
    length: float


def merged(stretches: Iterable[Stretch]) -> list[Stretch]:
    """In order, with each once at its greatest length. Past the limit the shortest go, but not the first or last."""
    found = sorted({each[:2]: each for each in sorted(stretches)}.values())
    surplus = set(sorted(found[1:-1], key=lambda each: each.length)[: max(0, len(found) - MOST_STRETCHES)])
    return [each for each in found if each not in surplus]


def aged_dates(stretches: list[Stretch], seconds: float, now: float) -> list[tuple[float, float]]:
    """The ranges of dates that are `seconds` old both by the clock and by running time. `stretches` are in order.

    A date that the clock has shown within that running time is left out, since a row with that date may be new.
    """
    since = max(each.run + each.length for each in stretches) - seconds
    then = next((each for each in reversed(stretches) if each.run <= since), stretches[0])
    limit = min(now - seconds, then.date + min(since - then.run, then.length))
    shown = [
        (each.date + max(0, since - each.run) - _SLACK_SECONDS, each.date + each.length + _SLACK_SECONDS)
        for each in stretches
        if each.run + each.length > since
    ]
    # Between two readings a clock that is not set may have shown any such date.
    has_been_unset = since < 0 or any(first < EARLIEST for first, _ in shown)
    return gaps(shown, EARLIEST if has_been_unset else 0.0, limit)
