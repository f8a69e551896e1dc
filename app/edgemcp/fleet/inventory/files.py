"""Reading the files that describe a fleet, and saying where they are wrong."""

import re
from pathlib import Path

from edgemcp.common.text import decode
from edgemcp.errors import Code, EdgeError

MOST_BYTES = 4 * 2**20
_NOT_TEXT = re.compile(r"[\x00\x81\x8d\x8f\x90\x9d]")
"""NUL, and the five bytes that mean nothing in Windows-1252."""


def wrong(path: Path, line: int | None, cause: str) -> EdgeError:
    place = f"{path}, line {line}" if line else str(path)
    return EdgeError(Code.INVALID_ARGUMENT, f"{place}: {cause}", "Correct it and try again.", file=str(path), line=line)


def read_bytes(path: Path, most_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            raw = file.read(most_bytes + 1)
    except OSError as error:
        raise wrong(path, None, f"{error.strerror}.") from None
    if len(raw) > most_bytes:
        raise wrong(path, None, f"It is larger than {most_bytes >> 20} MB.")
    return raw


def read_text(path: Path) -> str:
    text = decode(read_bytes(path, MOST_BYTES), "windows-1252")
    if _NOT_TEXT.search(text):
        raise wrong(path, None, "It is not text in UTF-8, UTF-16 or Windows-1252. Save a spreadsheet as CSV UTF-8.")
    return text
