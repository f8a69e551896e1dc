"""`edgemcp serve`: MCP over HTTP."""

import logging
from argparse import Namespace
from collections.abc import Awaitable, Callable

from edgemcp.access import Caller
from edgemcp.cli.assembly import CameraCore, open_core
from edgemcp.cli.config import Config, config_from
from edgemcp.cli.listeners import serving
from edgemcp.cli.process import TERMINAL_LAYOUT, forever, log_to, run_until_signal


async def serve(
    config: Config,
    options: Namespace,
    about_camera: str,
    make_history: Callable[[CameraCore], Awaitable[str]] | None = None,
) -> None:
    """`make_history` runs before the journal listens, and returns what the banner says of it."""
    async with open_core(config) as core:
        log_to(logging.StreamHandler(), core.secrets, TERMINAL_LAYOUT)
        history = f"  History       {await make_history(core)}\n" if make_history else ""
        async with serving(core, options.port, options.direct_host) as url, core.journaling():
            camera, level = core.camera, core.safeguards.policy.level()
            count = len(core.dispatcher.allowed(Caller("admin")))
            missing = "none yet: give --camera and EDGEMCP_PASSWORD, or enter a login on the settings page"
            print(
                f"EdgeMCP serves {count} tools at the level '{level}'. Ctrl+C stops it.\n\n"
                f"  MCP endpoint  {url}/mcp\n"
                f"  Settings      {url}/\n"
                f"  Camera        {f'{camera.url}{about_camera}' if camera.is_configured else missing}\n"
                f"{history}\n"
                f"Connect Claude Code:\n\n  claude mcp add --transport http edgemcp {url}/mcp\n",
                flush=True,
            )
            await forever()


def run(options: Namespace) -> int:
    return run_until_signal(serve(config_from(options), options, ""))
