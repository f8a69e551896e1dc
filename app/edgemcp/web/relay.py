"""A loopback listener through which the user of the stdio bridge downloads, with the bridge's trust in the camera."""

import asyncio

from aiohttp import web
from yarl import URL

from edgemcp.net.download import ROUTE, TICKET, download_url
from edgemcp.net.mcp_client import McpClient
from edgemcp.web.downloads import send_download
from edgemcp.web.listener import LOOPBACK, Listener
from edgemcp.web.origin import refuse_foreign_host
from edgemcp.web.routing import application, failure


class DownloadRelay:
    """It opens with the first URL, and passes on only tickets that the bridge has seen. The far end checks them."""

    def __init__(self) -> None:
        self._listener: Listener | None = None
        self._opening = asyncio.Lock()
        self._clients: dict[str, McpClient] = {}

    async def local_url(self, client: McpClient, ticket: str) -> str:
        async with self._opening:
            if self._listener is None:
                app = application({ROUTE: {"GET": self._relay}}, refuse_foreign_host)
                self._listener = await Listener.open(app, LOOPBACK, 0)
        self._clients[ticket] = client
        return str(download_url(URL.build(scheme="http", host=LOOPBACK, port=self._listener.port), ticket))

    async def close(self) -> None:
        if self._listener:
            await self._listener.close()

    async def _relay(self, request: web.Request) -> web.StreamResponse:
        ticket = request.query.get(TICKET, "")
        if ticket not in self._clients:
            return failure(404, "This link is unknown.")
        return await send_download(request, self._clients[ticket].download(ticket), "clip")
