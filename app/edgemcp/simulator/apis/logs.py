"""systemlog.cgi, admin/systemlog.cgi, accesslog.cgi and auditlog.cgi."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from aiohttp import web

from edgemcp.simulator.apis.clock import Clock
from edgemcp.simulator.device import Api
from edgemcp.simulator.profiles import MODERN
from edgemcp.simulator.wire import Request, Routes, text_reply

_KEPT = 2000
# Minutes ago, level, program, text.
_SYSTEM = (
    (180, "INFO", "systemd[1]", "Started Network Time Service."),
    (179, "NOTICE", "netd[402]", "eth0: link is up, 1000 Mbit/s full duplex"),
    (178, "INFO", "chronyd[455]", "Selected source 192.0.2.1"),
    (95, "WARNING", "monolith[610]", "Client 192.0.2.7 reads too slowly, dropping frames"),
    (40, "ERR", "actionengined[702]", "Could not connect to recipient 192.0.2.40: timeout"),
    (12, "INFO", "systemd[1]", "Finished Rotate log files."),
)
_ACCESS = (
    (120, "NOTICE", "monolith", "RTSP video/x-h264 session created from 192.0.2.7"),
    (55, "WARNING", "httpd[520]", "Failed password for operator from 192.0.2.23"),
    (20, "NOTICE", "monolith", "HTTP image/jpeg session created from 192.0.2.7"),
)
_AUDIT = (
    (181, "INFO", "fwmgr[390]", "Entity Management: Upgrade completed."),
    (55, "INFO", "httpd[520]", "Authentication: operator@192.0.2.23 Authentication failed (HTTP)."),
    (30, "INFO", "sshd-session[811]", "Authentication: root@192.0.2.7 Authentication successful (SSH)."),
)


@dataclass(frozen=True)
class _Entry:
    time: datetime
    level: str
    program: str
    text: str


class Logs(Api):
    def install(self) -> None:
        now = self.device.now()
        self.state = {
            name: [_Entry(now - timedelta(minutes=minutes), *rest) for minutes, *rest in history]
            for name, history in (("system", _SYSTEM), ("access", _ACCESS), ("audit", _AUDIT))
        }

    def routes(self) -> Routes:
        return {
            "/axis-cgi/systemlog.cgi": self._system,
            "/axis-cgi/admin/systemlog.cgi": self._system,
            "/axis-cgi/accesslog.cgi": lambda _: _page("Access log", self.lines("access")),
        }

    def lines(self, log: str) -> list[str]:
        return [self._line(entry) for entry in self.state[log]]

    def append(self, program: str, text: str, level: str = "INFO") -> None:
        """Add a line to the system log. `program` is a name, with or without `[pid]`."""
        entry = _Entry(self.device.now(), level, program, " ".join(text.splitlines()))
        self.state["system"] = [*self.state["system"], entry][-_KEPT:]

    def _system(self, request: Request) -> web.Response:
        title, entries = "System log", self.state["system"]
        if "/admin/" in request.path and (app := request.args.get("appname")):
            title = f"Contents of SYSTEM_LOG for '{app}'"
            entries = [entry for entry in entries if entry.program.partition("[")[0] == app]
        text = request.args.get("text", "")
        if text and not (text.isascii() and text.isalnum()):
            return text_reply("Error: text takes only letters and digits\n", 400)
        return _page(title, (line for line in map(self._line, entries) if text in line))

    def _line(self, entry: _Entry) -> str:
        time = self.device.api(Clock).local(entry.time).isoformat(timespec="milliseconds")
        return f"{time} axis-{self.device.profile.serial.lower()} [ {entry.level:7} ] {entry.program}: {entry.text}\n"


class AuditLog(Api):
    profiles = MODERN
    discovery = {"audit-log": "1.0"}

    def routes(self) -> Routes:
        return {"/axis-cgi/auditlog.cgi": self._answer}

    def _answer(self, request: Request) -> web.Response:
        if request.method != "GET":
            return text_reply("Bad Request\n", 400)
        if request.query.get("version") == "true":
            return text_reply("1.0.0\n")
        lines, tail = self.device.api(Logs).lines("audit"), request.query.get("tail", "")
        return text_reply("".join(lines[-int(tail) :] if tail.isdecimal() and len(tail) < 10 else lines))


def _page(title: str, lines: Iterable[str]) -> web.Response:
    return text_reply(f"\n----- {title} -----\n\n\n{''.join(lines)}")
