"""Clients that leave in mid-write, send or read slowly, hold connections, or bring a wrong key."""

import asyncio
import json
import socket
import time
from collections import Counter
from contextlib import suppress

import aiohttp

from benchmarks.stress.ledger import Ledger
from benchmarks.stress.rig import JSON, tool_call
from edgemcp.simulator.faults import Fault

CONNECTIONS, BAD_KEYS, DISCONNECTS = 1000, 100_000, 200
MOST_GROWTH_MB = 75


def _head(path, length, key=""):
    lines = f"POST /{path} HTTP/1.1", "Host: 127.0.0.1", "Content-Type: application/json", f"X-EdgeMCP-Key: {key}"
    return "\r\n".join((*lines, f"Content-Length: {length}", "", "")).encode()


def _request(path, body, key=""):
    content = json.dumps(body).encode()
    return _head(path, len(content), key) + content


async def _send_and_leave(rig, request, seconds):
    _, writer = await asyncio.open_connection("127.0.0.1", rig.port)
    writer.write(request)
    await asyncio.sleep(seconds)
    writer.transport.abort()


async def leave_in_mid_write(rig):
    """Whatever came of a change, its audit row says the same."""
    await rig.set_up()
    count, made = rig.scaled(DISCONNECTS), 0
    rig.simulator.fault = Fault("slow", "param.cgi", delay=0.005)
    for number in range(count):
        write = _request("mcp", tool_call("set_param", {"param": "Image.I0.Name", "value": f"left {number}."}))
        await _send_and_leave(rig, write[: rig.chance.choice((None, None, -20))], rig.chance.uniform(0, 0.03))
        await _send_and_leave(rig, _request("keys.cgi", {"name": f"left {number}."}), rig.chance.uniform(0, 0.004))
        if number % 20 == 19 or number == count - 1:
            await asyncio.sleep(2)
            audit = json.dumps(await rig.get("audit.cgi?outcome=ok&tool=create key&limit=1000"))
            for name in {key["name"] for key in (await rig.get("keys.cgi"))["keys"]} - {"agent"}:
                assert name in audit, f"The key {name!r} was made with no audit row"
                await rig.post("keys.cgi", {"revoke": name})
                made += 1
            sent = [each.args["Image.I0.Name"] for each in rig.simulator.requests if "Image.I0.Name" in each.args]
            audit = json.dumps(await rig.get("audit.cgi?kind=write&tool=set_param&limit=1000"))
            assert sent and all(value in audit for value in sent), "A write reached the camera with no audit row"
    written = len((await rig.get("audit.cgi?kind=write&tool=set_param&limit=1000"))["rows"])
    return f"of {count} each, {written} writes and {made} keys went through, all audited"


async def _hold(port, content, held):
    """It reads nothing, and takes little into its buffer."""
    loop, client = asyncio.get_running_loop(), socket.socket()
    held.append(client)
    client.setblocking(False)
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
    client.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 1400)  # As on Ethernet, which keeps the buffers small.
    with suppress(OSError):
        async with asyncio.timeout(20):
            await loop.sock_connect(client, ("127.0.0.1", port))
            await loop.sock_sendall(client, content)


async def _crowd(rig, content_for):
    """A thousand connections on each listener, while good clients read and write on both."""
    await rig.set_up()
    ledger, held, waits = Ledger(rig), [], []
    await ledger.each_once()
    before, content = rig.peak_mb, content_for(rig.key)
    try:
        for _ in range(CONNECTIONS // 25):
            await asyncio.gather(*(_hold(port, content, held) for port in (rig.port, rig.direct_port) * 25))
            for key in (None, rig.key):
                started = time.monotonic()
                await rig.call("get_time", key=key)
                waits.append(time.monotonic() - started)
        await ledger.each_once()
        await ledger.verify()
    finally:
        for client in held:
            client.close()
    growth = rig.peak_mb - before
    assert growth < MOST_GROWTH_MB, f"It grew by {growth:.0f} MB"
    return f"{len(held):,} held; {len(waits)} good calls, the slowest {max(waits):.2f} s; grew by {growth:.0f} MB"


async def hold_idle(rig):
    return await _crowd(rig, lambda _key: b"")


async def hold_unfinished_headers(rig):
    return await _crowd(rig, lambda _key: b"POST /mcp HTTP/1.1\r\n" + (b"X-Filler: " + b"x" * 8000 + b"\r\n") * 50)


async def hold_unfinished_bodies(rig):
    return await _crowd(rig, lambda key: _head("mcp", 1_000_000, key) + b" " * 500_000)


async def hold_unread_replies(rig):
    return await _crowd(rig, lambda key: _request("mcp", {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}, key))


async def send_slowly(rig):
    await rig.set_up()
    reader, writer = await asyncio.open_connection("127.0.0.1", rig.direct_port)
    for byte in (request := _request("mcp", tool_call("get_time", {}), rig.key)):
        writer.write(bytes([byte]))
        await asyncio.sleep(0.03)
    assert b" 200 " in await reader.readline()
    writer.close()
    return f"{len(request)} bytes, one at a time, are answered"


async def bad_keys(rig):
    await rig.set_up()
    ledger, statuses, count = Ledger(rig), Counter(), rig.scaled(BAD_KEYS)
    await ledger.each_once()
    before, numbers, url = rig.peak_mb, iter(range(count)), f"http://127.0.0.1:{rig.direct_port}/mcp"

    async def knock(http):
        for number in numbers:
            async with http.post(url, data=b"{}", headers=JSON | {"X-EdgeMCP-Key": f"emcp_{number}"}) as response:
                await response.read()
                statuses[response.status] += 1
            if number % 1000 == 0:
                await rig.call("get_time", key=rig.key)
                await ledger.camera_write()

    async with aiohttp.ClientSession() as http:
        await asyncio.gather(*(knock(http) for _ in range(8)))
    growth = rig.peak_mb - before
    await rig.stop()
    await rig.start()
    floods = (await rig.get("audit.cgi?kind=flood&limit=1000"))["rows"]
    assert statuses.keys() <= {401, 429} and sum(row["count"] for row in floods) == count, (statuses, floods)
    await ledger.verify()
    assert growth < MOST_GROWTH_MB, f"It grew by {growth:.0f} MB"
    kept = ledger.acknowledged["camera write"]
    return f"{count:,} refused, counted in {len(floods)} rows; all {kept} writes' rows kept; grew by {growth:.0f} MB"
