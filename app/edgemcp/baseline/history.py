"""When a difference was first seen, from the baselines that were kept in between."""

from collections.abc import Sequence
from dataclasses import dataclass

from edgemcp.baseline.diff import Difference
from edgemcp.baseline.document import Document
from edgemcp.baseline.store import Baseline
from edgemcp.errors import EdgeError


@dataclass(frozen=True)
class Sighting:
    """The present value came after `last_different` was read, and by `first_seen`."""

    last_different: Baseline
    first_seen: Baseline | None = None
    """None if no baseline shows it yet."""


def sightings(found: Sequence[Difference], since: Baseline, kept: Sequence[Baseline], now: Document) -> list[Sighting]:
    """One for each difference. A value that came, went and came again is dated by its last coming."""
    seen = [Sighting(since) for _ in found]
    for baseline in sorted((each for each in kept if each.time > since.time), key=lambda each: each.time):
        try:
            document = baseline.document
        except EdgeError:  # A damaged one only makes the period longer.
            continue
        if document.camera.get("serial") != now.camera.get("serial"):
            continue
        for at, difference in enumerate(found):
            if not document.has_read(difference.section):
                continue
            if not difference.shows_in(document):
                seen[at] = Sighting(baseline)
            elif seen[at].first_seen is None:
                seen[at] = Sighting(seen[at].last_different, baseline)
    return seen
