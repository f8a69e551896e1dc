import asyncio

import pytest

REMOVE = {"name": "Parking"}


@pytest.fixture
async def key(keyed, server):
    await server.change(requireApproval=True)
    return await keyed.key()


async def decide(server, *, approve=True):
    (waiting,) = (await server.get("approvals.cgi"))["approvals"]
    await server.post("approvals.cgi", {"id": waiting["id"], "approve": approve})
    return waiting


async def test_an_approval_serves_once_for_that_caller_and_those_arguments(keyed, server, simulator, key):
    boot = simulator.device.boot_id
    for _ in range(2):
        assert await keyed.code(key, "factory_default", confirm=True) == "APPROVAL_PENDING"
    shown = await decide(server)
    assert (shown["tool"], shown["caller"], shown["arguments"]) == ("factory_default", "direct:test", {"confirm": True})
    assert await keyed.code(key, "factory_default", confirm=True, hard=True) == "APPROVAL_PENDING"
    assert await keyed.code(await keyed.key("other"), "factory_default", confirm=True) == "APPROVAL_PENDING"
    assert simulator.device.boot_id == boot
    codes = await asyncio.gather(*(keyed.code(key, "factory_default", confirm="true") for _ in range(3)))
    assert sorted(codes) == ["APPROVAL_PENDING", "APPROVAL_PENDING", "ok"] and simulator.device.boot_id != boot


async def test_it_lasts_five_minutes(keyed, server, key, host_clock):
    await keyed.call(key, "ptz_preset_remove", **REMOVE)
    await decide(server)
    host_clock.run(301)
    assert await keyed.code(key, "ptz_preset_remove", **REMOVE) == "APPROVAL_PENDING"


@pytest.mark.parametrize("seconds", [365 * 86400, -3600, -1_700_000_000])
async def test_a_step_of_the_clock_neither_ends_nor_prolongs_it(keyed, server, key, host_clock, seconds):
    await keyed.call(key, "factory_default", confirm=True)
    await keyed.call(key, "ptz_preset_remove", **REMOVE)
    host_clock.step(seconds)
    for pending in (await server.get("approvals.cgi"))["approvals"]:
        await server.post("approvals.cgi", {"id": pending["id"], "approve": True})
    assert await keyed.code(key, "ptz_preset_remove", **REMOVE) == "ok"
    host_clock.run(301)
    assert await keyed.code(key, "factory_default", confirm=True) == "APPROVAL_PENDING"


async def test_a_denial(keyed, server, key):
    await keyed.call(key, "ptz_preset_remove", **REMOVE)
    shown = await decide(server, approve=False)
    assert await keyed.code(key, "ptz_preset_remove", **REMOVE) == "PERMISSION_DENIED"
    await server.post("approvals.cgi", {"id": shown["id"], "approve": True}, 404)


async def test_a_runner_and_an_undo_do_not_get_round_it(keyed, server, key):
    rename = {"tool": "set_param", "arguments": {"param": "Image.I0.Name", "value": "New"}}
    assert await keyed.code(key, "run_write_tool", **rename) == "APPROVAL_PENDING"
    assert (await decide(server))["tool"] == "set_param"
    change = (await keyed.call(key, "run_write_tool", **rename))["change_id"]
    assert await keyed.code(key, "undo_change", change_id=change) == "APPROVAL_PENDING"
    assert (await decide(server))["plan"][0]["values"] == [{"name": "Image.I0.Name", "now": "New", "after": "Yard"}]
    assert await keyed.code(key, "undo_change", change_id=change) == "ok"


async def test_what_needs_none(keyed, server, key):
    assert await keyed.code(key, "ptz_move", move="left") == "ok"
    assert await keyed.code(key, "reboot_camera", confirm=True, dry_run=True) == "ok"
    assert await keyed.code(key, "reboot_camera") == "CONFIRMATION_REQUIRED"
    assert (await server.get("approvals.cgi"))["approvals"] == []


async def test_one_caller_cannot_bury_the_list(keyed, key):
    codes = [await keyed.code(key, "ptz_preset_save", name=f"p{number}") for number in range(11)]
    assert codes == ["APPROVAL_PENDING"] * 10 + ["BUSY"]
