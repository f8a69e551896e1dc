import json
import socket

import pytest

from edgemcp.cli.config import Config
from edgemcp.simulator.faults import Fault
from tests.support.agent import config_for
from tests.support.server import LIST, server_for


@pytest.mark.parametrize(
    "path", ["/status.cgi", "/status.cgi/", "/local/edgemcp/status.cgi", "/local/edgemcp/status.cgi/"]
)
async def test_status(server, path):
    status = await (await server.http.get(server.url.with_path(path), allow_redirects=False)).json()
    assert (status["app"], status["configured"], status["vapix"]["ok"]) == ("edgemcp", True, True)
    assert status["endpoints"] == {"mcp": f"{server.url}/mcp", "agent": None, "direct": None}


@pytest.mark.parametrize("path", ["/status.cgi/x", "/x/status.cgi", "/local/edgemcpstatus.cgi", "/.well-known/oauth"])
async def test_routes_match_exactly(server, path):
    assert (await server.http.get(server.url.with_path(path))).status == 404


async def test_status_says_why_the_camera_does_not_answer(server, simulator):
    simulator.fault = Fault("html")
    assert (await server.get("status.cgi"))["vapix"].items() >= {"ok": False, "code": "BAD_REPLY"}.items()


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Host": "localhost:1", "Origin": "http://localhost:2"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "rebound.example"}, 403),
        ({"X-Forwarded-Host": "192.0.2.9", "Origin": "http://192.0.2.9"}, 200),
        ({"X-Forwarded-Host": "[2001:db8::5]:8080", "Origin": "http://[2001:db8::5]:8080"}, 200),
        ({"X-Forwarded-Host": "gate.example", "Origin": "https://gate.example"}, 200),
        ({"X-Forwarded-Host": socket.gethostname(), "Origin": f"http://{socket.gethostname()}"}, 200),
        ({"X-Forwarded-Host": "192.0.2.9", "Origin": "http://192.0.2.66"}, 403),
        ({"X-Forwarded-Host": "192.0.2.66, 192.0.2.9", "Origin": "http://192.0.2.66"}, 403),
        ({"X-Forwarded-Host": "rebound.example", "Origin": "http://rebound.example"}, 403),
    ],
)
async def test_origin_and_host(server, headers, status):
    assert (await server.http.post(server.url / "mcp", json=LIST, headers=headers)).status == status
    assert (await server.http.post(server.url / "settings.cgi", json={}, headers=headers)).status == status


async def test_a_name_can_be_allowed(server):
    await server.change(allowedHosts=["Gate.Example"])
    headers = {"X-Forwarded-Host": "gate.example", "Origin": "http://gate.example"}
    assert (await server.http.get(server.url / "settings.cgi", headers=headers)).status == 200


async def test_settings_are_taken_only_as_a_json_object(server):
    url, body = server.url / "settings.cgi", '{"accessLevel":"full"}'
    assert (await server.http.post(url, data=body)).status == 415
    for bad in ("{", "[]", "[" * 40_000):
        assert (await server.http.post(url, data=bad, headers={"Content-Type": "application/json"})).status == 400


@pytest.mark.parametrize(
    "bad", [{"accessLevel": "root"}, {"acessLevel": "full"}, {"bearerToken": "x"}, {"vapixHost": "a"}]
)
async def test_one_bad_setting_changes_nothing(server, bad):
    before = await server.get("settings.cgi")
    assert next(iter(bad)) in (await server.change(400, theme="dark", **bad))["error"]
    assert await server.get("settings.cgi") == before


async def test_a_form_can_post_back_what_it_got(server):
    shown = await server.get("settings.cgi")
    assert (await server.change(**shown))["settings"] == shown


async def test_a_pinned_level_cannot_be_changed(simulator, camera_url, tmp_path):
    async with server_for(config_for(simulator, camera_url, tmp_path, level="readonly")) as server:
        assert "pinned" in (await server.change(400, accessLevel="full"))["error"]
        assert (await server.get("settings.cgi"))["accessLevel"] == "readonly"


async def test_a_typed_login_applies_at_once_and_never_follows_a_new_host(simulator, camera_url, tmp_path):
    async with server_for(Config(tmp_path)) as server:
        assert (await server.get("status.cgi"))["vapix"]["code"] == "NOT_CONFIGURED"
        await server.change(vapixHost=str(camera_url), vapixUser="root", vapixPass="wrong")
        assert (await server.get("status.cgi"))["vapix"]["code"] == "CAMERA_AUTH"
        answer = await server.change(vapixPass=simulator.login.password)
        await server.change(vapixPass="")
        assert (await server.get("status.cgi"))["vapix"]["ok"]
        assert simulator.login.password not in json.dumps([answer, await server.get("log.cgi")])
        assert not (await server.change(vapixHost="127.0.0.2"))["settings"]["hasVapixPass"]
        assert not (await server.get("status.cgi"))["configured"]


async def test_the_live_log(server):
    seen = (await server.get("log.cgi"))["next"]
    call = {"name": "get_time", "arguments": {"a\nforged line": 1}}
    await server.http.post(server.url / "mcp", json=LIST | {"method": "tools/call", "params": call})
    log = await server.get(f"log.cgi?since={seen}")
    (entry,) = log["entries"]
    assert "get_time by admin" in entry["message"] and "a\\nforged line" in entry["message"]
    assert (await server.get(f"log.cgi?since={log['next']}"))["entries"] == []
    assert (await server.get("log.cgi?since=x"))["ok"] is False
