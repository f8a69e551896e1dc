"""A real `edgemcp fleet` process that keeps the journals of 100 cameras. The cameras run in this one. Linux only."""

import asyncio
import tempfile
import time
from contextlib import AsyncExitStack
from pathlib import Path

import aiohttp

from benchmarks.measures import call, cpu_seconds, peak_mb
from edgemcp.cli.fleet import allow_many_connections
from edgemcp.demo.site import recording_camera
from edgemcp.simulator.apis.object_analytics import ObjectAnalytics
from tests.support.agent import config_for
from tests.support.fleet import keyed_clients
from tests.support.process import PROGRAM, running
from tests.support.server import server_for

JOURNALED, BY_KEY, SECONDS = 100, 10, 60
SETTLING_SECONDS = 45
"""After its start a journal reads the camera's event declarations more often."""


async def start_cameras(stack, folder):
    """Writes the inventory. Returns the cameras whose journals the fleet keeps, and the secrets."""
    cameras = [recording_camera(number) for number in range(JOURNALED + BY_KEY)]
    rows, secrets = ["name,url,password_env,key_env,journal"], {"PASSWORD": cameras[0].login.password}
    for number, camera in enumerate(cameras):
        url = await stack.enter_async_context(camera.serving())
        if number < JOURNALED:
            rows.append(f"Camera {number},{url},PASSWORD,,yes")
            continue
        edge = await stack.enter_async_context(
            server_for(config_for(camera, url, folder / f"edge{number}", level=None))
        )
        clients = await keyed_clients(edge)
        secrets[f"KEY{number}"] = await clients.key("fleet")
        rows.append(f"Camera {number},{clients.url},,KEY{number},")
    (folder / "cameras.csv").write_text("\n".join(rows))
    return cameras[:JOURNALED], secrets


async def count_listening(http, url):
    status = await (await http.get(url.removesuffix("mcp") + "status.cgi")).json()
    return sum(each["listening"] for each in status["journals"])


async def measure(folder):
    async with AsyncExitStack() as stack:
        cameras, secrets = await start_cameras(stack, folder)
        command = (PROGRAM, "fleet", folder / "cameras.csv", "--port", 0, "--data", folder / "fleet")
        fleet, url = await stack.enter_async_context(running(*command, **secrets))
        log = asyncio.create_task(fleet.stderr.read())  # A full pipe would stop the fleet.
        stack.push_async_callback(asyncio.wait, [log])
        stack.callback(log.cancel)
        http, started = await stack.enter_async_context(aiohttp.ClientSession()), time.monotonic()
        print(f"\n{JOURNALED} cameras whose journals the fleet keeps, and {BY_KEY} by key")
        async with asyncio.timeout(300):
            while await count_listening(http, url) < JOURNALED:
                await asyncio.sleep(2)
        print(f"  all are listened to after {time.monotonic() - started:.0f} s, {cpu_seconds(fleet.pid):.1f} s of CPU")
        await asyncio.sleep(SETTLING_SECONDS)

        started, cpu = time.monotonic(), cpu_seconds(fleet.pid)
        for second in range(SECONDS):
            for is_active in (True, False):
                cameras[second].device.api(ObjectAnalytics).trigger(1, active=is_active)
            await asyncio.sleep(started + second + 1 - time.monotonic())
        share = (cpu_seconds(fleet.pid) - cpu) / (time.monotonic() - started)
        print(f"  an event a second: {share:.1%} of a core, {peak_mb(fleet.pid):.0f} MB peak")

        started, cpu = time.monotonic(), cpu_seconds(fleet.pid)
        counts = (await call(http, url, "fleet_query", {"tool": "get_device_info"}))["counts"]
        print(
            f"  fleet_query: {time.monotonic() - started:.1f} s, {cpu_seconds(fleet.pid) - cpu:.1f} s of CPU, {counts}"
        )
        assert counts["results"] == JOURNALED + BY_KEY, counts
        for number in range(0, SECONDS, 3):  # Asking all would pass the limit of calls a minute.
            found = await call(http, url, "events_search", {"device": f"Camera {number}", "start": "-1h"})
            assert len(found["events"]) == 1, found
        print(f"  each camera that was asked has its one event; {peak_mb(fleet.pid):.0f} MB peak")


def main():
    allow_many_connections()
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(measure(Path(scratch)))


if __name__ == "__main__":
    main()
