import asyncio
from contextlib import AsyncExitStack

import pytest

from edgemcp.web import connections
from tests.support.server import LIST

HEAD = b"POST /mcp HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\nContent-Length: 900000\r\n\r\n"


@pytest.fixture
async def hold(server):
    """Opens a connection, sends something, and returns its reader once the server has seen that."""
    async with AsyncExitStack() as held:

        async def hold(content=b""):
            reader, writer = await asyncio.open_connection("127.0.0.1", server.url.port)
            held.callback(writer.close)
            writer.write(content)
            await server.get("status.cgi")
            return reader

        yield hold


async def status_line(reader):
    return await asyncio.wait_for(reader.readline(), 10)


async def test_idle_connections_make_room_for_a_request(server, hold, monkeypatch):
    monkeypatch.setattr(connections, "MOST_CONNECTIONS", 5)
    readers = [await hold() for _ in range(8)]
    assert (await server.http.post(server.url / "mcp", json=LIST)).status == 200
    assert [b" 503 " in await status_line(reader) for reader in readers[:4]] == [True] * 4
    assert not any(reader.at_eof() for reader in readers[4:])


async def test_unfinished_bodies_share_one_budget(server, hold, monkeypatch):
    monkeypatch.setattr(connections, "MOST_BYTES", 100_000)
    first, second = await hold(HEAD + b" " * 60_000), await hold(HEAD + b" " * 60_000)
    assert b" 503 " in await status_line(first)
    assert (await server.http.post(server.url / "mcp", json=LIST)).status == 200 and not second.at_eof()
