"""Decides what is stored in a flood, so that a noisy stream cannot crowd out a quiet one."""

import sqlite3
import time
from collections import defaultdict

MOST_STREAMS_OF_A_KIND = 300
_BURST_SECONDS = 3
_QUIET_PER_SECOND, _QUIET_BURST = 5, 50


class _Allowance:
    """A token bucket."""

    def __init__(self, per_second: float, burst: float) -> None:
        self._per_second = per_second
        self._burst = self._left = burst
        self._refilled_at = time.monotonic()

    def take(self) -> bool:
        now = time.monotonic()
        self._left = min(self._left + (now - self._refilled_at) * self._per_second, self._burst)
        self._refilled_at = now
        if self._left < 1:
            return False
        self._left -= 1
        return True


class StreamLimit:
    """Bounds the streams in the journal. Each kind has its own bound, so unknown topics cannot shut out an alarm."""

    def __init__(self) -> None:
        self._streams: dict[str, set[int]] = defaultdict(set)
        self.full_kinds: set[str] = set()
        """The kinds of which a new stream was refused, and which still have no room."""

    def load(self, db: sqlite3.Connection) -> None:
        """Counts the stored streams. Pruning makes room."""
        streams = defaultdict(set)
        for stream, kind in db.execute("SELECT id, kind FROM streams"):
            streams[kind].add(stream)
        self._streams = streams
        self.full_kinds = {kind for kind in self.full_kinds if len(streams[kind]) >= MOST_STREAMS_OF_A_KIND}

    def admits(self, kind: str, stream: int) -> bool:
        if stream not in self._streams[kind] and len(self._streams[kind]) >= MOST_STREAMS_OF_A_KIND:
            self.full_kinds.add(kind)
            return False
        self._streams[kind].add(stream)
        return True


class RateLimit:
    """All streams share one allowance. When it is spent, a second one of the same size serves only quiet streams."""

    def __init__(self, per_second: float) -> None:
        self._shared = _Allowance(per_second, per_second * _BURST_SECONDS)
        self._reserve = _Allowance(per_second, per_second * _BURST_SECONDS)
        self._own: dict[int | None, _Allowance] = {}

    def admits(self, stream: int | None) -> bool:
        if stream not in self._own:
            self._own[stream] = _Allowance(_QUIET_PER_SECOND, _QUIET_BURST)
        is_quiet = self._own[stream].take()
        return self._shared.take() or (is_quiet and self._reserve.take())
