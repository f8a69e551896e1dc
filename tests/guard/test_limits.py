import asyncio
from types import SimpleNamespace

import pytest

from edgemcp.common.slots import Slots
from edgemcp.errors import EdgeError
from edgemcp.guard import limits
from edgemcp.simulator.faults import Fault
from tests.support.server import LIST


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=1000.0)
    monkeypatch.setattr(limits, "time", SimpleNamespace(monotonic=lambda: clock.now))
    return clock


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(limits, "PATIENCE_SECONDS", 0.05)


async def reached(simulator, path, count):
    async with asyncio.timeout(10):
        while sum(path in request.path for request in simulator.requests) < count:
            await asyncio.sleep(0.005)


async def test_the_defaults(server):
    names = (
        "callsPerMinute",
        "writesPerMinute",
        "callsAtOnce",
        "cameraRequestsAtOnce",
        "slowCallsAtOnce",
        "maxPresets",
    )
    settings = await server.get("settings.cgi")
    assert [settings[name] for name in names] == [60, 20, 4, 8, 2, 20]
    for name in names:
        for off in (0, -1, None, False, True, 100_001):
            await server.change(400, **{name: off})


async def test_calls_writes_and_requests_are_counted_for_each_caller(keyed, server, clock):
    await server.change(callsPerMinute=3, writesPerMinute=1)
    key, other = await keyed.key("a"), await keyed.key("b")
    move = {"tool": "ptz_move", "arguments": {"move": "left"}}
    assert await keyed.code(key, "run_write_tool", **move) == "ok", "charged once, though two tools ran"
    clock.now += 20
    refusal = await keyed.call(key, "ptz_move", move="left")
    assert (refusal["code"], refusal["retry_after_seconds"], refusal["hint"]) == (
        "RATE_LIMITED",
        40,
        "Try again in 40 s.",
    )
    assert [await keyed.code(key, "get_time") for _ in range(2)] == ["ok", "RATE_LIMITED"]
    assert [(await keyed.post(key)).status for _ in range(12)] == [200] * 11 + [429]
    assert await keyed.code(other, "ptz_move", move="left") == "ok"
    clock.now += 61
    assert await keyed.code(key, "ptz_move", move="left") == "ok"


async def test_behind_the_proxy_each_camera_user_is_a_caller(server):
    await server.change(callsPerMinute=1)

    async def status(authorization):
        headers = {"X-Forwarded-For": "192.0.2.7", "Authorization": authorization}
        return (await server.http.post(server.url / "mcp", json=LIST | {"method": "ping"}, headers=headers)).status

    assert [await status(f'Digest username="anna", nc={number}') for number in range(6)] == [200] * 5 + [429]
    assert (await status("Basic YW5uYTp4"), await status("Basic Ym86eA==")) == (429, 200)


async def test_the_fifth_call_at_once_is_busy(impatient, keyed, simulator):
    key, other = await keyed.key("a"), await keyed.key("b")
    await keyed.call(key, "get_time")
    simulator.fault = Fault("hang", "ntp")
    hanging = [asyncio.create_task(keyed.call(key, "ntp_get_info")) for _ in range(4)]
    await reached(simulator, "ntp", 4)
    assert (await keyed.code(key, "get_time"), await keyed.code(other, "get_time")) == ("BUSY", "ok")
    for call in hanging:
        call.cancel()


async def test_slow_work_cannot_starve_quick_calls(impatient, keyed, server, simulator):
    await server.change(cameraRequestsAtOnce=1)
    key = await keyed.key()
    await keyed.call(key, "get_time")
    simulator.fault = Fault("hang", "serverreport")
    hanging = [asyncio.create_task(keyed.call(key, "get_server_report")) for _ in range(2)]
    await reached(simulator, "serverreport", 2)
    assert await keyed.code(key, "run_read_tool", tool="vmd4_get_triggered_profiles") == "BUSY"
    assert await keyed.code(key, "get_system_status") == "ok"
    for call in hanging:
        call.cancel()


@pytest.mark.parametrize("limit", [2, 12])
async def test_camera_requests_at_once_are_capped_across_callers(keyed, server, simulator, limit):
    await server.change(cameraRequestsAtOnce=limit)
    keys = [await keyed.key(name) for name in "abcd"]
    await keyed.call(keys[0], "get_time")
    simulator.fault = Fault("hang", "ntp")
    hanging = [asyncio.create_task(keyed.call(key, "ntp_get_info")) for key in keys * 4]
    await reached(simulator, "ntp", limit)
    await asyncio.sleep(0.2)
    assert sum("ntp" in request.path for request in simulator.requests) == limit
    for call in hanging:
        call.cancel()


async def test_slots_are_handed_on_in_order_and_survive_a_waiter_that_leaves():
    slots, order = Slots("things", lambda: 1, patience=10), []

    async def work(name):
        async with slots.one():
            order.append(name)
            await asyncio.sleep(0)

    async with slots.one():
        tasks = [asyncio.create_task(work(name)) for name in "abc"]
        await asyncio.sleep(0)
    tasks[0].cancel()
    results = await asyncio.gather(*tasks, return_exceptions=True)
    assert order == ["b", "c"] and slots.is_idle and not any(isinstance(result, EdgeError) for result in results)


async def test_presets_are_capped_also_when_saved_at_once(keyed, server, simulator):
    await server.change(maxPresets=5)
    key = await keyed.key()
    codes = await asyncio.gather(*(keyed.code(key, "ptz_preset_save", name=name) for name in "abc"))
    assert sorted(codes) == ["PERMISSION_DENIED", "PERMISSION_DENIED", "ok"]
    assert await keyed.code(key, "ptz_preset_save", name="Gate") == "ok", "overwriting adds none"


async def test_presets_that_cannot_be_counted_are_not_added_to(agent, simulator):
    simulator.fault = Fault("empty", "com/ptz.cgi", after=1)
    await agent.fails("BAD_REPLY", "ptz_preset_save", name="New")
    assert agent.sent("ptzconfig.cgi") == []
