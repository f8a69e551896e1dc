"""Which parts of a period some spans cover. They may overlap, and come in any order."""

from collections.abc import Iterable
from typing import TypeVar

Number = TypeVar("Number", int, float)


def gaps(spans: Iterable[tuple[Number, Number]], start: Number, end: Number) -> list[tuple[Number, Number]]:
    found: list[tuple[Number, Number]] = []
    reached = start
    for first, last in sorted(spans):
        if first >= end:
            break
        if last > max(first, reached):
            if first > reached:
                found.append((reached, first))
            reached = last
    if reached < end:
        found.append((reached, end))
    return found


def covered(spans: Iterable[tuple[Number, Number]], start: Number, end: Number) -> list[tuple[Number, Number]]:
    return gaps(gaps(spans, start, end), start, end)
