"""A reply that is read piece by piece, because it may be too large to hold."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping

import aiohttp

from edgemcp.errors import EdgeError
from edgemcp.vapix.exchange import MAX_REPLY_BYTES, Reply, Request

CHUNK_BYTES = 2**16


class Stream:
    """A reply whose status and headers have arrived. Its body can be read once. `Camera.stream` opens and closes it."""

    def __init__(
        self, request: Request, response: aiohttp.ClientResponse, explain: Callable[[Exception], Awaitable[EdgeError]]
    ) -> None:
        self.request = request
        self.status = response.status
        self.headers: Mapping[str, str] = response.headers
        self.content_type = response.content_type
        self._response = response
        self._explain = explain
        self._watcher: Callable[[Reply], None] | None = None
        self._watched = bytearray()

    def watch(self, watcher: Callable[[Reply], None] | None) -> None:
        """Shows it the reply, if that is read to its end and is within MAX_REPLY_BYTES."""
        self._watcher = watcher

    async def chunks(self) -> AsyncIterator[bytes]:
        """Yields the rest of the body, at most CHUNK_BYTES at a time. Raises if it is cut off or stalls."""
        while chunk := await self._next_chunk():
            yield chunk

    async def read_up_to(self, limit: int) -> bytes:
        """Returns the rest of the body. It stops once it has more than `limit` bytes, so a longer result is partial."""
        body = bytearray()
        while len(body) <= limit and (chunk := await self._next_chunk()):
            body += chunk
        return bytes(body)

    async def require_success_status(self) -> None:
        """Raises the same errors as a whole reply does, with the camera's own words."""
        if not 200 <= self.status < 300:
            self.as_reply(await self.read_up_to(CHUNK_BYTES)).require_success_status()

    def as_reply(self, body: bytes) -> Reply:
        """Returns a reply with this status and the bytes that were read, for the checks and errors of a dialect."""
        return Reply(self.request, self.status, self.content_type, body, self.headers.get("Date", ""))

    def close(self) -> None:
        """Drops the connection, unless the whole body has arrived."""
        self._response.release()

    async def _next_chunk(self) -> bytes:
        try:
            chunk = await self._response.content.read(CHUNK_BYTES)
        except (aiohttp.ClientError, TimeoutError) as error:
            raise await self._explain(error) from error
        if self._watcher:
            self._watched += chunk
            if not chunk:
                self._watcher(self.as_reply(bytes(self._watched)))
            if not chunk or len(self._watched) > MAX_REPLY_BYTES:
                self._watcher, self._watched = None, bytearray()
        return chunk
