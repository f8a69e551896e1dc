"""ntp.cgi, mdnssd.cgi and network_settings.cgi."""

import asyncio
import re

from aiohttp import web

from edgemcp.simulator.device import Api
from edgemcp.simulator.json_cgi import NETWORK_CODES, JsonCgi, Params
from edgemcp.simulator.parameters import Parameter, yes_no
from edgemcp.simulator.wire import Request, Routes

_MAX_SERVERS = 5
_SERVICE = re.compile(r"_[\w-]+\._(tcp|udp)")
# Name, host number, services.
_NEIGHBOURS = (
    ("AXIS SIM-DOME - Loading bay", 11, ("_axis-video._tcp", "_http._tcp", "_vapix-http._tcp")),
    ("AXIS SIM-HORN - Yard speaker", 12, ("_http._tcp", "_vapix-http._tcp")),
)


class Ntp(Api):
    discovery = {"ntp": "1.5"}

    def install(self) -> None:
        self.state = {
            "enabled": True,
            "NTSEnabled": False,
            "serversSource": "static",
            "staticServers": ["192.0.2.1"],
            "staticNTSKEServers": [],
            "NTSKEServerCACerts": [],
            "minpoll": 6,
            "maxpoll": 10,
        }
        if self.device.profile.is_factory_fresh:
            self.state |= {"serversSource": "DHCP", "staticServers": []}

    def routes(self) -> Routes:
        methods = {"getNTPInfo": self._info, "setNTPClientConfiguration": self._configure}
        return {"/axis-cgi/ntp.cgi": JsonCgi("1.5", NETWORK_CODES, methods)}

    def _info(self, _: Params) -> object:
        servers = self.state["staticNTSKEServers" if self.state["NTSEnabled"] else "staticServers"]
        synced = self.state["enabled"] and bool(servers)
        status = {"synced": synced, "timeToNextSync": 310 if synced else 0, "timeOffset": -0.42 if synced else 0.0}
        return {"client": self.state | {"maxSupportedStaticServers": _MAX_SERVERS, "advertisedServers": []} | status}

    def _configure(self, params: Params) -> object:
        client = self.state | {name: _ntp_setting(params, name) for name in self.state if name in params}
        if client["minpoll"] > client["maxpoll"]:
            raise params.invalid("minpoll")
        self.state = client
        return {}


def _ntp_setting(params: Params, name: str) -> object:
    if name in ("enabled", "NTSEnabled"):
        return params.get(name, bool)
    if name in ("minpoll", "maxpoll"):
        return params.get(name, int, between=(0, 24))
    if name == "serversSource":
        return params.get(name, str, among=("DHCP", "static"))
    items = params.get(name, list)
    pattern = ".*" if name == "NTSKEServerCACerts" else "[A-Za-z0-9.:-]*"
    if len(items) > _MAX_SERVERS or not all(isinstance(item, str) and re.fullmatch(pattern, item) for item in items):
        raise params.invalid(name)
    return [item for item in items if item]


class Mdns(Api):
    """Its state is the Network.Bonjour parameters."""

    discovery = {"mdnssd": "1.1"}

    def install(self) -> None:
        name = f"AXIS {self.device.profile.model} - {self.device.profile.serial}"
        self.device.parameters.define("Network.Bonjour", {"Enabled": yes_no("yes"), "FriendlyName": Parameter(name)})

    def routes(self) -> Routes:
        return {"/axis-cgi/mdnssd.cgi": self._answer}

    async def _answer(self, request: Request) -> web.Response:
        seconds = 0

        def discover(params: Params) -> object:
            nonlocal seconds
            devices = _neighbours(params)
            seconds = params.get("timeout", int, between=(1, 15))
            return {"devices": devices}

        methods = {"getMdnssdInfo": self._info, "setMdnssdConfiguration": self._configure, "discover": discover}
        reply = JsonCgi("1.1", NETWORK_CODES, methods)(request)
        await asyncio.sleep(seconds / self.device.speed)
        return reply

    def _info(self, _: Params) -> dict[str, object]:
        parameters = self.device.parameters
        return {
            "enabled": parameters["Network.Bonjour.Enabled"] == "yes",
            "friendlyName": parameters["Network.Bonjour.FriendlyName"],
        }

    def _configure(self, params: Params) -> object:
        merged = Params(self._info(params) | params.values, params.codes)
        enabled, name = merged.get("enabled", bool), merged.get("friendlyName", str)
        if not 0 < len(name.encode(errors="replace")) <= 48:
            raise params.invalid("friendlyName")
        self.device.parameters["Network.Bonjour.Enabled"] = "yes" if enabled else "no"
        self.device.parameters["Network.Bonjour.FriendlyName"] = name
        return {}


def _neighbours(params: Params) -> list[object]:
    asked = params.get("services", list)
    if not any(isinstance(service, str) and _SERVICE.fullmatch(service) for service in asked):
        raise params.invalid("services")
    return [
        {
            "friendlyName": name,
            "hostname": f"axis-00408c51a0{host}",
            "interface": "eth0",
            "ipv4Addresses": [f"192.0.2.{host}"],
            "ipv6Addresses": [],
            "services": [{"name": service, "port": 80, "txt": f"macaddress:00408c51a0{host}"} for service in found],
        }
        for name, host, services in _NEIGHBOURS
        if (found := [service for service in services if service in asked])
    ]


class NetworkSettings(Api):
    discovery = {"network-settings": "1.37"}

    def routes(self) -> Routes:
        return {"/axis-cgi/network_settings.cgi": JsonCgi("1.37", NETWORK_CODES, {"getNetworkInfo": self._info})}

    def _info(self, _: Params) -> object:
        hostname = f"axis-{self.device.profile.serial.lower()}"
        system = {
            "tcpEcnMode": "acceptAndInitiate",
            "deviceSwitching": {"mode": "auto", "devices": ["eth0"], "activeDevices": ["eth0"]},
            "hostname": {"useDhcpHostname": True, "hostname": hostname, "staticHostname": hostname},
            "resolver": {
                "useDhcpResolverInfo": True,
                "nameServers": ["192.0.2.1"],
                "staticNameServers": [],
                "searchDomains": ["example.net"],
                "staticSearchDomains": [],
                "domainName": "example.net",
                "staticDomainName": "",
            },
            "globalProxies": {"httpProxy": "", "httpsProxy": "", "noProxy": ""},
        }
        return {"system": system, "devices": [self._interface()]}

    def _interface(self) -> object:
        link_local = {"address": "169.254.51.160", "prefixLength": 16, "origin": "linkLocal", "scope": "link"}
        leased = {"address": "192.0.2.10", "prefixLength": 24, "origin": "dhcp", "scope": "global"}
        return {
            "name": "eth0",
            "type": "wired",
            "macAddress": bytes.fromhex(self.device.profile.serial).hex(":"),
            "partOfBridge": "",
            "link": True,
            "state": "up",
            "staticState": "up",
            "wired": {
                "linkMode": "auto",
                "supportedLinkModes": ["auto", "100BaseTX-FD", "1000BaseT-FD"],
                "8021X": {"enabled": False, "status": "Stopped", "mode": "WPA-Enterprise-EAPTLS"},
            },
            "IPv4": {
                "enabled": True,
                "configurationMode": "dhcp",
                "linkLocalMode": "on",
                "addresses": [link_local, leased | {"broadcast": "192.0.2.255"}],
                "staticAddressConfigurations": [{"address": "192.168.0.90", "prefixLength": 24}],
                "defaultRouter": "192.0.2.1",
                "staticDefaultRouter": "192.168.0.1",
            },
            "IPv6": {"enabled": False, "addresses": []},
        }
