"""The size of the package in releases/, and how long its launcher takes to answer under qemu. Needs root."""

import asyncio
import os
import statistics
import tempfile
import time
from pathlib import Path

import aiohttp

from acap.manifest import file_name, load
from acap.verify import Package, summary
from benchmarks.clients import Client
from benchmarks.measures import cpu_seconds
from edgemcp.web.listener import ADMIN_PORT
from tests.support import stand_in
from tests.support.process import ROOT

STARTS = 5


async def main(eap, root):
    print(summary(Package.read(eap)))
    stand_in.build_root(root, eap)
    launcher = stand_in.inside(root, f"/{stand_in.HOME}/edgemcp")
    times = []
    for _ in range(STARTS):
        started = time.monotonic()
        starting = stand_in.child(*launcher, env={"PATH": os.defpath, "QEMU_CPU": "cortex-a53"})
        async with starting as app, aiohttp.ClientSession() as http:
            await Client(http, f"http://127.0.0.1:{ADMIN_PORT}/mcp", app.pid).first_answer()
            times.append((time.monotonic() - started, cpu_seconds(app.pid)))
    seconds, cpu = map(statistics.median, zip(*times, strict=True))
    print(f"start to first answer under qemu: {seconds:.1f} s, {cpu:.1f} s of CPU")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        asyncio.run(main(ROOT / "releases" / file_name(load()), Path(folder) / "root"))
