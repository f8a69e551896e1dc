"""`edgemcp fleet`: one endpoint for the cameras of an inventory."""

import logging
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, suppress
from functools import partial
from pathlib import Path

from edgemcp.access import Caller
from edgemcp.catalog.views import parse_view
from edgemcp.cli.assembly import Core, open_core
from edgemcp.cli.config import Config
from edgemcp.cli.listeners import serving
from edgemcp.cli.process import TERMINAL_LAYOUT, forever, log_to, run_until_signal
from edgemcp.errors import Code, EdgeError
from edgemcp.fleet.dispatcher import Fleet
from edgemcp.fleet.inventory.entry import Entry
from edgemcp.fleet.inventory.reading import read_inventory
from edgemcp.protocol.server import build_server
from edgemcp.protocol.stdio import serve_stdio
from edgemcp.vapix.connection import DEFAULT_TIMEOUT

_OPEN_FILES = 10_240
"""A sweep holds several connections to each of many cameras. macOS allows no more."""


def allow_many_connections() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(_OPEN_FILES, hard)), hard))


def open_fleet(config: Config, entries: Sequence[Entry]) -> AbstractAsyncContextManager[Core]:
    allow_many_connections()
    return open_core(config, partial(Fleet, entries=entries, timeout=config.timeout))


async def serve_fleet(config: Config, entries: Sequence[Entry], options: Namespace, about: str) -> None:
    async with open_fleet(config, entries) as core, serving(core, options.port, options.direct_host) as url:
        log_to(logging.StreamHandler(), core.secrets, TERMINAL_LAYOUT)
        count, keyed = len(core.dispatcher.allowed(Caller("admin"))), sum(bool(entry.key) for entry in entries)
        print(
            f"EdgeMCP serves {count} tools at the level '{core.dispatcher.policy.level()}'. Ctrl+C stops it.\n\n"
            f"  MCP endpoint  {url}/mcp\n"
            f"  Settings      {url}/\n"
            f"  Cameras       {len(entries)}: {keyed} by key, {len(entries) - keyed} by login ({about})\n\n"
            f"Connect Claude Code:\n\n  claude mcp add --transport http edgemcp {url}/mcp\n",
            flush=True,
        )
        await forever()


async def _serve_stdio(config: Config, entries: Sequence[Entry], view: str) -> None:
    async with open_fleet(config, entries) as core:
        log_to(logging.StreamHandler(), core.secrets, TERMINAL_LAYOUT)
        parse_view(view, core.dispatcher.catalog)
        await serve_stdio(build_server(core.dispatcher, view))


def run(options: Namespace) -> int:
    if options.tools and not options.stdio:
        raise EdgeError(Code.INVALID_ARGUMENT, "--tools is for --stdio. Over HTTP a client adds ?tools= to the URL.")
    entries = read_inventory(options.inventory, options.secrets)
    data = (options.data or Path("~/.edgemcp/fleet")).expanduser()
    config = Config(data, options.level, timeout=options.timeout or DEFAULT_TIMEOUT)
    if options.stdio:
        return run_until_signal(_serve_stdio(config, entries, options.tools))
    return run_until_signal(serve_fleet(config, entries, options, str(options.inventory)))
