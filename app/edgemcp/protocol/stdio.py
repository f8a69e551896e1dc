"""MCP over standard input and output."""

import asyncio
import os
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, suppress
from typing import Any, cast

from mcp.server import Server
from mcp.server.stdio import stdio_server


async def _input_lines() -> AsyncIterator[str]:
    """The SDK reads in a thread that cannot be cancelled, so a signal would wait for the next line of input."""
    loop = asyncio.get_running_loop()
    lines: asyncio.Queue[str | None] = asyncio.Queue()

    def read() -> None:
        with (
            suppress(RuntimeError),
            os.fdopen(os.dup(sys.stdin.fileno()), encoding="utf-8-sig", errors="replace") as stream,
        ):
            for line in stream:
                loop.call_soon_threadsafe(lines.put_nowait, line)
            loop.call_soon_threadsafe(lines.put_nowait, None)

    threading.Thread(target=read, daemon=True).start()
    while (line := await lines.get()) is not None:
        if line.strip():
            yield line


def stdio_streams() -> AbstractAsyncContextManager[Any]:
    return stdio_server(stdin=cast("Any", _input_lines()))


async def serve_stdio(server: Server[Any]) -> None:
    """Until the client closes our input."""
    async with stdio_streams() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())
