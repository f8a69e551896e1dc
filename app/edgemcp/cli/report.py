"""`edgemcp report`: the handover report of a camera or a site, as one HTML file."""

import asyncio
import os
from argparse import Namespace
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from edgemcp.access import Caller
from edgemcp.catalog.tool import Outcome
from edgemcp.cli.assembly import Core, open_core
from edgemcp.cli.config import Config, config_from
from edgemcp.cli.fleet import open_fleet
from edgemcp.common.json import Json
from edgemcp.errors import Code, EdgeError
from edgemcp.fleet.inventory.reading import read_inventory
from edgemcp.report.page import render
from edgemcp.report.reading import CameraFacts, read_camera
from edgemcp.vapix.connection import DEFAULT_TIMEOUT

_CAMERAS_AT_ONCE = 4
_CALLER = Caller("report", is_limited=False)
"""A site's report makes more calls than the rate limits allow an agent."""


async def _read(core: Core, name: str, where: Json, days: int) -> CameraFacts:
    async def call(tool: str, arguments: Json) -> Outcome:
        return await core.dispatcher.call(_CALLER, tool, arguments | where)

    return await read_camera(name, call, days)


async def _read_one(config: Config, days: int) -> list[CameraFacts]:
    async with open_core(config) as core:
        target = config.target(core.store.current)
        if target is None:
            hint = "Give --camera with its password in EDGEMCP_PASSWORD, or --inventory."
            raise EdgeError(Code.INVALID_ARGUMENT, "There is no camera to report on.", hint)
        return [await _read(core, str(target.url.host), {}, days)]


async def _read_site(options: Namespace) -> list[CameraFacts]:
    is_typed = options.camera and options.camera != os.environ.get("EDGEMCP_CAMERA")
    if is_typed or options.fingerprint or options.ca_file or options.insecure:
        message = "--inventory names the cameras and their certificates. Leave out the flags for one camera."
        raise EdgeError(Code.INVALID_ARGUMENT, message)
    # A report only reads, so it starts no journal or monitor and goes on with no unfinished job.
    entries = [replace(each, journal=False) for each in read_inventory(options.inventory, options.secrets)]
    data = (options.data or Path("~/.edgemcp/fleet")).expanduser()
    slots = asyncio.Semaphore(_CAMERAS_AT_ONCE)
    config = Config(data, options.level, timeout=options.timeout or DEFAULT_TIMEOUT)
    async with open_fleet(config, entries, resumes_jobs=False) as core:

        async def read(name: str) -> CameraFacts:
            async with slots:
                return await _read(core, name, {"device": name}, options.days)

        return await asyncio.gather(*(read(entry.name) for entry in entries))


def _save(page: bytes, path: Path) -> None:
    try:
        with path.open("xb") as file:
            file.write(page)
    except OSError as error:
        raise EdgeError(Code.INVALID_ARGUMENT, f"The report cannot be saved as {path}: {error.strerror}.") from error


def run(options: Namespace) -> int:
    now = datetime.now(UTC).astimezone()
    path = options.output or Path(f"handover-{now:%Y%m%d-%H%M%S}.html")
    if os.path.lexists(path):
        raise EdgeError(Code.INVALID_ARGUMENT, f"{path} exists already, and is never overwritten.")
    if not path.parent.is_dir():
        raise EdgeError(Code.INVALID_ARGUMENT, f"There is no folder {path.parent}.")
    cameras = asyncio.run(_read_site(options) if options.inventory else _read_one(config_from(options), options.days))
    if all(camera.identity.is_error and camera.settings.is_error for camera in cameras):
        error = cameras[0].identity.data
        raise EdgeError(Code(error["code"]), f"No camera could be read. {error['message']}", error["hint"])
    title = options.title or (options.inventory.stem if options.inventory else cameras[0].name)
    _save(render(title, cameras, now), path)
    print(f"Saved {path}.")
    for camera in cameras:
        if camera.unread:
            print(f"{camera.name}: not read, or only in part: {', '.join(camera.unread)}.")
    return 0
