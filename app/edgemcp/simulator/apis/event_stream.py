"""The event WebSocket."""

from collections.abc import Callable
from typing import Any

from aiohttp import web

from edgemcp.simulator.apis.event_bus import EventBus
from edgemcp.simulator.device import Api
from edgemcp.simulator.json_cgi import COMMON_CODES, CgiError, Params
from edgemcp.simulator.profiles import MODERN
from edgemcp.simulator.sockets import Conversation
from edgemcp.simulator.topics import Notification, parse_filter
from edgemcp.simulator.wire import Request, Routes, html_reply


class EventStream(Api):
    profiles = MODERN
    discovery = {"event-streaming-over-websocket": "1.0"}

    def routes(self) -> Routes:
        return {"/vapix/ws-data-stream": self._open}

    def _open(self, request: Request) -> web.StreamResponse:
        if request.query.get("sources") != "events":
            return html_reply(400, "400 Bad Request")
        return _Listener(self.device.api(EventBus))


class _Listener(Conversation):
    def __init__(self, bus: EventBus) -> None:
        super().__init__()
        self._bus = bus
        self._endings: list[Callable[[], None]] = []

    def answer(self, message: Request) -> dict[str, Any]:
        asked = message.json if isinstance(message.json, dict) else {}
        reply = {"apiVersion": "1.0"} | {key: asked[key] for key in ("context", "method") if key in asked}
        try:
            self._configure(asked)
        except CgiError as error:
            return reply | {"error": {"code": error.code, "message": str(error)}}
        return reply | {"data": {}}

    def end(self) -> None:
        while self._endings:
            self._endings.pop()()

    def _configure(self, asked: dict[str, Any]) -> None:
        if not asked:
            raise CgiError(COMMON_CODES.bad_json, "Invalid JSON")
        if asked.get("apiVersion") != "1.0":
            raise CgiError(COMMON_CODES.version, "API version not supported")
        if asked.get("method") != "events:configure":
            raise CgiError(COMMON_CODES.method, "Method not supported")
        params = Params(asked, COMMON_CODES).object("params")
        entries = [entry.values for entry in params.objects("eventFilterList")]
        filters = [parse_filter(entry.get("topicFilter"), entry.get("contentFilter")) for entry in entries]
        if not filters or None in filters:
            raise params.invalid("eventFilterList")
        self.end()
        self._endings = [self._bus.subscribe(accepts, self._notify) for accepts in filters if accepts]

    def _notify(self, event: Notification) -> None:
        notification = {
            "topic": event.topic,
            "timestamp": int(event.time.timestamp() * 1000),
            "message": {"source": dict(event.source), "key": {}, "data": dict(event.data)},
        }
        self.post({"apiVersion": "1.0", "method": "events:notify", "params": {"notification": notification}})
