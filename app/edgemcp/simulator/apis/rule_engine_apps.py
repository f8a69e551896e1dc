"""The legacy analytics applications and vaconfig.cgi. AXIS OS 12 has neither, but `everything` keeps them."""

from typing import ClassVar
from xml.etree.ElementTree import Element

from aiohttp import web

from edgemcp.simulator.apis.applications import Applications
from edgemcp.simulator.apis.event_bus import EventSource
from edgemcp.simulator.app import App, Package
from edgemcp.simulator.device import Api
from edgemcp.simulator.parameters import constant
from edgemcp.simulator.profiles import EVERYTHING
from edgemcp.simulator.topics import Topic, alarm
from edgemcp.simulator.wire import Request, Routes, element, xml_reply

_ENGINE = "tns1:RuleEngine/tnsaxis:"


def _engine(name: str, shape: str, points: list[tuple[float, float]], function: str, parameter: str) -> Element:
    geometry = element(shape, *(element("point", x=x, y=y) for x, y in points))
    named = element("namedObject", element("data", geometry, knownNameType=f"geometry.{shape}"), name=name)
    rule = element("rule", element("parameter", name=parameter, value=name), name="rule_0", function=function)
    return element("ruleEngine", element("namedObjects", named), element("rules", rule))


class _RuleEngineApp(App, EventSource):
    profiles: ClassVar[frozenset[str]] = frozenset()
    topic: ClassVar[Topic]

    @property
    def config_name(self) -> str:
        return self.package.name

    def topics(self) -> list[Topic]:
        return [self.topic]

    def engines(self) -> Element:
        corners = [(0.5, 0.5), (0.5, -0.5), (-0.5, -0.5), (-0.5, 0.5)]
        return _engine("Detection Area", "polygon", corners, "monitor_area", "Include")


class CrossLineDetection(_RuleEngineApp):
    profiles = EVERYTHING
    package = Package("CrossLineDetection", "AXIS Cross Line Detection", version="1.1.5", license="Valid")
    topic = Topic(f"{_ENGINE}CrossLineDetection/linetouched", "Line touched", ("object", "line"), source=("type",))

    def engines(self) -> Element:
        return _engine("CrossLine0", "segment", [(-0.4, 0.1), (0.4, 0.1)], "line_touching", "LineObj")


class DigitalAutotracking(_RuleEngineApp):
    profiles = EVERYTHING
    package = Package("DigitalAutotracking", "AXIS Digital Autotracking")
    topic = alarm(f"{_ENGINE}DigitalAutotracking/tracking", "Tracking", {"camera": "1"})


class Vmd21(_RuleEngineApp):
    profiles = EVERYTHING
    package = Package("VideoMotionDetection", "AXIS Video Motion Detection 2.1", version="2.1.4")
    topic = alarm(f"{_ENGINE}VideoMotionDetection/motion", "Motion", {"areaid": "0"})


class Vmd3(_RuleEngineApp):
    profiles = EVERYTHING
    package = Package("VMD3", "AXIS Video Motion Detection 3", version="3.2.0")
    topic = alarm(f"{_ENGINE}VMD3/vmd3_video_1", "VMD 3", {"areaid": "0"})
    config_name = "VideoMotionDetection3"

    def engines(self) -> Element:
        return element("ruleEngines", super().engines())


class VaConfig(Api):
    profiles = frozenset({"everything", "minimal"})

    def install(self) -> None:
        group = "Properties.EmbeddedDevelopment.RuleEngine"
        self.device.parameters.define(group, {"MultiConfiguration": constant("yes")})

    def routes(self) -> Routes:
        return {"/axis-cgi/vaconfig.cgi": self._handle}

    def _handle(self, request: Request) -> web.Response:
        if request.args.get("action") != "get" or "name" not in request.args:
            return _error("bad_request", "The request is not valid")
        installed = self.device.api(Applications).installed()
        for app in (api for api in self.device.apis.values() if isinstance(api, _RuleEngineApp)):
            if app.config_name == request.args["name"] and app.package.name in installed:
                config = element("config", element("application", app.engines(), name=app.package.name), version="1.0")
                return xml_reply(element("reply", config, result="ok"))
        return _error("no_such_application", "The application does not exist")


def _error(kind: str, message: str) -> web.Response:
    return xml_reply(element("reply", element("error", type=kind, message=message), result="error"))
