"""Replaces a file that holds secrets, so that a crash or a power cut leaves the old one or the new one."""

import glob
import os
import tempfile
import time
from contextlib import suppress
from pathlib import Path

DRAFT_SECONDS = 60


def replace_file(path: Path, text: str) -> None:
    """Only its owner has access to the new one."""
    prefix = f".{path.name}.draft-"
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=prefix)
    try:
        with os.fdopen(handle, "w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    with suppress(OSError):  # Windows cannot open a folder, and the file is in place.
        _sync(path.parent)
    with suppress(OSError):
        # A kill can leave a draft, with secrets in it. A recent one may be another process's.
        for stray in path.parent.glob(f"{glob.escape(prefix)}*"):
            if abs(time.time() - stray.stat().st_mtime) > DRAFT_SECONDS:
                stray.unlink()


def _sync(folder: Path) -> None:
    """Until then, a power cut can undo a rename in it."""
    handle = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)
