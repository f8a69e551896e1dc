"""Sweeps of 50 and 500 cameras by a real `edgemcp fleet` process. The cameras run in this one. Linux only."""

import asyncio
import random
import tempfile
import time
from collections import Counter
from contextlib import AsyncExitStack
from pathlib import Path

import aiohttp

from benchmarks import fleet_journals
from benchmarks.measures import call, cpu_seconds, peak_mb
from edgemcp.cli.fleet import allow_many_connections
from edgemcp.demo.site import recording_camera
from edgemcp.simulator.faults import Fault
from tests.support.process import PROGRAM, running

DELAY, HANGING = 0.1, 0.05
SWEEPS = {
    "fleet_query": {"tool": "get_device_info"},
    "list_devices": {},
    "fleet_compare": {"group": "Time"},
    "fleet_recording_gaps": {"start": "-12h"},
    "fleet_health": {},
}


async def whole_answer(http, url, tool):
    """The section of each camera, and the number of pages."""
    sections, arguments, pages = [], SWEEPS[tool], 0
    while arguments is not None:
        page, pages = await call(http, url, tool, arguments), pages + 1
        for section in page["counts"].keys() - {"differences"}:
            for each in page[section]:
                name = each if isinstance(each, str) else each.get("device") or each["name"]
                sections.append((name, "failed" if section == "devices" and not each["answers"] else section))
        arguments = arguments | {"cursor": page["truncated"]["cursor"]} if "truncated" in page else None
    return sections, pages


async def measure(count, folder):
    names = [f"Camera {number}" for number in range(count)]
    # The last one hangs too, which is the worst case.
    hanging = {names[-1], *random.Random(1).sample(names[:-1], round(count * HANGING + 0.01) - 1)}
    async with AsyncExitStack() as stack:
        rows = ["name,url,password_env"]
        for number, name in enumerate(names):
            camera = recording_camera(number)
            camera.fault = Fault("hang") if name in hanging else Fault("slow", delay=DELAY)
            rows.append(f"{name},{await stack.enter_async_context(camera.serving())},PASSWORD")
        (folder / "cameras.csv").write_text("\n".join(rows))
        command = (PROGRAM, "fleet", folder / "cameras.csv", "--port", 0, "--data", folder)
        fleet, url = await stack.enter_async_context(running(*command, PASSWORD=camera.login.password))
        http = await stack.enter_async_context(aiohttp.ClientSession())
        print(f"\n{count} cameras by login, {len(hanging)} hanging")
        for tool in SWEEPS:
            started, cpu = time.monotonic(), cpu_seconds(fleet.pid)
            sections, pages = await whole_answer(http, url, tool)
            seconds, cpu = time.monotonic() - started, cpu_seconds(fleet.pid) - cpu
            assert sorted(name for name, _ in sections) == sorted(names), "each camera must be there once"
            counts = dict(Counter(section for _, section in sections))
            assert {name for name, section in sections if section == "failed"} == hanging, counts
            print(f"  {tool:22} {seconds:5.1f} s, {cpu:4.1f} s of CPU, {pages} pages, {counts}")
        print(f"  {peak_mb(fleet.pid):.0f} MB peak")


if __name__ == "__main__":
    allow_many_connections()
    for cameras in (50, 500):
        with tempfile.TemporaryDirectory() as scratch:
            asyncio.run(measure(cameras, Path(scratch)))
    fleet_journals.main()
