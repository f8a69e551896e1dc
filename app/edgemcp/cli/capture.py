"""`edgemcp capture`: the self-test's traffic, as a file that the simulator replays."""

import asyncio
import json
import re
from argparse import Namespace
from itertools import count
from pathlib import Path

from edgemcp import __version__
from edgemcp.camera.device.system import read_identity
from edgemcp.camera.parts import attempt
from edgemcp.cli.assembly import open_core
from edgemcp.cli.config import Config, config_from
from edgemcp.cli.selftest import summary, verdicts_with_progress
from edgemcp.diagnostics.scrub import Line, scrub
from edgemcp.diagnostics.selftest import Status, Verdict
from edgemcp.errors import Code, EdgeError
from edgemcp.vapix.client import Camera
from edgemcp.vapix.exchange import Reply
from edgemcp.vapix.parameters.param_cgi import list_parameters


def record(camera: Camera) -> list[Reply]:
    """A list that grows by each reply that this camera gives from now on."""
    replies: list[Reply] = []
    camera.watch(replies.append)
    return replies


async def _model_and_firmware(camera: Camera) -> tuple[str | None, str | None]:
    identity = await attempt(read_identity(camera))
    if not isinstance(identity, EdgeError):
        return identity.get("ProdNbr"), identity.get("Version")
    model, firmware = "Brand.ProdNbr", "Properties.Firmware.Version"
    listed = await attempt(list_parameters(camera, model, firmware))
    return (None, None) if isinstance(listed, EdgeError) else (listed.values.get(model), listed.values.get(firmware))


async def capture(config: Config) -> tuple[list[Line], list[Verdict]]:
    async with open_core(config) as core:
        camera = core.camera
        replies = record(camera)
        verdicts = [verdict async for verdict in verdicts_with_progress(core)]
        model, firmware = await _model_and_firmware(camera)
        target = config.target(core.store.current)
        user = target.credentials.user if target else ""
        lines = scrub(replies, camera.secrets, user=user, host=camera.url.host or "")
    # A request that got no whole reply has no line, so the header is all that tells of it.
    failed = {verdict.tool: verdict.code for verdict in verdicts if verdict.status is Status.FAILED}
    return [
        {"device": model, "firmware": firmware, "source": f"EdgeMCP {__version__}", "failed": failed},
        *lines,
    ], verdicts


def _free_name(header: Line) -> Path:
    stem = "-".join(
        re.sub(r"[^\w.]+", "-", header[key] or "unknown")[:40].strip(".-") for key in ("device", "firmware")
    )
    names = (Path(f"{stem}{f'-{number}' if number > 1 else ''}.jsonl") for number in count(1))
    return next(name for name in names if not name.exists())


def run(options: Namespace) -> int:
    chosen: Path | None = options.output
    if chosen and (chosen.exists() or not chosen.parent.is_dir()):
        problem = "exists already" if chosen.exists() else "is in no existing folder"
        raise EdgeError(Code.INVALID_ARGUMENT, f"{chosen} {problem}; choose another name.")
    lines, verdicts = asyncio.run(capture(config_from(options)))
    path = chosen or _free_name(lines[0])
    try:
        with path.open("x", encoding="utf-8") as file:
            file.writelines(f"{json.dumps(line)}\n" for line in lines)
    except OSError as error:
        raise EdgeError(Code.INVALID_ARGUMENT, f"The capture cannot be saved as {path}: {error.strerror}.") from error
    print(
        f"{summary(verdicts)}\nSaved {len(lines) - 1} exchanges as {path}.\n\n"
        "Read the file before you share it. Secrets, identifiers, pictures and log messages are taken out where they\n"
        "are recognised. Private IP addresses and the names that you gave to presets, scenarios and so on remain.\n\n"
        f"To replay it: edgemcp simulate --replay {path}"
    )
    return 0
