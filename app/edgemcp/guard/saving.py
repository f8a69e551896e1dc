"""Saves a download as a new file."""

import asyncio
import itertools
from collections.abc import Callable
from pathlib import Path

from edgemcp.common.json import Json
from edgemcp.errors import Code, EdgeError
from edgemcp.guard.downloads import Downloads, Ticket
from edgemcp.net.download import SUFFIXES, Body


async def save(
    downloads: Downloads, ticket: Ticket, folder: Path, on_progress: Callable[[int], None] = lambda _size: None
) -> Json:
    """Returns the file's path, size and hash. No file is replaced, and a broken download leaves none behind."""
    async with downloads.opened(ticket) as (body, tally):
        try:
            path = await _write(body, folder, ticket.name, on_progress)
        except OSError as error:
            message = f"The clip cannot be saved in {folder}: {error.strerror}."
            raise EdgeError(Code.NOT_CONFIGURED, message, "Check that the folder is writable and has room.") from error
    return {"saved_to": str(path)} | tally.as_json()


def new_file(folder: Path, name: str, suffix: str) -> Path:
    """Creates an empty file. If the name is taken, a number is added to it."""
    folder.mkdir(parents=True, exist_ok=True)
    numbers = itertools.count(2)
    path = folder.absolute() / f"{name}{suffix}"
    while True:
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            path = path.with_name(f"{name}-{next(numbers)}{suffix}")
        else:
            return path


async def _write(body: Body, folder: Path, name: str, on_progress: Callable[[int], None]) -> Path:
    """The file gets its real name only when it is whole."""
    suffix = SUFFIXES[body.content_type]
    partial = new_file(folder, name, f"{suffix}.part")
    try:
        with partial.open("wb") as file:
            async for chunk in body.chunks:
                await asyncio.to_thread(file.write, chunk)
                on_progress(file.tell())
        return partial.replace(new_file(folder, name, suffix))
    finally:
        partial.unlink(missing_ok=True)
