"""A WebSocket as an API offers it. The server runs it, so that its messages are recorded and can fail."""

import asyncio
from collections import deque
from typing import Any

from aiohttp import web

from edgemcp.simulator.wire import Request


class Conversation(web.WebSocketResponse):
    """A handler returns one, unprepared."""

    def __init__(self) -> None:
        super().__init__(timeout=0.1)
        self._outbox: deque[object] = deque()
        self._has_mail = asyncio.Event()
        self._sending = asyncio.Lock()

    def answer(self, message: Request) -> dict[str, Any]:
        """The reply to a message, whose text is the body. It goes out before whatever this call posts."""
        raise NotImplementedError

    def end(self) -> None:
        """The socket has closed."""

    def post(self, message: object) -> None:
        """Send this unasked."""
        self._outbox.append(message)
        self._has_mail.set()

    async def flush(self, *first: object) -> None:
        self._outbox.extendleft(reversed(first))
        async with self._sending:
            while self._outbox:
                await self.send_json(self._outbox.popleft())

    async def keep_sending(self) -> None:
        while await self._has_mail.wait():
            self._has_mail.clear()
            await self.flush()
