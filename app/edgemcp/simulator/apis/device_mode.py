"""The REST API for the device mode, which changes at the next boot."""

from edgemcp.simulator.json_cgi import Params
from edgemcp.simulator.profiles import EVERYTHING
from edgemcp.simulator.rest import Operations, RestApi

_MODES = ("fisheye", "double-panorama")


class DeviceMode(RestApi):
    profiles = EVERYTHING
    rest_id = "device-mode"
    beta_in = EVERYTHING

    def install(self) -> None:
        self.state = {"active": _MODES[0], "chosen": _MODES[0], "boot": self.device.boot_id}

    def tree(self) -> object:
        return {
            "activeMode": self._active,
            "mode": self.state["chosen"],
            "restartRequired": self._active != self.state["chosen"],
            "availableModes": {mode: {"id": mode} for mode in _MODES},
        }

    def operations(self) -> Operations:
        return {"PATCH mode": self._choose}

    @property
    def _active(self) -> object:
        return self.state["active" if self.state["boot"] == self.device.boot_id else "chosen"]

    def _choose(self, body: Params) -> None:
        self.state = {
            "active": self._active,
            "chosen": body.get("data", str, among=_MODES),
            "boot": self.device.boot_id,
        }
