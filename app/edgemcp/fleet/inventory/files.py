"""Reading the files that describe a fleet, and saying where they are wrong."""

import math
from pathlib import Path

from charset_normalizer import from_bytes

from edgemcp.errors import Code, EdgeError

MOST_BYTES = 4 * 2**20


def wrong(path: Path, line: int | None, cause: str) -> EdgeError:
    place = f"{path}, line {line}" if line else str(path)
    return EdgeError(Code.INVALID_ARGUMENT, f"{place}: {cause}", "Correct it and try again.", file=str(path), line=line)


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            raw = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise wrong(path, None, f"{error.strerror}.") from None
    if len(raw) > MOST_BYTES:
        raise wrong(path, None, f"It is larger than {MOST_BYTES >> 20} MB.")
    encodings = ["utf_8", "utf_16", "cp1252"]
    readings = from_bytes(raw, cp_isolation=encodings, threshold=math.inf, preemptive_behaviour=False)
    # The shortest reading is UTF-8 whenever the bytes are valid as that. The library's ranking garbles short names.
    text = min(map(str, readings), key=len, default=None)
    if text is None or "\0" in text:
        raise wrong(path, None, "It is not text in UTF-8, UTF-16 or Windows-1252. Save a spreadsheet as CSV UTF-8.")
    return text
