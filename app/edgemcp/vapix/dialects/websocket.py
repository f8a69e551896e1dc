"""The WebSockets, which carry one JSON object a message."""

import asyncio
import itertools
import json
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from dataclasses import replace
from typing import Any

from aiohttp import ClientError, WebSocketError, WSMsgType

from edgemcp.common.deadline import Deadline
from edgemcp.common.json import Json
from edgemcp.errors import Code
from edgemcp.vapix.client import Camera
from edgemcp.vapix.connection import Connection, RawSocket
from edgemcp.vapix.exchange import MAX_REPLY_BYTES, Reply, Request, meaning_of

_PING = b"edgemcp"
_MAX_UNASKED = 1000
"""So many messages may come before the answer to a question."""
_RPC_ERRORS = {
    -32601: Code.NOT_SUPPORTED,
    -32602: Code.INVALID_ARGUMENT,
    2100: Code.NOT_SUPPORTED,
    2105: Code.PERMISSION_DENIED,
}


class Socket:
    """An open WebSocket. Each message comes as a `Reply` whose `json` is an object. Any end of it is an error."""

    def __init__(self, camera: Camera, raw: RawSocket, request: Request, timeout: float) -> None:
        self._camera = camera
        self._raw = raw
        self._request = request
        self._timeout = timeout
        self._unasked: deque[Reply] = deque()
        self._ids = itertools.count(1)

    async def ask(
        self, message: Json, is_answer: Callable[[Json], bool], *, write: bool = False, timeout: float | None = None
    ) -> Reply:
        """Messages that come before the answer are kept for `listen`."""
        text = json.dumps(message)
        request, seconds = replace(self._request, body=text.encode(), write=write), timeout or self._timeout
        await self._camera.check_request(request)
        with _mapping_failures(request, seconds):
            async with asyncio.timeout(seconds):
                await self._raw.send_str(text)
                while len(self._unasked) < _MAX_UNASKED:
                    if reply := await self._receive(request):
                        if is_answer(reply.json):
                            return reply
                        self._unasked.append(reply)
        raise request.unanswered(Code.BAD_REPLY, f"sent {_MAX_UNASKED} messages, and no answer among them")

    async def call(self, method: str, params: Json, *, write: bool = False, timeout: float | None = None) -> Any:
        """The `result` of a JSON-RPC method."""
        number = str(next(self._ids))
        message = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
        # A request that cannot be read is refused without its id; only notifications have a method.
        reply = await self.ask(
            message, lambda got: "method" not in got or got.get("id") == number, write=write, timeout=timeout
        )
        raise_reported(reply, _RPC_ERRORS)
        if reply.json.get("id") != number or "result" not in reply.json:
            raise reply.unrecognised(f"the result of {method}")
        return reply.json["result"]

    async def listen(self, limit: float | Deadline) -> AsyncIterator[Reply]:
        """What arrives in this time. A dead line is as silent as an idle one, so it ends with a ping and its pong."""
        end = Deadline.of(limit)
        while self._unasked:
            yield self._unasked.popleft()
        with _mapping_failures(self._request, self._timeout):
            while end.seconds_left:
                try:
                    reply = await self._receive_by(end)
                except TimeoutError:
                    break
                if reply:
                    yield reply
            await self._raw.ping(_PING)
            end = Deadline(self._timeout)
            while reply := await self._receive_by(end):
                yield reply

    async def _receive_by(self, deadline: Deadline) -> Reply | None:
        async with deadline.timeout():
            return await self._receive(self._request)

    async def _receive(self, request: Request) -> Reply | None:
        """The next message, or None for the pong to our ping."""
        while True:
            frame = await self._raw.receive()
            if frame.type in (WSMsgType.TEXT, WSMsgType.BINARY):
                reply = Reply(request, 101, "application/json", bytes(frame.data))
                if not isinstance(reply.json, dict):
                    raise reply.unrecognised("a JSON object")
                return reply
            if frame.type is WSMsgType.PING:
                await self._raw.pong(frame.data)
            elif frame.type is WSMsgType.PONG:
                if frame.data == _PING:
                    return None
            elif isinstance(frame.data, WebSocketError):
                problem = f"sent a message that is broken or over the limit of {MAX_REPLY_BYTES >> 20} MB"
                raise request.unanswered(Code.BAD_REPLY, problem)
            else:
                raise request.unanswered(Code.CAMERA_UNREACHABLE, "lost its connection")


@contextmanager
def _mapping_failures(request: Request, seconds: float) -> Iterator[None]:
    try:
        yield
    except TimeoutError:
        raise request.unanswered(Code.CAMERA_UNREACHABLE, f"did not answer within {seconds:g} s") from None
    except (ClientError, ConnectionError) as error:
        raise request.unanswered(Code.CAMERA_UNREACHABLE, f"lost its connection ({error})") from error


def raise_reported(reply: Reply, errors: Mapping[int, Code]) -> None:
    """Raises the message's `error`, if it has one. `errors` says what the camera's codes mean."""
    if (error := reply.json.get("error")) is not None:
        number, text = (error.get("code"), error.get("message")) if isinstance(error, dict) else (None, error)
        code = meaning_of(number, errors)
        raise reply.refused(code, number, text)


@asynccontextmanager
async def open_socket(camera: Camera, request: Request) -> AsyncIterator[Socket]:
    async def connect(connection: Connection) -> tuple[RawSocket, float]:
        return await connection.open_socket(request), connection.target.timeout

    await camera.check_request(request)
    raw, timeout = await camera.with_connection(connect)
    try:
        yield Socket(camera, raw, request, timeout)
    finally:
        await raw.close()
