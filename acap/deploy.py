"""Uploads the package to a camera, starts it, and follows its log until Ctrl+C."""

import argparse
import asyncio
import sys
from pathlib import Path

from acap.manifest import ROOT, file_name, load
from edgemcp.camera.device.apps import OWN_PACKAGE, install_app, set_app_running
from edgemcp.camera.device.logs import read_system_log
from edgemcp.camera.parts import attempt
from edgemcp.cli.config import Config, config_from
from edgemcp.cli.parser import add_camera_flags
from edgemcp.cli.process import run_until_signal
from edgemcp.errors import EdgeError
from edgemcp.settings import Settings
from edgemcp.vapix.admission import Admission
from edgemcp.vapix.client import Camera


async def _follow(camera: Camera) -> None:
    seen: set[str] = set()
    while True:
        answer = await attempt(read_system_log(camera, OWN_PACKAGE))
        for line in [answer.message] if isinstance(answer, EdgeError) else answer.lines:
            if line not in seen:
                seen.add(line)
                print("".join(filter(str.isprintable, line)), flush=True)
        await asyncio.sleep(2)


async def _deploy(config: Config, name: str, content: bytes, *, follow: bool) -> None:
    camera = Camera(lambda: config.target(Settings())).for_call(None, Admission())
    try:
        print(f"Uploading {name} to {camera.url}", flush=True)
        await install_app(camera, name, content)
        app = (await set_app_running(camera, OWN_PACKAGE, "start"))["after"]
        print(f"EdgeMCP {app.get('Version')} is started: {camera.url}/local/{OWN_PACKAGE}/index.html", flush=True)
        if follow:
            await _follow(camera)
    finally:
        await camera.close()


def main() -> None:
    parser = argparse.ArgumentParser(prog="make deploy", description=__doc__)
    parser.add_argument("eap", nargs="?", type=Path, default=ROOT / "releases" / file_name(load()))
    parser.add_argument("--no-follow", action="store_true", help="end once the app is started")
    parser.set_defaults(data=None, level=None)
    add_camera_flags(parser)
    options = parser.parse_args()
    try:
        config = config_from(options)
        if not config.credentials:
            parser.error("give the camera as CAMERA=..., and its password in EDGEMCP_PASSWORD")
        run_until_signal(_deploy(config, options.eap.name, options.eap.read_bytes(), follow=not options.no_follow))
    except OSError as error:
        sys.exit(f"{options.eap}: {error.strerror}")
    except EdgeError as error:
        sys.exit(f"{error.message} {error.hint}")


if __name__ == "__main__":
    main()
