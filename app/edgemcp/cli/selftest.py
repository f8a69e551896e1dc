"""`edgemcp selftest`: which read-only tools work on this camera."""

import asyncio
import json
import logging
from argparse import Namespace
from collections import Counter
from collections.abc import AsyncIterator
from dataclasses import asdict

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from edgemcp.access import Caller
from edgemcp.cli.assembly import CameraCore, open_core
from edgemcp.cli.config import Config, config_from
from edgemcp.cli.process import log_to
from edgemcp.diagnostics.selftest import Status, Verdict, selftest, tools_to_try


async def verdicts_with_progress(core: CameraCore) -> AsyncIterator[Verdict]:
    """On a terminal a bar stays below whatever is printed meanwhile."""
    console = Console(soft_wrap=True)
    handler = logging.StreamHandler()
    handler.setLevel(logging.ERROR)
    log_to(handler, lambda: core.camera.secrets)
    columns = ("Trying tools", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.file.isatty()) as progress:
        task = progress.add_task("", total=len(tools_to_try(core.dispatcher.catalog)))
        async for verdict in selftest(core.dispatcher, core.camera, Caller("command line")):
            progress.advance(task)
            yield verdict


def totals(verdicts: list[Verdict]) -> dict[Status, int]:
    counts = Counter(verdict.status for verdict in verdicts)
    return {status: counts[status] for status in Status}


def summary(verdicts: list[Verdict]) -> str:
    return f"{len(verdicts)} tools. " + ", ".join(f"{status}: {count}" for status, count in totals(verdicts).items())


def _row(verdict: Verdict) -> str:
    missing = (f"Without {part['part']}: {part['reason']}" for part in verdict.unavailable)
    reason = " ".join(filter(None, (verdict.code, verdict.reason, *missing)))
    # The camera's words must not steer the terminal.
    printable = "".join(letter if letter.isprintable() else " " for letter in reason)
    return f"{verdict.status:12}{verdict.tool:40}{printable}".rstrip()


async def _selftest(config: Config, as_json: bool) -> list[Verdict]:
    verdicts = []
    async with open_core(config) as core:
        async for verdict in verdicts_with_progress(core):
            verdicts.append(verdict)
            if not as_json:
                print(_row(verdict), flush=True)
    return verdicts


def run(options: Namespace) -> int:
    verdicts = asyncio.run(_selftest(config_from(options), options.json))
    if options.json:
        print(json.dumps({"tools": list(map(asdict, verdicts)), "totals": totals(verdicts)}, indent=2))
    else:
        print(f"\n{summary(verdicts)}")
    return 1 if totals(verdicts)[Status.FAILED] else 0
