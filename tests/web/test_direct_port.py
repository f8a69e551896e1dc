import socket

import aiohttp
import pytest

from tests.support.process import free_port
from tests.support.server import LIST, server_for


@pytest.fixture
async def direct(server):
    port = free_port()
    token = (await server.change(directPortEnabled=True, directPort=port))["generatedToken"]
    return server.url.with_port(port), {"Authorization": f"Bearer {token}"}


async def test_the_token_is_shown_once_and_never_stored(server, direct):
    url, key = direct
    token = key["Authorization"].split()[1]
    assert (await server.http.post(url / "mcp", json=LIST, headers=key)).status == 200
    assert (await server.http.post(url / "mcp", json=LIST, headers={"X-EdgeMCP-Key": token})).status == 200
    assert token not in str(await server.change(directPortEnabled=True)) + server.core.store.path.read_text()


@pytest.mark.parametrize("authorization", [None, "Bearer ", "Bearer wrong", "Bearer é", "Basic cm9vdDpwYXNz"])
async def test_no_key_no_entry(server, direct, authorization):
    headers = {"Authorization": authorization} if authorization else {}
    response = await server.http.post(direct[0] / "mcp", json=LIST, headers=headers)
    assert (response.status, response.headers["WWW-Authenticate"].split()[0]) == (401, "Bearer")


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.example"},
        {"Origin": "http://rebound.example", "Host": "rebound.example"},
        {"Origin": "http://192.0.2.66", "X-Forwarded-Host": "192.0.2.66"},
    ],
)
async def test_the_origin_is_checked_before_the_key(server, direct, headers):
    url, key = direct
    assert (await server.http.post(url / "mcp", json=LIST, headers=headers)).status == 403
    assert (await server.http.post(url / "mcp", json=LIST, headers=headers | key)).status == 403


@pytest.mark.parametrize("path", ["settings.cgi", "local/edgemcp/settings.cgi", "log.cgi", ".well-known/oauth"])
async def test_a_key_reaches_nothing_but_mcp(server, direct, path):
    assert (await server.http.get(direct[0] / path, headers=direct[1])).status == 404


async def test_a_bad_port_changes_nothing(server, direct):
    url, key = direct
    before = await server.get("settings.cgi")
    with socket.create_server(("127.0.0.1", 0)) as busy:
        for port in (0, 65536, -1, "abc", 80.5, True, None, server.url.port, 32582, busy.getsockname()[1]):
            assert "ort" in (await server.change(400, directPort=port, theme="dark"))["error"]
    assert await server.get("settings.cgi") == before
    assert (await server.http.post(url / "mcp", json=LIST, headers=key)).status == 200


async def test_moving_and_closing_the_port_ends_open_connections(server, direct):
    url, key = direct
    await (await server.http.post(url / "mcp", json=LIST, headers=key)).read()
    moved = url.with_port(free_port())
    await server.change(directPort=moved.port)
    await (await server.http.post(moved / "mcp", json=LIST, headers=key)).read()
    await server.change(directPortEnabled=False)
    for closed in (url, moved):
        with pytest.raises(aiohttp.ClientConnectionError):
            await server.http.post(closed / "mcp", json=LIST, headers=key)


async def test_a_port_that_is_taken_at_start_leaves_the_settings_reachable(server, direct):
    async with server_for(server.core.config) as second:
        assert "in use" in (await second.get("status.cgi"))["problems"][0]
        await second.change(theme="dark")
        await second.change(directPort=free_port())
        assert (await second.get("status.cgi"))["problems"] == []


async def test_damaged_settings_shut_a_port_that_is_open(server, direct):
    server.core.store.path.write_text("{")
    assert (await server.http.post(direct[0] / "mcp", json=LIST, headers=direct[1])).status == 503
