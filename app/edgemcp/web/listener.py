"""One application on one port."""

import asyncio
import errno
import logging
from dataclasses import dataclass
from typing import cast

from aiohttp import web
from aiohttp.http import HttpProcessingError

from edgemcp.errors import Code, EdgeError
from edgemcp.web.connections import Connection, Connections

LOOPBACK = "127.0.0.1"
ADMIN_PORT = 32581
AGENT_PORT = 32582
_BACKLOG = 64
"""So many are accepted in one go. Well under the limit, so that a new one is read before it is the oldest."""

log = logging.getLogger(__name__)
# The client is told with a 400. A traceback for each would let any stranger flood the log.
log.addFilter(
    lambda record: (
        not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError | web.RequestPayloadError))
    )
)


@dataclass(frozen=True)
class Listener:
    port: int
    _server: asyncio.Server
    _runner: web.AppRunner

    @classmethod
    async def open(cls, app: web.Application, host: str | None, port: int) -> "Listener":
        """A host of None means every interface, and port 0 any free port."""
        connections = Connections()
        app.middlewares.append(connections.follow)
        runner = web.AppRunner(
            app, access_log=None, logger=log, handler_cancellation=True, shutdown_timeout=0.5, keepalive_timeout=75
        )
        await runner.setup()
        http = cast("web.Server", runner.server)
        try:
            server = await asyncio.get_running_loop().create_server(
                lambda: Connection(connections, http()), host, port, backlog=_BACKLOG
            )
        except OSError as error:
            await runner.cleanup()
            reason = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be opened: {error.strerror}"
            raise EdgeError(Code.INVALID_ARGUMENT, f"Port {port} {reason}.", "Choose another port.") from error
        return cls(server.sockets[0].getsockname()[1], server, runner)

    async def close(self) -> None:
        """Also ends the connections that are open."""
        self._server.close()
        await self._runner.cleanup()
