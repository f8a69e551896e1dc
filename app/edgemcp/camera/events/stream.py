"""Events over the WebSocket."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

from edgemcp.camera.events.model import Event
from edgemcp.common.deadline import Deadline
from edgemcp.vapix.client import Camera
from edgemcp.vapix.dialects.json_api import COMMON_ERRORS
from edgemcp.vapix.dialects.websocket import Socket, open_socket, raise_reported
from edgemcp.vapix.exchange import Request

_STREAM = Request("/vapix/ws-data-stream", query={"sources": "events"})
_CONFIGURE, _NOTIFY = "events:configure", "events:notify"


@dataclass(frozen=True)
class Stream:
    socket: Socket

    async def during(self, limit: float | Deadline) -> AsyncIterator[Event]:
        async for message in self.socket.listen(limit):
            raise_reported(message, COMMON_ERRORS)
            if message.json.get("method") != _NOTIFY:
                raise message.unrecognised("an event")
            yield Event.from_json(message.json.get("params"))


@asynccontextmanager
async def open_stream(camera: Camera, topic_filters: Sequence[str]) -> AsyncIterator[Stream]:
    # In one entry, since an event comes once for each entry that it matches.
    params = {"eventFilterList": [{"topicFilter": "|".join(topic_filters)}]}
    async with open_socket(camera, _STREAM) as socket:
        message = {"apiVersion": "1.0", "method": _CONFIGURE, "params": params}
        reply = await socket.ask(message, lambda got: got.get("method") != _NOTIFY)
        raise_reported(reply, COMMON_ERRORS)
        if reply.json.get("method") != _CONFIGURE:
            raise reply.unrecognised(f"an acknowledgement of {_CONFIGURE}")
        yield Stream(socket)
