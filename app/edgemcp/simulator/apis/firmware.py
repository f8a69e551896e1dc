"""firmwaremanagement.cgi: status, reboot and factory default."""

from edgemcp.simulator.device import Api
from edgemcp.simulator.json_cgi import ErrorCodes, JsonCgi, Params
from edgemcp.simulator.parameters import constant
from edgemcp.simulator.wire import Routes

_CODES = ErrorCodes(version=417, bad_json=400, method=405, missing=400, invalid=400)


class Firmware(Api):
    discovery = {"fwmgr": "1.8"}

    def install(self) -> None:
        self.device.parameters.define("Properties.FirmwareManagement", {"Version": constant("1.8")})

    def routes(self) -> Routes:
        methods = {"status": self._status, "reboot": self._reboot, "factoryDefault": self._factory_default}
        return {"/axis-cgi/firmwaremanagement.cgi": JsonCgi("1.8", _CODES, methods)}

    def _status(self, _: Params) -> object:
        return {"activeFirmwareVersion": self.device.profile.firmware, "activeFirmwarePart": "7000000001"}

    def _reboot(self, _: Params) -> object:
        self.device.reboot()
        return {}

    def _factory_default(self, params: Params) -> object:
        for name in params.values:
            if name != "factoryDefaultMode":
                raise params.invalid(name)
            params.get(name, str, among=("soft", "hard"))
        self.device.factory_default()
        return self._reboot(params)
