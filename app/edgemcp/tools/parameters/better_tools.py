"""Points from a parameter that cannot be written to the tool that changes the same setting."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from edgemcp.errors import Code, EdgeError

_HINTS = {
    r"\bTime\.(POSIXTimeZone|DST|Server)": "set_time sets the clock and the time zone, with its daylight saving.",
    r"Storage\.S\d+\.Cleanup(MaxAge|PolicyActive)": "storage_set_retention sets how long video is kept.",
}
_REFUSALS = (Code.PERMISSION_DENIED, Code.INVALID_ARGUMENT, Code.NOT_FOUND)


@contextmanager
def naming_better_tools(names: Iterable[str]) -> Iterator[None]:
    """Adds those tools to the hint of a refusal in this block."""
    try:
        yield
    except EdgeError as error:
        listed = "\n".join(names)
        hints = [hint for pattern, hint in _HINTS.items() if re.search(pattern, listed, re.IGNORECASE)]
        if not hints or error.code not in _REFUSALS:
            raise
        raise EdgeError(
            error.code, error.message, " ".join([*hints, error.hint or ""]).strip(), **error.details
        ) from error
