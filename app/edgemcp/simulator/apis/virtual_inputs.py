"""The virtual inputs. Their state can be read only from events."""

import asyncio
import time
from functools import partial
from xml.etree.ElementTree import Element

from aiohttp import web

from edgemcp.simulator.apis.event_bus import EventBus, EventSource
from edgemcp.simulator.device import Api
from edgemcp.simulator.parameters import constant
from edgemcp.simulator.topics import Notification, Topic
from edgemcp.simulator.wire import Request, Routes, element, xml_reply

TOPIC = "tns1:Device/tnsaxis:IO/VirtualInput"
_PORTS = tuple(str(port) for port in range(1, 65))


class VirtualInputs(Api, EventSource):
    state: dict[str, float]
    """The active ports, and the monotonic time at which each was last activated."""

    def install(self) -> None:
        self.state = {}
        self.device.parameters.define("Properties.VirtualInput", {"VirtualInput": constant("yes")})

    def routes(self) -> Routes:
        return {
            "/axis-cgi/virtualinput/activate.cgi": partial(self._handle, active=True),
            "/axis-cgi/virtualinput/deactivate.cgi": partial(self._handle, active=False),
        }

    def topics(self) -> list[Topic]:
        states = [({"port": port}, str(int(port in self.state))) for port in _PORTS]
        return [Topic(TOPIC, "Virtual input", ("active",), states)]

    def switch(self, port: str, *, active: bool) -> bool:
        """Sets the port and returns whether that changed it."""
        changed = (self.state.pop(port, None) is not None) != active
        if active:
            self.state[port] = time.monotonic()
        if changed:
            event = Notification(TOPIC, {"active": str(int(active))}, {"port": port}, self.device.now(), "Changed")
            self.device.api(EventBus).publish(event)
        return changed

    def _handle(self, request: Request, *, active: bool) -> web.Response:
        args = request.args
        if "schemaversion" not in args or "port" not in args:
            return _failure(10, "A required argument is missing")
        if args["schemaversion"] != "1":
            return _failure(30, "The schema version is not supported")
        if (port := args["port"]) not in _PORTS:
            return _failure(20, "The port does not exist")
        duration = args.get("duration") if active else None
        if duration is not None and not (duration.isdecimal() and len(duration) < 10 and int(duration)):
            return _failure(50, "The duration is invalid")
        changed = element("StateChanged", str(self.switch(port, active=active)).lower())
        if duration:
            seconds = int(duration) / self.device.speed
            asyncio.get_running_loop().call_later(seconds, self._expire, port, self.state[port])
        return _reply(element("Success", element("ActivateSuccess" if active else "DeactivateSuccess", changed)))

    def _expire(self, port: str, activated: float) -> None:
        if self.device.api(VirtualInputs) is self and self.state.get(port) == activated:
            self.switch(port, active=False)


def _reply(content: Element) -> web.Response:
    namespace = "http://www.axis.com/vapix/http_cgi/virtualinput1"
    return xml_reply(element("VirtualInputResponse", content, xmlns=namespace, SchemaVersion="1.0"))


def _failure(code: int, description: str) -> web.Response:
    error = element("GeneralError", element("ErrorCode", str(code)), element("ErrorDescription", description))
    return _reply(element("Error", error))
