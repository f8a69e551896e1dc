import json
import reprlib
import traceback

import pytest

from edgemcp.access import Caller
from edgemcp.catalog.size import MAX_RESULT_BYTES, size_of

_SHORT = reprlib.Repr()
_SHORT.maxdict, _SHORT.maxtuple, _SHORT.maxlevel, _SHORT.maxstring = 20, 20, 9, 60


def _origin(error):
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if "edgemcp" in frame.filename]
    places = " < ".join(f"{frame.filename.rpartition('edgemcp/')[2]}:{frame.lineno}" for frame in frames[:-3:-1])
    return f"{type(error).__name__} at {places}"


class Trial:
    """Makes many calls and keeps the first case of each fault, so that one run shows them all."""

    def __init__(self, caplog):
        self._caplog, self._faults, self._successes = caplog, {}, 0

    async def call(self, dispatcher, tool, arguments, case=None):
        """Whether it succeeded."""
        self._caplog.clear()
        before = self._successes
        try:
            outcome = await dispatcher.call(Caller("test", is_limited=False), tool, arguments)
            text = json.dumps(outcome.data, allow_nan=False)
        except Exception as error:  # noqa: BLE001 - it is reported by `conclude`
            faults = [f"{tool} raised {_origin(error)}"]
        else:
            self._successes += not outcome.is_error
            # The simulator's own tracebacks are logged too.
            faults = [_origin(record.exc_info[1]) for record in self._caplog.records if record.exc_info]
            faults += [f"{tool} is INTERNAL"] if '"INTERNAL"' in text and not faults else []
            faults += [f"{tool} is too large"] if size_of(outcome.data) > MAX_RESULT_BYTES else []
        for fault in faults:
            self._faults.setdefault(fault, f"{tool} {_SHORT.repr(case or arguments)}")
        return self._successes > before

    def conclude(self):
        self._caplog.clear()
        if self._faults:
            pytest.fail("\n".join(f"{fault}: {case}" for fault, case in self._faults.items()), pytrace=False)
        assert self._successes, "no call got through, so this proves nothing"


@pytest.fixture
def trial(caplog):
    return Trial(caplog)
