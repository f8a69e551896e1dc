"""Bodies that are refused before they are parsed, and clients that leave once theirs is sent."""

import asyncio
import json

import pytest

from edgemcp.storage.database import Database
from edgemcp.web.routing import MAX_BODY_VALUES
from tests.support.server import LIST

JSON = {"Content-Type": "application/json"}
PATHS = pytest.mark.parametrize("path", ["mcp", "keys.cgi", "call.cgi"])


@PATHS
async def test_a_body_that_is_not_packed_as_it_says(server, path):
    response = await server.http.post(server.url / path, data=b"{}", headers=JSON | {"Content-Encoding": "gzip"})
    assert (response.status, (await response.json())["error"]) == (400, "The body is not encoded as its headers say.")


@PATHS
@pytest.mark.parametrize("item", [1, [[[[[]]]]], "\\"])
async def test_too_many_values(server, path, item):
    count = MAX_BODY_VALUES // (5 if isinstance(item, list) else 1)
    assert "50000 values" in (await server.post(path, {"tools": [item] * count}, 413))["error"]


async def test_text_is_one_value_whatever_it_holds(server):
    listing = LIST | {"params": {"_meta": {"note": '",[{\\' * MAX_BODY_VALUES}}}
    assert (await (await server.http.post(server.url / "mcp", json=listing)).json())["result"]["tools"]


async def test_a_key_is_audited_although_its_client_left(server, monkeypatch):
    run, is_stored, has_left = Database.run, asyncio.Event(), asyncio.Event()

    async def held_after_the_insert(database, work):
        result = await run(database, work)
        if database.path.name == "guard.db" and await run(database, lambda db: db.execute(keys).fetchall()):
            is_stored.set()
            await has_left.wait()
        return result

    keys, body = "SELECT 1 FROM keys", json.dumps({"name": "Desk"})
    monkeypatch.setattr(Database, "run", held_after_the_insert)
    _, writer = await asyncio.open_connection("127.0.0.1", server.url.port)
    head = "POST /keys.cgi HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n"
    writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode())
    await asyncio.wait_for(is_stored.wait(), 10)
    writer.transport.abort()
    await server.get("log.cgi")  # By its answer, the server has seen the other client leave.
    has_left.set()
    await server.get("keys.cgi")
    assert [row["tool"] for row in (await server.get("audit.cgi"))["rows"]] == ["create key"]
