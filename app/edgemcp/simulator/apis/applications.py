"""applications/list.cgi and applications/control.cgi. To install an application, subclass `simulator.app.App`."""

from dataclasses import dataclass
from xml.etree.ElementTree import Element

from aiohttp import web

from edgemcp.simulator.apis.logs import Logs
from edgemcp.simulator.device import Api
from edgemcp.simulator.parameters import constant
from edgemcp.simulator.profiles import MODERN
from edgemcp.simulator.wire import Request, Routes, element, text_reply, xml_reply

_OUTCOMES = {"start": "Running", "restart": "Running", "stop": "Stopped", "remove": "Removed"}


@dataclass(frozen=True)
class Package:
    name: str
    nice_name: str
    vendor: str = "Axis Communications"
    version: str = "1.0.0"
    license: str = "None"
    status: str = "Running"
    """At the start: Running or Stopped."""
    bundled: bool = False
    vendor_id: str | None = None


class Applications(Api):
    def install(self) -> None:
        self.state = {"statuses": {}, "uploaded": {}}  # By package name.
        properties = {"EmbeddedDevelopment": constant("yes"), "Version": constant("2.18")}
        self.device.parameters.define("Properties.EmbeddedDevelopment", properties)

    def routes(self) -> Routes:
        return {"/axis-cgi/applications/list.cgi": self._list, "/axis-cgi/applications/control.cgi": self._control}

    def status(self, package: Package) -> str:
        """Running, Stopped or Removed."""
        return str(self.state["statuses"].get(package.name, package.status))

    def add(self, package: Package) -> None:
        """Installs or upgrades. Either way the application is then stopped."""
        self.state["uploaded"][package.name] = package
        self.state["statuses"][package.name] = "Stopped"

    def installed(self) -> dict[str, Package]:
        packages = [getattr(api, "package", None) for api in self.device.apis.values()]
        packages += self.state["uploaded"].values()
        return {each.name: each for each in packages if isinstance(each, Package) and self.status(each) != "Removed"}

    def _list(self, _: Request) -> web.Response:
        packages = sorted(self.installed().items())
        return xml_reply(element("reply", *(self._describe(package) for _, package in packages), result="ok"))

    def _describe(self, package: Package) -> Element:
        return element(
            "application",
            element("Resources", element("Resource", name="DeepLearningProcessor", used="No")),
            Name=package.name,
            NiceName=package.nice_name,
            Vendor=package.vendor,
            Version=package.version,
            Bundled="Yes" if package.bundled else "No",
            Status=self.status(package),
            License=package.license,
            ConfigurationPage=f"local/{package.name}/index.html",
            SignatureStatus="Signed" if package.vendor == Package.vendor else "Unknown",
        )

    def _control(self, request: Request) -> web.Response:
        action, name = request.args.get("action", ""), request.args.get("package", "")
        if code := self._refusal(action, name):
            return text_reply(f"Error: {code}\n")
        self.state["statuses"][name] = _OUTCOMES[action]
        self.device.api(Logs).append(name, f"Status after {action}: {_OUTCOMES[action]}")
        return text_reply("OK\n")

    def _refusal(self, action: str, name: str) -> int | None:
        if action not in _OUTCOMES:
            return 10
        package = self.installed().get(name)
        if package is None:
            return 4 if name else 1
        return {("start", "Running"): 6, ("stop", "Stopped"): 7}.get((action, self.status(package)))


class ApplicationsInDiscovery(Api):
    """AXIS OS 11 has the API without listing it."""

    profiles = MODERN
    discovery = {"application": "1.0"}
