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


def _save(content: bytes, chosen: Path | None) -> str:
    path = chosen or Path(time.strftime("snapshot-%Y%m%d-%H%M%S.jpg"))
    try:
        with path.open("wb" if chosen else "xb") as file:
            file.write(content)
    except OSError as error:
        raise EdgeError(Code.INVALID_ARGUMENT, f"The picture cannot be saved as {path}: {error.strerror}.") from error
    return str(path)


def run(options: Namespace) -> int:
    arguments = _arguments(options.arguments)
    outcome = asyncio.run(_call(config_from(options), options.tool, arguments))
    saved = {"saved_to": _save(outcome.images[0].content, options.output)} if outcome.images else {}
    print(json.dumps(outcome.data | saved, indent=2, ensure_ascii=False))
    return 0 if not outcome.is_error else 2 if outcome.data["code"] in _USAGE_ERRORS else 1
