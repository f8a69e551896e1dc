"""The firewall, the rule on unsigned applications, and parameters that only a hardening check reads."""

from aiohttp import web

from edgemcp.simulator.device import Api
from edgemcp.simulator.parameters import Parameter, admin_only, choice, yes_no
from edgemcp.simulator.profiles import EVERYTHING, MODERN
from edgemcp.simulator.rest import RestApi
from edgemcp.simulator.wire import Request, Routes, element, xml_reply


class Firewall(RestApi):
    rest_id = "firewall"

    def install(self) -> None:
        self.state = {"activated": True, "conf": {"rules": {"activeDefaultPolicy": "ACCEPT", "activeRules": []}}}


class ApplicationPolicy(Api):
    def install(self) -> None:
        self.state = {"AllowUnsigned": "false" if self.device.profile.name in MODERN else "true"}

    def routes(self) -> Routes:
        return {"/axis-cgi/applications/config.cgi": self._config}

    def _config(self, request: Request) -> web.Response:
        name = request.args.get("name", "")
        if request.args.get("action") != "get" or name not in self.state:
            return xml_reply(element("reply", element("error", type=1, message="Invalid argument"), result="error"))
        return xml_reply(element("reply", element("param", name=name, value=self.state[name]), result="ok"))


class HardeningParameters(Api):
    def install(self) -> None:
        login = Parameter("password", boolean=("anonymous", "password"))
        groups = {
            "API.RemoteSyslog1": {
                "Enabled": Parameter("false", boolean=("true", "false")),
                "Server1.Address": Parameter(""),
                "Server1.Protocol": choice("TLS", "UDP TCP TLS"),
                "Server2.Address": Parameter(""),
                "Server2.Protocol": choice("TLS", "UDP TCP TLS"),
            },
            "Network": {"RTSP.ProtViewer": login, "ZeroConf.Enabled": yes_no("yes")},
            "System": {"WebInterfaceDisabled": yes_no("no"), "AccessLog": Parameter("Off", boolean=("On", "Off"))},
            "WebService": {"DiscoveryMode.Discoverable": Parameter("Yes", boolean=("Yes", "No"))},
        }
        if self.device.profile.name in EVERYTHING:
            groups["PTZ"] = {"BoaProtPTZOperator": login}
        for group, members in groups.items():
            self.device.parameters.define(group, admin_only(members))
