"""serverreport.cgi, as text. Like a camera's, it masks passwords and shows the SNMP communities in clear."""

import time
from collections import defaultdict

from aiohttp import web

from edgemcp.simulator.apis.logs import Logs
from edgemcp.simulator.device import Api
from edgemcp.simulator.wire import Request, Routes, text_reply


class ServerReport(Api):
    def install(self) -> None:
        self.state = {
            "Lifetime Statistics": "Total Uptime: 12 days\nBoot-up Counter: 9\nRestart Counter: 7",
            "Snapshot of the current processes": "  PID USER       VSZ STAT COMMAND\n    1 root     24m S    init",
            "/proc/meminfo": "MemTotal:        2000000 kB\nMemFree:          900000 kB\nMemAvailable:    1300000 kB",
            "Filesystems status": "Filesystem Size Used Available Use% Mounted on\n/dev/ubi0 900M 90M 810M 10% /opt",
        }
        """The sections that follow no other state."""

    def routes(self) -> Routes:
        return {"/axis-cgi/serverreport.cgi": self._answer}

    def _answer(self, request: Request) -> web.Response:
        if request.args.get("mode", "text") != "text":
            return text_reply("Error: the simulator has only mode=text\n", 400)
        profile, logs = self.device.profile, self.device.api(Logs)
        minutes = int(time.monotonic() - self.device.booted_at) // 60
        sections = {
            "Server Report Start": f"Product: AXIS {profile.model} {profile.product_type}\nSerial No: {profile.serial}",
            "System information": "Linux 5.15.0 #1 SMP PREEMPT aarch64",
            "uptime": f" {time.strftime('%H:%M:%S')} up {minutes} min,  0 users,  load average: 0.41, 0.30, 0.22",
            "System log": "".join(logs.lines("system")),
            "Access log": "".join(logs.lines("access")) + self._parameters(),
            **self.state,
            "Server Report End": "",
        }
        return text_reply("".join(f"\n----- {name} -----\n\n{text}\n" for name, text in sections.items()))

    def _parameters(self) -> str:
        """They have no section heading."""
        tree, groups = self.device.parameters, defaultdict[str, str](str)
        for name, value in tree.values.items():
            group, _, member = name.rpartition(".")
            groups[group] += f'{member:25}= "{"*****" if tree.definitions[name].password else value}"\n'
        return f"\n# Axis Parameter list, {time.asctime()}\n" + "".join(f"\n\n[{g}]\n{t}" for g, t in groups.items())
