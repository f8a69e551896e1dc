"""`edgemcp demo`: the server in front of the simulator."""

import asyncio
import tempfile
from argparse import Namespace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from edgemcp.cli.assembly import Core
from edgemcp.cli.config import Config
from edgemcp.cli.demo_history import Past, keep_yard_busy
from edgemcp.cli.process import run_until_signal
from edgemcp.cli.serve import serve
from edgemcp.cli.simulate import describe, simulator_from
from edgemcp.errors import EdgeError
from edgemcp.simulator.device import Device
from edgemcp.vapix.login import Credentials


async def _make_history(device: Device, core: Core) -> str:
    past, journal = Past(device, datetime.now(UTC)), core.dispatcher.journal
    past.furnish_camera()
    if not journal.files.lock():
        return "made up; the journal is kept by another EdgeMCP, which holds this data folder"
    try:
        is_new = await past.write(journal, core.dispatcher.camera)
    except EdgeError as error:
        return f"made up, but not in the journal: {error.message}"
    return "made up, from the start of yesterday" if is_new else "made up, and kept from an earlier run"


async def _demo(options: Namespace, data: Path) -> None:
    simulator = simulator_from(options)
    async with simulator.serving() as url:
        credentials = Credentials(simulator.login.user, simulator.login.password)
        about = f" ({describe(options)}; login {credentials.user}, password {credentials.password})"
        config = Config(data, options.level, url, credentials)
        if options.replay:
            await serve(config, options, about)
            return
        alarms = asyncio.create_task(keep_yard_busy(simulator.device))
        try:
            await serve(config, options, about, partial(_make_history, simulator.device))
        finally:
            alarms.cancel()


def run(options: Namespace) -> int:
    with tempfile.TemporaryDirectory(prefix="edgemcp-demo-") as scratch:
        return run_until_signal(_demo(options, (options.data or Path(scratch)).expanduser()))
