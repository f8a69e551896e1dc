"""`edgemcp demo`: the server in front of the simulator."""

import tempfile
from argparse import Namespace
from pathlib import Path

from edgemcp.cli.config import Config
from edgemcp.cli.process import run_until_signal
from edgemcp.cli.serve import serve
from edgemcp.cli.simulate import describe, simulator_from
from edgemcp.vapix.login import Credentials


async def _demo(options: Namespace, data: Path) -> None:
    simulator = simulator_from(options)
    async with simulator.serving() as url:
        credentials = Credentials(simulator.login.user, simulator.login.password)
        about = f" ({describe(options)}; login {credentials.user}, password {credentials.password})"
        await serve(Config(data, options.level, url, credentials), options, about)


def run(options: Namespace) -> int:
    with tempfile.TemporaryDirectory(prefix="edgemcp-demo-") as scratch:
        return run_until_signal(_demo(options, (options.data or Path(scratch)).expanduser()))
