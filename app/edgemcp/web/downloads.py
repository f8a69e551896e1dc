"""The route that streams a download. The ticket in its URL is all the login that it needs."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from functools import partial

from aiohttp import HttpVersion11, web

from edgemcp.access import Caller
from edgemcp.errors import Code, EdgeError
from edgemcp.guard.keys import Keys
from edgemcp.guard.safeguards import Safeguards
from edgemcp.net.download import SUFFIXES, TICKET, Body
from edgemcp.web.origin import client_address
from edgemcp.web.routing import failure

STALL_SECONDS = 60
_STATUSES = {Code.PERMISSION_DENIED: 403, Code.NOT_FOUND: 404, Code.BUSY: 503, Code.RATE_LIMITED: 429}


@dataclass(frozen=True)
class DownloadRoute:
    safeguards: Safeguards
    keys: Keys
    way: str
    proxied: bool

    async def handle(self, request: web.Request) -> web.StreamResponse:
        downloads, limits = self.safeguards.downloads, self.safeguards.limits
        address = client_address(request, proxied=self.proxied)
        try:
            ticket = downloads.redeem(request.query.get(TICKET, ""))
        except EdgeError as error:
            self.safeguards.audit.count_refusal(Caller(self.way, address), "BAD_TICKET", error.message)
            limits.bad_keys.charge(address or "")
            raise
        check = partial(downloads.require_right, ticket, self.keys, address)
        try:
            await check()
            limits.requests.charge(ticket.caller.identity)
        except EdgeError as error:  # Only counted, since a dead link can be tried at any rate.
            self.safeguards.audit.count_refusal(Caller(ticket.caller.name, address), error.code, error.message)
            return _refusal(error)

        @asynccontextmanager
        async def opened() -> AsyncIterator[Body]:
            async with downloads.opened(ticket, address, check) as (body, _tally):
                yield body

        return await send_download(request, opened(), ticket.name)


async def send_download(
    request: web.Request, opening: AbstractAsyncContextManager[Body], name: str
) -> web.StreamResponse:
    """Streams the file in chunks. If it breaks, the connection is cut before the last chunk, which clients report."""
    if request.version < HttpVersion11:
        return failure(505, "Use HTTP/1.1. With HTTP/1.0 a broken download would look like a whole one.")
    response = web.StreamResponse(headers={"Accept-Ranges": "none", "Referrer-Policy": "no-referrer"})
    try:
        async with opening as body:
            response.content_type = body.content_type
            response.headers["Content-Disposition"] = f'attachment; filename="{name}{SUFFIXES[body.content_type]}"'
            await response.prepare(request)
            async for chunk in body.chunks:
                await _write(response, chunk)
    except EdgeError as error:
        if not response.prepared:
            return _refusal(error)
        if request.transport:
            request.transport.abort()
    return response


async def _write(response: web.StreamResponse, chunk: bytes) -> None:
    try:
        async with asyncio.timeout(STALL_SECONDS):
            await response.write(chunk)
    except (TimeoutError, ConnectionError):
        raise EdgeError(Code.BUSY, f"The client left, or read nothing for {STALL_SECONDS} s.") from None


def _refusal(error: EdgeError) -> web.Response:
    return failure(_STATUSES.get(error.code, 502), error.message)
