"""The server as it runs on a camera."""

import logging
import os
import syslog
from pathlib import Path

from edgemcp import __version__
from edgemcp.cli.assembly import open_core
from edgemcp.cli.config import Config
from edgemcp.cli.listeners import serving
from edgemcp.cli.process import forever, log_to, run_until_signal
from edgemcp.web.listener import ADMIN_PORT

_PRIORITIES = {"INFO": syslog.LOG_INFO, "WARNING": syslog.LOG_WARNING}

log = logging.getLogger("edgemcp")


class Syslog(logging.Handler):
    """Through libc, which connects anew as needed and never fails."""

    def emit(self, record: logging.LogRecord) -> None:
        syslog.syslog(_PRIORITIES.get(record.levelname, syslog.LOG_ERR), self.format(record))


async def _serve() -> None:

    # AXIS OS is not known to set HTTP_PORT, but other hosts of camera apps do.
    other = os.environ.get("HTTP_PORT", "")
    more_ports = [int(other)] if other.isdecimal() and 0 < int(other) < 65536 else []
    async with open_core(Config(Path.cwd() / "localdata", on_camera=True)) as core:
        log_to(Syslog(), core.secrets)
        async with serving(core, ADMIN_PORT, None, more_ports), core.journaling():
            log.info("EdgeMCP %s is serving at the level '%s'", __version__, core.safeguards.policy.level())
            await forever()


def run() -> int:
    return run_until_signal(_serve())
