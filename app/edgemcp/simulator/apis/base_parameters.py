"""The network, web server and SNMP parameters that belong to no other API."""

from edgemcp.simulator.device import Api
from edgemcp.simulator.parameters import Parameter, admin_only, choice, integer, yes_no


def _port(default: int) -> Parameter:
    return integer(default, 1, 65535)


class BaseParameters(Api):
    def install(self) -> None:
        profile = self.device.profile
        groups = {
            "Network": {
                "BootProto": choice("dhcp", "dhcp none"),
                "HostName": Parameter(f"axis-{profile.serial.lower()}"),
                "HTTP.AuthenticationPolicy": choice("recommended", "basic digest basic_digest recommended"),
                "RTSP.Enabled": yes_no("yes"),
                "RTSP.Port": _port(554),
                "RTSPS.Enabled": yes_no("no"),
                "RTSPS.Port": _port(322),
                "SSH.Enabled": yes_no("no"),
                "UPnP.Enabled": yes_no("no"),
                "UPnP.FriendlyName": Parameter(f"AXIS {profile.model} - {profile.serial}"),
            },
            "HTTPS": {"Enabled": yes_no("yes"), "Port": _port(443)},
            "System": {
                "BoaPort": _port(80),
                "BoaProtViewer": Parameter("password", boolean=("anonymous", "password")),
                "RootPwdSet": yes_no("yes"),
            },
            "System.BoaGroupPolicy": dict.fromkeys(("admin", "operator", "viewer"), choice("both", "http https both")),
            "System.PreventDoSAttack": {
                "ActivatePasswordThrottling": Parameter("On", boolean=("On", "Off")),
                "DoSBlockingPeriod": integer(10, 1, 3600),
                "DoSPageCount": integer(20, 1, 1000),
                "DoSPageInterval": integer(1, 1, 3600),
                "DoSSiteCount": integer(20, 1, 1000),
                "DoSSiteInterval": integer(1, 1, 3600),
            },
            # Cameras list the communities in clear and type them as plain strings.
            "SNMP": {
                **dict.fromkeys(("Enabled", "InitialUserPasswdSet", "V1", "V2c", "V3", "Trap.Enabled"), yes_no("no")),
                "InitialUserPasswd": Parameter("*****"),
                "V1ReadCommunity": Parameter("sim-read-community"),
                "V1WriteCommunity": Parameter("sim-write-community"),
                "Trap.T0.Address": Parameter(""),
                "Trap.T0.Community": Parameter("sim-trap-community"),
            },
            "RemoteService": {
                "Enabled": choice("oneclick", "yes no oneclick"),
                "ProxyLogin": Parameter("proxy-user"),
                "ProxyPassword": Parameter("sim-proxy-password", password=True),
            },
        }
        for group, members in groups.items():
            self.device.parameters.define(group, admin_only(members))
