"""Has a child process turn an export into a file that ordinary players open."""

from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator
from contextlib import aclosing, asynccontextmanager
from typing import cast

from edgemcp.media.child import Child, Output
from edgemcp.net.download import Body


@asynccontextmanager
async def remuxed(child: Child, export: AsyncIterable[bytes], seconds: float) -> AsyncIterator[Body]:
    """`seconds` is the length that the export must have."""
    job = child.stream("edgemcp.media.jobs.remux:remux", {"seconds": seconds}, export)
    async with aclosing(cast("AsyncGenerator[Output]", job)) as outputs:
        head = await anext(outputs)
        yield Body(head.facts["content_type"], (output.content async for output in outputs))
