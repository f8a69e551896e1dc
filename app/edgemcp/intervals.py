"""Which parts of a period some spans cover. They may overlap, and come in any order."""

from collections.abc import Iterable
from typing import TypeVar

Number = TypeVar("Number", int, float)


def gaps(spans: Iterable[tuple[Number, Number]], start: Number, end: Number) -> list[tuple[Number, Number]]:
    found, reached = [], start
    for first, last in sorted(spans):
        if first >= end:
            break
        if last > max(first, reached):
            found += [(reached, first)] if first > reached else []
            reached = last
    return [*found, (reached, end)] if reached < end else found


def covered(spans: Iterable[tuple[Number, Number]], start: Number, end: Number) -> list[tuple[Number, Number]]:
    return gaps(gaps(spans, start, end), start, end)
