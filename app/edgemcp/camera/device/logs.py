"""The camera's text logs, filtered as they arrive."""

from collections import deque
from collections.abc import Callable
from contextlib import aclosing
from dataclasses import dataclass, field

from edgemcp.common.redaction import redact_text
from edgemcp.vapix.client import Camera
from edgemcp.vapix.dialects.text_api import TextApi, lines_of
from edgemcp.vapix.exchange import Arguments

_SYSTEM_LOG = TextApi("/axis-cgi/systemlog.cgi")
_APP_LOG = TextApi("/axis-cgi/admin/systemlog.cgi")
ACCESS_LOG = TextApi("/axis-cgi/accesslog.cgi")
AUDIT_LOG = TextApi("/axis-cgi/auditlog.cgi")
_TITLE_OR_ENTRY = r"-----|\d{4}-\d\d-\d\dT"
MAX_LOG_BYTES = 128 * 2**20
MAX_KEPT_CHARACTERS = 8 * 2**20

LineFilter = Callable[[str], bool]


@dataclass
class Matches:
    """The newest matching lines of a log, oldest first, and counts over the whole log."""

    lines: deque[str] = field(default_factory=deque)
    count: int = 0
    lines_in_log: int = 0
    _characters: int = 0

    def add(self, line: str) -> None:
        self.lines.append(line)
        self.count += 1
        self._characters += len(line)
        while self._characters > MAX_KEPT_CHARACTERS:
            self._characters -= len(self.lines.popleft())


async def read_log(camera: Camera, log: TextApi, query: Arguments, is_wanted: LineFilter) -> Matches:
    """Secrets are masked before the filter, or a caller could guess one letter by letter through it."""
    matches = Matches()
    async with aclosing(log.read_blocks(camera, query, expect=_TITLE_OR_ENTRY, limit=MAX_LOG_BYTES)) as blocks:
        async for block in blocks:
            lines = [line for line in lines_of(redact_text(block, camera.secrets)) if not line.startswith("-----")]
            matches.lines_in_log += len(lines)
            for line in filter(is_wanted, lines):
                matches.add(line)
    return matches


async def read_system_log(camera: Camera, app: str | None = None, is_wanted: LineFilter = lambda _: True) -> Matches:
    return await read_log(camera, _APP_LOG if app else _SYSTEM_LOG, {"appname": app}, is_wanted)


def containing(text: str) -> LineFilter:
    """Returns a filter for the lines that hold the text, in any letter case."""
    folded = text.casefold()
    return lambda line: folded in line.casefold()


def matching(lines: list[str], text: str) -> list[str]:
    return list(filter(containing(text), lines))
