"""`edgemcp demo`: the server in front of the simulator."""

import asyncio
import tempfile
from argparse import Namespace
from collections.abc import Awaitable
from pathlib import Path

from edgemcp.cli.assembly import CameraCore
from edgemcp.cli.config import Config
from edgemcp.cli.demo_fleet import demo_fleet
from edgemcp.cli.process import run_until_signal
from edgemcp.cli.serve import serve
from edgemcp.cli.simulate import describe, simulator_from
from edgemcp.demo.history import keep_yard_busy, make_history
from edgemcp.vapix.login import Credentials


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

        def history(core: CameraCore) -> Awaitable[str]:
            return make_history(simulator.device, core.journal, core.camera)

        try:
            await serve(config, options, about, None if simulator.device.profile.is_factory_fresh else history)
        finally:
            alarms.cancel()


def run(options: Namespace) -> int:
    with tempfile.TemporaryDirectory(prefix="edgemcp-demo-") as scratch:
        demo = _demo if options.cameras is None else demo_fleet
        return run_until_signal(demo(options, (options.data or Path(scratch)).expanduser()))
