"""`edgemcp serve`: MCP over HTTP."""

import logging
from argparse import Namespace
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from yarl import URL

from edgemcp.cli.assembly import Core, open_core
from edgemcp.cli.config import Config, config_from
from edgemcp.cli.process import TERMINAL_LAYOUT, forever, log_to, run_until_signal
from edgemcp.errors import EdgeError
from edgemcp.livelog import LiveLog
from edgemcp.protocol.http import http_endpoint
from edgemcp.protocol.server import build_server
from edgemcp.web.admin import Admin
from edgemcp.web.control import Control
from edgemcp.web.keyed import keyed_application
from edgemcp.web.listener import LOOPBACK, Listener


@asynccontextmanager
async def serving(core: Core, port: int, direct_host: str | None) -> AsyncIterator[URL]:
    """Opens the listeners and yields the admin listener's address."""
    live_log = LiveLog()
    log_to(live_log, core.secrets)
    async with AsyncExitStack() as stack:
        stack.callback(logging.getLogger().removeHandler, live_log)
        endpoint = await stack.enter_async_context(http_endpoint(build_server(core.dispatcher)))
        control = Control(
            core.store,
            core.config.pinned(),
            lambda: keyed_application(endpoint, core.store, "/mcp", proxied=False),
            direct_host,
        )
        try:
            admin = await Listener.open(
                Admin(endpoint, core.dispatcher, control, live_log).application(), LOOPBACK, port
            )
        except EdgeError as error:
            await stack.aclose()  # The SDK's task group would wrap the error in a group.
            raise EdgeError(
                error.code, error.message, "Is EdgeMCP running already? Choose another with --port."
            ) from None
        stack.push_async_callback(admin.close)
        stack.push_async_callback(control.close)
        control.own_ports.add(admin.port)
        await control.start()
        yield URL.build(scheme="http", host=LOOPBACK, port=admin.port)


async def serve(config: Config, options: Namespace, about_camera: str) -> None:
    async with open_core(config) as core:
        log_to(logging.StreamHandler(), core.secrets, TERMINAL_LAYOUT)
        async with serving(core, options.port, options.direct_host) as url:
            camera, level = core.dispatcher.camera, core.dispatcher.access.level()
            missing = "none yet: give --camera and EDGEMCP_PASSWORD, or post a login to settings.cgi"
            print(
                f"EdgeMCP serves {len(core.dispatcher.allowed())} tools at the level '{level}'. Ctrl+C stops it.\n\n"
                f"  MCP endpoint  {url}/mcp\n"
                f"  Status        {url}/status.cgi\n"
                f"  Camera        {f'{camera.url}{about_camera}' if camera.is_configured else missing}\n\n"
                f"Connect Claude Code:\n\n  claude mcp add --transport http edgemcp {url}/mcp\n",
                flush=True,
            )
            await forever()


def run(options: Namespace) -> int:
    return run_until_signal(serve(config_from(options), options, ""))
