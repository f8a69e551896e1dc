"""One application on one port."""

import errno
from dataclasses import dataclass

from aiohttp import web

from edgemcp.errors import Code, EdgeError

LOOPBACK = "127.0.0.1"
ADMIN_PORT = 32581
AGENT_PORT = 32582


@dataclass(frozen=True)
class Listener:
    port: int
    _runner: web.AppRunner

    @classmethod
    async def open(cls, app: web.Application, host: str | None, port: int) -> "Listener":
        """A host of None means every interface, and port 0 any free port."""
        runner = web.AppRunner(
            app, access_log=None, handler_cancellation=True, shutdown_timeout=0.5, keepalive_timeout=75
        )
        await runner.setup()
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            await runner.cleanup()
            reason = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be opened: {error.strerror}"
            raise EdgeError(Code.INVALID_ARGUMENT, f"Port {port} {reason}.", "Choose another port.") from error
        return cls(runner.addresses[0][1], runner)

    async def close(self) -> None:
        """Also ends the connections that are open."""
        await self._runner.cleanup()
