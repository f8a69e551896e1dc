"""The REST API for the persistent log and for writing to the system log."""

from edgemcp.simulator.apis.logs import Logs
from edgemcp.simulator.json_cgi import Params
from edgemcp.simulator.rest import Operations, RestApi, text

_LEVELS = ("EMERG", "ALERT", "CRIT", "ERR", "WARNING", "NOTICE", "INFO")


class LogConfig(RestApi):
    rest_id = "log"
    beta_in = frozenset({"q1656"})

    def install(self) -> None:
        self.state = {"persistent": {"enabled": False}}

    def operations(self) -> Operations:
        return {
            "PATCH persistent/enabled": lambda body: self.state["persistent"].update(enabled=body.get("data", bool)),
            "POST persistent/clearLog": self._clear,
            "POST writeMessage": self._write,
        }

    def _clear(self, body: Params) -> None:
        body.object("data")

    def _write(self, body: Params) -> None:
        data = body.object("data")
        message = text(data, "msg", r".{0,4096}")
        severity = data.get("severity", int, between=(0, 7)) if "severity" in data else 6
        if severity < len(_LEVELS):  # The system log has no debug lines.
            self.device.api(Logs).append("log-api", message, _LEVELS[severity])
