"""What the device says about itself: basicdeviceinfo.cgi, apidiscovery.cgi and systemready.cgi."""

import time
from fnmatch import fnmatchcase

from edgemcp.simulator.device import Api
from edgemcp.simulator.json_cgi import ErrorCodes, JsonCgi, Params
from edgemcp.simulator.parameters import constant
from edgemcp.simulator.wire import Routes

_CODES = ErrorCodes(version=2003, bad_json=4000, method=2004, missing=4002, invalid=1000)


class BasicDeviceInfo(Api):
    discovery = {"basic-device-info": "1.3"}

    def install(self) -> None:
        profile = self.device.profile
        brand = {
            "Brand": "AXIS",
            "ProdFullName": f"AXIS {profile.model} {profile.product_type}",
            "ProdNbr": profile.model,
            "ProdShortName": f"AXIS {profile.model}",
            "ProdType": profile.product_type,
            "ProdVariant": "",
            "WebURL": "https://www.axis.com",
        }
        system = {
            "Architecture": "aarch64",
            "HardwareID": "900.1",
            "SerialNumber": profile.serial,
            "Soc": "Axis Artpec-8",
        }
        firmware = {"BuildDate": "Mar 03 2026 09:00", "Version": profile.firmware}
        self._properties = brand | system | firmware | {"SocSerialNumber": "00000000-00000001"}
        for group, values in (("Brand", brand), ("Properties.System", system), ("Properties.Firmware", firmware)):
            self.device.parameters.define(group, {name: constant(value) for name, value in values.items()})

    def routes(self) -> Routes:
        if self.device.profile.is_legacy:
            return {}
        methods = {"getAllProperties": lambda _: {"propertyList": self._properties}, "getProperties": self._some}
        return {"/axis-cgi/basicdeviceinfo.cgi": JsonCgi("1.3", _CODES, methods, echoes_method=False)}

    def _some(self, params: Params) -> object:
        names = params.get("propertyList", list)
        if not all(isinstance(name, str) and name in self._properties for name in names):
            raise params.invalid("propertyList")
        return {"propertyList": {name: self._properties[name] for name in names}}


class ApiDiscovery(Api):
    discovery = {"api-discovery": "1.1"}

    def routes(self) -> Routes:
        if self.device.profile.is_legacy:
            return {}
        return {"/axis-cgi/apidiscovery.cgi": JsonCgi("1.1", _CODES, {"getApiList": self._list})}

    def _list(self, params: Params) -> object:
        pattern = params.get("id", str) if "id" in params else "*"
        return {
            "apiList": [
                {"id": name, "version": version, "name": name.replace("-", " ").title(), "status": "official"}
                for api in self.device.apis.values()
                for name, version in api.discovery.items()
                if fnmatchcase(name, pattern)
            ]
        }


class SystemReady(Api):
    discovery = {"systemready": "1.4"}

    def routes(self) -> Routes:
        if self.device.profile.is_legacy:
            return {}
        codes = ErrorCodes(version=9000, bad_json=9000, method=9000, missing=1000, invalid=1000)
        return {"/axis-cgi/systemready.cgi": JsonCgi("1.5", codes, {"systemready": self._ready})}

    def _ready(self, _: Params) -> object:
        return {
            "systemready": "yes",
            "needsetup": "no",
            "uptime": str(int(time.monotonic() - self.device.booted_at)),
            "bootid": self.device.boot_id,
            "passphrasepolicy": "none",
        }
