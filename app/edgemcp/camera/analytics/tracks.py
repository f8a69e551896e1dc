"""Finished object tracks from the Device Data Hub. Their images, faces and plate texts are never parsed."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import Annotated

from pydantic import AfterValidator, ConfigDict, Field

from edgemcp.camera.parts import attempt
from edgemcp.common.deadline import Deadline
from edgemcp.errors import Code, EdgeError
from edgemcp.vapix.client import Camera
from edgemcp.vapix.dialects.websocket import Socket, open_socket, raise_reported
from edgemcp.vapix.discovery import read_api_list
from edgemcp.vapix.exchange import Request
from edgemcp.vapix.shapes import Moment, Shape, misshapen

_API = "datahub-streaming-over-websocket"
_SOCKET = Request("/vapix/ws/v1", query={"apis": "data-hub"})
_TOPIC = "com.axis.scene.object_track.v1"
_INSTEAD = "events_search with kind=object finds Object Analytics alarms about people and vehicles, without colours."

_Word = Annotated[str, AfterValidator(lambda text: "_".join(text.lower().split())[:40])]


class _SnakeShape(Shape):
    model_config = ConfigDict(alias_generator=None)


class Colour(_SnakeShape):
    name: _Word
    score: float | None = None


class Class(_SnakeShape):
    type: _Word
    score: float | None = None
    colors: list[Colour] | None = None
    upper_clothing_colors: list[Colour] | None = None
    lower_clothing_colors: list[Colour] | None = None


class Track(_SnakeShape):
    id: str
    channel_id: int = Field(ge=0, lt=2**31)
    start_time: Moment | None = None
    end_time: Moment | None = None
    duration: float | None = Field(None, ge=0, le=1e9)
    classes: list[Class] | None = None
    """Alternatives, in no promised order."""


class _Sample(Shape):
    data: Track


class _Topic(Shape):
    name: str


class _Topics(Shape):
    topics: list[_Topic]


@dataclass(frozen=True)
class Tracks:
    socket: Socket

    async def during(self, limit: float | Deadline) -> AsyncIterator[Track]:
        async for message in self.socket.listen(limit):
            raise_reported(message, {})
            if not isinstance(method := message.json.get("method"), str):
                raise misshapen("a message from the Data Hub is not a notification")
            if method == "data-hub_v1:topicSample":  # The hub has other notifications, which hold no track.
                yield _Sample.of(message.json.get("params")).data


@asynccontextmanager
async def subscribe_tracks(camera: Camera) -> AsyncIterator[Tracks]:
    async with _hub_with_tracks(camera) as socket:
        await socket.call(
            "data-hub_v1:subscribe", {"filters": [{"topics": [_TOPIC]}], "startFrom": {"position": "new"}}
        )
        yield Tracks(socket)


async def require_tracks(camera: Camera) -> None:
    async with _hub_with_tracks(camera):
        pass


@asynccontextmanager
async def _hub_with_tracks(camera: Camera) -> AsyncIterator[Socket]:
    async with AsyncExitStack() as stack:
        try:
            socket = await stack.enter_async_context(open_socket(camera, _SOCKET))
            listed = _Topics.of(await socket.call("data-hub_v1:listTopics", {}))
        except EdgeError as error:
            if await _means_no_hub(camera, error):
                message = "The camera has no Data Hub (AXIS OS 12.11), which supplies object tracks."
                raise EdgeError(Code.NOT_SUPPORTED, message, _INSTEAD) from error
            raise
        # A subscription to a topic that nothing publishes would pass for an empty scene.
        if all(topic.name != _TOPIC for topic in listed.topics):
            raise EdgeError(Code.NOT_SUPPORTED, "The camera's Data Hub publishes no object tracks.", _INSTEAD)
        yield socket


async def _means_no_hub(camera: Camera, error: EdgeError) -> bool:
    """Other APIs share the path, so its refusal need not be a 404."""
    if error.code not in (Code.CAMERA_ERROR, Code.BAD_REPLY):
        return error.code is Code.NOT_SUPPORTED
    apis = await attempt(read_api_list(camera))
    return not isinstance(apis, EdgeError) and all(api["id"] != _API for api in apis)
