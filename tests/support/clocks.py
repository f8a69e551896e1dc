"""The host's clocks, under a test's control."""

import time


class HostClock:
    """Stands in for the module `time`."""

    def __init__(self):
        self._stepped = self._ran = 0

    def __getattr__(self, name):
        return getattr(time, name)

    def step(self, seconds):
        """The date jumps, and no time passes."""
        self._stepped += seconds

    def set(self, date):
        self.step(date - self.time())

    def run(self, seconds):
        """Time really passes."""
        self._ran += seconds

    def time(self):
        return time.time() + self._ran + self._stepped

    def monotonic(self):
        return time.monotonic() + self._ran

    def clock_gettime(self, _which):
        return self.monotonic()
