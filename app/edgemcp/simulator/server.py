"""The simulator on HTTP: login, then faults, then the device or a replay."""

import inspect
import ssl
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Protocol

from aiohttp import web
from yarl import URL

from edgemcp.simulator.device import Device
from edgemcp.simulator.faults import KINDS, Fault, drop
from edgemcp.simulator.login import Login
from edgemcp.simulator.wire import Handler, Request, html_reply, text_reply

_ANONYMOUS = ("/axis-cgi/systemready.cgi", "/axis-cgi/apidiscovery.cgi")


class Replies(Protocol):
    def handler(self, path: str) -> Handler | None: ...


@dataclass
class Simulator:
    device: Device
    replay: Replies | None = None
    """Answers in place of the device."""
    login: Login = field(default_factory=Login)
    fault: Fault | None = None
    requests: deque[Request] = field(default_factory=lambda: deque(maxlen=1000))
    """The latest requests that passed the login."""

    @asynccontextmanager
    async def serving(
        self, host: str = "127.0.0.1", port: int = 0, tls: ssl.SSLContext | None = None
    ) -> AsyncIterator[URL]:
        app = web.Application(client_max_size=64 * 2**20)
        app.router.add_route("*", "/{path:.*}", self._handle)
        runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.1)
        await runner.setup()
        try:
            await web.TCPSite(runner, host, port, ssl_context=tls).start()
            yield URL.build(scheme="https" if tls else "http", host=host, port=runner.addresses[0][1])
        finally:
            await runner.cleanup()

    async def _handle(self, raw: web.Request) -> web.StreamResponse:
        request = await Request.read(raw)
        if not self.device.is_up:
            return drop(request)
        if request.path not in _ANONYMOUS and (refusal := self.login.refusal(raw)) is not None:
            return refusal
        if request.path == "/simulator/fault":
            return self._switch_fault(request.args)
        self.requests.append(request)
        response = await self._answer_or_fail(request)
        return self.login.challenge(raw) if response.status == 401 else response

    def _switch_fault(self, args: dict[str, str]) -> web.Response:
        kind = args.get("kind")
        if kind == "reboot":
            self.device.reboot()
        elif kind in (*KINDS, "none"):
            self.fault = Fault(kind, args.get("path", "")) if kind in KINDS else None
        else:
            return text_reply(f"kind is one of: {', '.join(KINDS)}, reboot, none\n", 400)
        return text_reply("OK\n")

    async def _answer_or_fail(self, request: Request) -> web.StreamResponse:
        if self.fault is None or not self.fault.hits(request):
            return await self._answer(request)
        if self.fault.kind != "ignore-writes":
            return await self.fault.reply(request, lambda: self._answer(request))
        with self.device.forgetting():
            return await self._answer(request)

    async def _answer(self, request: Request) -> web.StreamResponse:
        handler = (self.replay or self.device).handler(request.path)
        response = handler(request) if handler else html_reply(404, "404 Not Found")
        return await response if inspect.isawaitable(response) else response
