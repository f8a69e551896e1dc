"""Posts MCP messages to an EdgeMCP over HTTP. The stdio bridge and the fleet both use it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import aiohttp
from yarl import URL

from edgemcp.errors import Code, EdgeError
from edgemcp.net.body import read_capped
from edgemcp.net.tls import Trust, distrust


@dataclass(frozen=True)
class McpReply:
    status: int
    content_type: str
    body: bytes


class UnansweredError(Exception):
    """The message may have arrived, but no whole reply came back. `what` continues "The server ..."."""

    def __init__(self, code: Code, what: str) -> None:
        super().__init__(what)
        self.code = code
        self.what = what


class McpClient:
    """It follows no redirect, keeps no cookie and never sends a message twice."""

    def __init__(
        self, url: URL, key: str | None, trust: Trust, *, timeout: aiohttp.ClientTimeout, max_reply_bytes: int
    ) -> None:
        self._url = url
        self._max_reply_bytes = max_reply_bytes
        headers = {"Content-Type": "application/json", "Accept": "application/json"}
        self._session = aiohttp.ClientSession(
            # Idle connections are dropped before a server would, since a message on a dead one is lost.
            connector=aiohttp.TCPConnector(ssl=trust.check() if url.scheme == "https" else True, keepalive_timeout=4),
            cookie_jar=aiohttp.DummyCookieJar(),
            # A camera's proxy may keep Authorization for itself.
            headers=headers | ({"X-EdgeMCP-Key": key} if key else {}),
            timeout=timeout,
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_error: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._session.close()

    async def post(self, message: str, headers: Mapping[str, str] | None = None, path: str | None = None) -> McpReply:
        """Returns the reply, with any status. Cancelling it closes the connection, which cancels the call there.

        It raises `EdgeError` if the message was certainly not sent, and `UnansweredError` if it may have been.
        """
        url = self._url.with_path(path) if path else self._url
        try:
            async with self._session.post(url, data=message, headers=headers, allow_redirects=False) as response:
                body = await read_capped(response, self._max_reply_bytes)
        except (aiohttp.ClientError, TimeoutError) as error:
            raise await _explain(url, error) from error
        if body is None:
            raise UnansweredError(Code.BAD_REPLY, f"sent over {self._max_reply_bytes >> 20} MB")
        return McpReply(response.status, response.content_type, body)


async def _explain(url: URL, error: Exception) -> EdgeError | UnansweredError:
    if isinstance(error, aiohttp.ClientError) and (refusal := await distrust(url, error)):
        return refusal
    if isinstance(error, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError):
        reason = error.os_error if isinstance(error, aiohttp.ClientConnectorError) else "no answer"
        return EdgeError(Code.CAMERA_UNREACHABLE, f"Cannot connect to {url.origin()}: {reason}.")
    return UnansweredError(Code.CAMERA_UNREACHABLE, f"did not answer ({type(error).__name__})")
