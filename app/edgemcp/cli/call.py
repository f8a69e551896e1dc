"""`edgemcp call`: one tool, from the shell."""

import asyncio
import json
import time
from argparse import Namespace
from pathlib import Path

from edgemcp.access import Caller
from edgemcp.catalog.tool import Outcome
from edgemcp.cli.assembly import open_core
from edgemcp.cli.config import Config, config_from
from edgemcp.errors import Code, EdgeError
from edgemcp.guard.dispatcher import UnknownToolError
from edgemcp.media.picture import Picture

_USAGE_ERRORS = (Code.INVALID_ARGUMENT, Code.CONFIRMATION_REQUIRED)


def _arguments(pairs: list[str]) -> dict[str, str]:
    """As strings, which the tool's declared types then convert."""
    arguments: dict[str, str] = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals or key in arguments:
            raise EdgeError(
                Code.INVALID_ARGUMENT, f"{key} is given twice." if equals else f"{pair!r} is not key=value."
            )
        arguments[key] = value
    return arguments


async def _call(config: Config, tool: str, arguments: dict[str, str]) -> Outcome:
    async with open_core(config) as core:
        try:
            return await core.dispatcher.call(Caller("command line"), tool, arguments)
        except UnknownToolError as error:
            raise EdgeError(Code.INVALID_ARGUMENT, error.message, error.hint) from error


def _save_all(pictures: list[Picture], chosen: Path | None) -> list[str]:
    """Saves the first picture under the name, and each further one with its number added."""
    first = chosen or Path(time.strftime("snapshot-%Y%m%d-%H%M%S.jpg"))
    paths = [first, *(first.parent / f"{first.stem}-{n}{first.suffix}" for n in range(2, len(pictures) + 1))]
    return [
        _save(picture.jpeg.content, path, may_replace=path == chosen)
        for picture, path in zip(pictures, paths, strict=False)
    ]


def _save(content: bytes, path: Path, *, may_replace: bool) -> str:
    try:
        with path.open("wb" if may_replace else "xb") as file:
            file.write(content)
    except OSError as error:
        raise EdgeError(Code.INVALID_ARGUMENT, f"The picture cannot be saved as {path}: {error.strerror}.") from error
    return str(path)


def run(options: Namespace) -> int:
    arguments = _arguments(options.arguments)
    outcome = asyncio.run(_call(config_from(options), options.tool, arguments))
    files = _save_all(outcome.images, options.output)
    saved = {"saved_to": files[0], "saved_files": files} if files else {}
    print(json.dumps(outcome.data | saved, indent=2, ensure_ascii=False))
    return 0 if not outcome.is_error else 2 if outcome.data["code"] in _USAGE_ERRORS else 1
