import json
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from tests.support.agent import config_for
from tests.support.keyed import KeyedClients
from tests.support.process import free_port
from tests.support.server import server_for


async def test_a_key_is_shown_once_and_revoked_at_once(keyed, server, tmp_path):
    key = await keyed.key("Front desk")
    assert (await keyed.post(key)).status == 200
    listed = (await server.get("keys.cgi"))["keys"][-1]
    assert (listed["name"], listed["lastAddress"]) == ("Front desk", "127.0.0.1") and listed["lastUsed"]
    assert key not in json.dumps(listed) and all(key.encode() not in path.read_bytes() for path in tmp_path.iterdir())
    await server.post("keys.cgi", {"revoke": "front desk"})
    assert (await keyed.post(key)).status == 401


async def test_a_key_that_another_process_revokes_fails_at_once(keyed, tmp_path):
    key = await keyed.key()
    assert (await keyed.post(key)).status == 200
    with closing(sqlite3.connect(tmp_path / "guard.db")) as db, db:
        db.execute("DELETE FROM keys")
    assert (await keyed.post(key)).status == 401


async def test_a_key_is_never_above_the_camera(keyed, server):
    full, readonly = await keyed.key("a"), await keyed.key("b", level="readonly")
    assert "ptz_move" not in await keyed.tools(readonly) and "reboot_camera" in await keyed.tools(full)
    assert "this key has 'readonly'" in (await keyed.call(readonly, "ptz_move", move="up"))["message"]
    await server.change(accessLevel="operate")
    assert "reboot_camera" not in await keyed.tools(full)
    assert await keyed.code(full, "reboot_camera", confirm=True) == "PERMISSION_DENIED"
    await server.post("keys.cgi", {"name": "c", "level": "full"}, 400)


async def test_a_keys_tools_hold_on_every_way_round(keyed):
    change = await keyed.call(await keyed.key("other"), "set_param", param="Image.I0.Name", value="Private")
    key = await keyed.key(tools=["io", "get_time", "changes"])
    assert await keyed.tools(key) == {
        "io_get_inputs",
        "io_set_output",
        "get_time",
        "get_activity",
        "undo_change",
        "find_tools",
    }
    assert await keyed.code(key, "run_read_tool", tool="get_time") == "ok"
    assert await keyed.code(key, "run_read_tool", tool="list_apps") == "PERMISSION_DENIED"
    assert await keyed.code(key, "undo_change", change_id=change["change_id"]) == "PERMISSION_DENIED"
    assert (await keyed.call(key, "get_activity"))["changes"] == []
    assert "list_apps" not in json.dumps(await keyed.call(key, "find_tools", query="list the apps"))
    resource = {"jsonrpc": "2.0", "id": 1, "method": "resources/read", "params": {"uri": "edgemcp://device"}}
    assert (await (await keyed.post(key, resource)).json())["error"]["data"]["code"] == "PERMISSION_DENIED"


async def test_images_and_plates_can_be_withheld(keyed, server, simulator):
    key, private = (
        await keyed.key(withholdImages=True),
        {"take_snapshot", "lpv_get_recent_plates", "lpv_get_plate_image"}
        | {"scene_query", "scene_search", "video_db", "rule_eval", "recording_frames", "recording_export"},
    )
    assert await keyed.tools(await keyed.key("other")) - await keyed.tools(key) == private
    simulator.requests.clear()
    assert await keyed.code(key, "run_read_tool", tool="take_snapshot") == "PERMISSION_DENIED"
    assert not simulator.requests
    catalog = server.core.dispatcher.catalog
    catalog["take_snapshot"] = replace(catalog["take_snapshot"], private=False)
    assert await keyed.code(key, "take_snapshot") == "PERMISSION_DENIED", "also from a tool that does not declare it"


async def test_networks_and_a_forged_address(keyed):
    elsewhere, here = (
        await keyed.key("a", networks=["192.0.2.7/24"]),
        await keyed.key("b", networks=["::1", "127.0.0.0/8"]),
    )
    assert (await keyed.post(elsewhere, **{"X-Forwarded-For": "192.0.2.7"})).status == 401
    assert (await keyed.post(here)).status == 200


async def test_expiry(keyed, host_clock):
    key = await keyed.key(expires="2099-01-01T00:00:00+01:00")
    assert (await keyed.post(key)).status == 200
    host_clock.run(3e9)
    assert "expired" in (await (await keyed.post(key)).json())["error"]


@pytest.mark.parametrize(
    "terms",
    [
        {"name": " "},
        {"name": "BEARERTOKEN"},
        {"tools": ["ptzz"]},
        {"networks": ["10.0.0/8"]},
        {"expires": "2020-01-01T00:00Z"},
        {"expires": "2099-01-01T00:00"},
        {"withholdImage": True},
    ],
)
async def test_terms_that_would_not_do_what_was_meant(keyed, server, terms):
    await server.post("keys.cgi", {"name": "test"} | terms, 400)
    assert len((await server.get("keys.cgi"))["keys"]) == 1


async def test_wrong_keys_are_throttled_and_a_good_one_is_not(keyed):
    key = await keyed.key()
    responses = [await keyed.post(f"wrong-{number}") for number in range(12)]
    assert [response.status for response in responses] == [401] * 10 + [429] * 2
    assert 0 < int(responses[-1].headers["Retry-After"]) <= 60
    assert (await keyed.post(key)).status == 200


async def test_the_node_servers_token_becomes_a_key_that_stays_revoked(simulator, camera_url, tmp_path):
    old = {"directPortEnabled": True, "directPort": (port := free_port()), "bearerToken": "node-token"}
    (tmp_path / "settings.json").write_text(json.dumps(old))
    for status in (200, 401):
        async with server_for(config_for(simulator, camera_url, tmp_path)) as server:
            assert (await KeyedClients(server, server.url.with_port(port) / "mcp").post("node-token")).status == status
            await server.post("keys.cgi", {"revoke": "bearerToken"}, 200 if status == 200 else 404)
    assert "node-token" not in (tmp_path / "settings.json").read_text()


async def test_clients_survive_a_reinstall(keyed, server, simulator, camera_url, tmp_path):
    key = await keyed.key(tools=["device"])
    await server.change(callsPerMinute=77)
    backup, tools = await server.get("backup.cgi"), await keyed.tools(key)
    await server.change(directPortEnabled=False)
    assert key not in json.dumps(backup)
    async with server_for(config_for(simulator, camera_url, tmp_path / "new", level=None)) as fresh:
        for damage in ({"format": "x"}, {"formatVersion": 2}, {"keys": [{"name": "a"}]}, {"settings": {"theme": 1}}):
            await fresh.post("backup.cgi", backup | damage, 400)
        assert ((await fresh.get("keys.cgi"))["keys"], (await fresh.get("settings.cgi"))["callsPerMinute"]) == ([], 60)
        await fresh.post("backup.cgi", backup)
        assert await KeyedClients(fresh, keyed.url).tools(key) == tools
        assert (await fresh.get("settings.cgi"))["callsPerMinute"] == 77
