"""The ways in which the simulated camera can be made to fail."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from aiohttp import web

from edgemcp.simulator.wire import Request, StreamedReply, html_reply, text_reply

Answer = Callable[[], Awaitable[web.StreamResponse]]

_BODIES = {
    "json-error": ('{"apiVersion":"1.0","error":{"code":8000,"message":"Internal error"}}', "application/json"),
    "rest-error": ('{"status":"error","error":{"code":0,"message":"Internal error"}}', "application/json"),
    "param-error": ("# Error: Internal error\n", "text/plain"),
    "text-error": ("Error: Internal error\n", "text/plain"),
    "xml-error": ('<reply result="error"><error type="1" message="Internal error"/></reply>', "text/xml"),
    "empty-json": ("{}", "application/json"),
    "empty": ("", "text/plain"),
}
_CHUNKS_BEFORE_CUT = 4
_STATUSES = ("401", "403", "404", "500", "503")
BROKEN_REPLIES = (*_STATUSES, *_BODIES, "html", "cut-off", "drop", "hang", "endless")
KINDS = (*BROKEN_REPLIES, "slow", "ignore-writes")


@dataclass
class Fault:
    kind: str
    path: str = ""
    """Only requests whose path holds this text are hit. Each message on a WebSocket counts as a request."""
    after: int = 0
    """So many of them are answered properly first."""
    times: int | None = None
    """The fault ends after so many hits."""
    delay: float = 2.0
    """For `slow`, in seconds."""

    def hits(self, request: Request) -> bool:
        if self.path not in request.path or self.times == 0:
            return False
        self.after -= 1
        if self.after >= 0:
            return False
        if self.times is not None:
            self.times -= 1
        return True

    async def reply(self, request: Request, answer: Answer) -> web.StreamResponse:
        if self.kind in _STATUSES:
            return html_reply(int(self.kind), f"Error {self.kind}")
        if self.kind in _BODIES:
            body, content_type = _BODIES[self.kind]
            return text_reply(body, content_type=content_type)
        if self.kind == "html":
            return html_reply(200, "Log in")
        if self.kind == "slow":
            await asyncio.sleep(self.delay)
            return await answer()
        return await self._break_connection(request, answer)

    async def spoil_message(self, message: Request, socket: web.WebSocketResponse) -> None:
        """In place of the reply to a WebSocket message. What has no likeness there drops the connection."""
        if self.kind in _BODIES:
            await socket.send_str(_BODIES[self.kind][0])
        elif self.kind == "endless":
            await socket.send_str("x" * 2**24)
        elif self.kind == "hang":
            await asyncio.Event().wait()
        else:
            drop(message)

    async def _break_connection(self, request: Request, answer: Answer) -> web.StreamResponse:
        stream = web.StreamResponse()
        if self.kind == "hang":
            await asyncio.Event().wait()
        elif self.kind == "endless":
            await stream.prepare(request.raw)
            with suppress(ConnectionError):
                while True:
                    await stream.write(b"x" * 65536)
                    await asyncio.sleep(0)
        elif self.kind == "cut-off" and "Upgrade" not in request.raw.headers:
            whole = await answer()
            if isinstance(whole, web.Response) and isinstance(whole.body, bytes) and whole.body:
                stream.content_type, stream.content_length = whole.content_type, len(whole.body)
                await stream.prepare(request.raw)
                await stream.write(whole.body[: len(whole.body) // 2])
            elif isinstance(whole, StreamedReply):
                opening = b"".join([await anext(whole.chunks, b"") for _ in range(_CHUNKS_BEFORE_CUT)])
                stream.content_type = whole.content_type
                await stream.prepare(request.raw)
                await stream.write(opening[: len(opening) // 2])
        return drop(request)


@contextmanager
def stalled(requests: Iterable[Request]) -> Iterator[None]:
    """The WebSockets among these stay open and pass nothing. What was sent meanwhile arrives afterwards, in order."""
    lines = {request.raw.transport for request in requests if request.method == "MESSAGE"}
    held: dict[asyncio.Transport, list[bytes]] = {line: [] for line in lines if line and not line.is_closing()}
    for line, chunks in held.items():
        line.pause_reading()
        vars(line)["write"] = chunks.append
    try:
        yield
    finally:
        for line, chunks in held.items():
            del vars(line)["write"]
            if not line.is_closing():
                line.write(b"".join(chunks))
                line.resume_reading()


def drop(request: Request) -> web.StreamResponse:
    """Close the connection without a further byte."""
    if request.raw.transport:
        request.raw.transport.close()
    return web.Response()
