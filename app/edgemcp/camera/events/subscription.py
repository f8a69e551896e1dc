"""Listening to a camera's events. A stream that cannot be opened, or that breaks, raises: silence means none."""

from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

from edgemcp.camera.events.model import SUBTREE, Event
from edgemcp.camera.events.pull_point import PullPoint, open_pull_point
from edgemcp.camera.events.stream import Stream, open_stream
from edgemcp.camera.parts import or_else
from edgemcp.common.deadline import Deadline
from edgemcp.vapix.client import Camera

CHECK_SECONDS = 20
"""How often a lasting subscription makes sure that the camera is still there."""


@dataclass(frozen=True)
class Subscription:
    """Iterating over it yields events until the stream breaks. It cannot be resumed: pulses in a gap are lost."""

    source: Stream | PullPoint
    topic_filters: Sequence[str]

    async def during(self, limit: float | Deadline) -> AsyncIterator[Event]:
        """The events up to the limit. It ends only once the camera has shown that it has sent them all."""
        async for event in self.source.during(limit):
            if any(map(event.matches, self.topic_filters)):
                yield event

    async def __aiter__(self) -> AsyncIterator[Event]:
        while True:
            async for event in self.during(CHECK_SECONDS):
                yield event


@asynccontextmanager
async def subscribe(camera: Camera, *topic_filters: str) -> AsyncIterator[Subscription]:
    """A filter is a topic with its prefixes, perhaps followed by `SUBTREE`. With none, every event comes."""
    filters = topic_filters or (SUBTREE,)
    async with AsyncExitStack() as stack:
        source: Stream | PullPoint = await or_else(
            stack.enter_async_context(open_stream(camera, filters)),
            lambda: stack.enter_async_context(open_pull_point(camera)),
        )
        yield Subscription(source, filters)
