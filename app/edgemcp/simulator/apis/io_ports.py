"""The I/O ports: io/port.cgi, io/portmanagement.cgi and the IOPort parameters, which hold their settings."""

import asyncio
import re
import time
from collections.abc import Iterable

from aiohttp import web

from edgemcp.simulator.apis.event_bus import EventBus, EventSource
from edgemcp.simulator.device import Api
from edgemcp.simulator.json_cgi import COMMON_CODES, CgiError, JsonCgi, Params
from edgemcp.simulator.parameters import Parameter, choice, constant
from edgemcp.simulator.profiles import MODERN
from edgemcp.simulator.topics import Notification, Topic
from edgemcp.simulator.wire import Request, Routes, text_reply

# Name, direction, normal state.
_PAIR = (("Port 1", "input", "open"), ("Port 2", "output", "open"))
_PORTS = {
    "everything": (("Door contact", "input", "open"), ("Gate relay", "output", "open"), ("Siren", "output", "closed"))
}
_OPPOSITE = {"open": "closed", "closed": "open"}
_ACTIVE_MEMBER = {"input": "Input.Trig", "output": "Output.Active"}
_TOPICS = {"input": "tns1:Device/tnsaxis:IO/Port", "output": "tns1:Device/tnsaxis:IO/OutputPort"}
_ACTION = re.compile(r"([0-9]+):([/\\](?:[0-9]{1,9}[/\\])*)")


class IoPorts(Api, EventSource):
    """Ports count from 0 here. The state of each is a list of (monotonic time, circuit), some perhaps still to come."""

    def install(self) -> None:
        ports = _PORTS.get(self.device.profile.name, _PAIR)
        configurable = self.device.profile.name in MODERN
        self.state = [[(0.0, normal)] for *_, normal in ports]
        self._timers: dict[int, list[asyncio.TimerHandle]] = {}
        for port, (name, direction, normal) in enumerate(ports):
            members = {
                "Configurable": constant("yes" if configurable else "no"),
                "Direction": choice(direction, "input output") if configurable else constant(direction),
                "Usage": Parameter(""),
            }
            for side in _ACTIVE_MEMBER if configurable else (direction,):
                members[f"{side.title()}.Name"] = Parameter(name)
                members[_ACTIVE_MEMBER[side]] = choice(_OPPOSITE[normal], "closed open")
            self.device.parameters.define(f"IOPort.I{port}", members)
        for side in ("Input", "Output"):
            count = sum(direction == side.lower() for _, direction, _ in ports)
            self.device.parameters.define(side, {f"NbrOf{side}s": constant(count)})

    def routes(self) -> Routes:
        return {"/axis-cgi/io/port.cgi": self._port_cgi}

    def topics(self) -> list[Topic]:
        topics = []
        for side, path in _TOPICS.items():
            ports = [port for port in range(len(self.state)) if self.direction(port) == side]
            if states := [({"port": str(port)}, str(int(self.is_active(port)))) for port in ports]:
                topics.append(Topic(path, f"Digital {side} port", ("state",), states))
        return topics

    def announce(self, port: int, circuit: str) -> None:
        data, source = {"state": str(int(circuit != self.normal_state(port)))}, {"port": str(port)}
        self.device.api(EventBus).publish(
            Notification(_TOPICS[self.direction(port)], data, source, self.device.now(), "Changed")
        )

    def setting(self, port: int, member: str) -> str:
        return self.device.parameters[f"IOPort.I{port}.{member}"]

    def direction(self, port: int) -> str:
        return self.setting(port, "Direction")

    def normal_state(self, port: int) -> str:
        return _OPPOSITE[self.setting(port, _ACTIVE_MEMBER[self.direction(port)])]

    def circuit(self, port: int) -> str:
        now = time.monotonic()
        return next(str(circuit) for start, circuit in reversed(self.state[port]) if start <= now)

    def is_active(self, port: int) -> bool:
        return self.circuit(port) != self.normal_state(port)

    def in_sequence(self, port: int) -> bool:
        return bool(self.state[port][-1][0] > time.monotonic())

    def set_circuit(self, port: int, circuit: str) -> None:
        """Also the way to open or close what is wired to an input. The rest of a sequence still follows."""
        now = time.monotonic()
        self._follow(port, [(now, circuit), *(step for step in self.state[port] if step[0] > now)])

    def run(self, port: int, steps: Iterable[tuple[str, int]]) -> None:
        """Each step is a circuit and the milliseconds until the next."""
        start, timed = time.monotonic(), []
        for circuit, milliseconds in steps:
            timed.append((start, circuit))
            start += milliseconds / 1000
        self._follow(port, timed)

    def _follow(self, port: int, steps: list[tuple[float, str]]) -> None:
        """Each step that changes the circuit is an event, when its time comes."""
        for timer in self._timers.pop(port, []):
            timer.cancel()
        previous, self.state[port] = self.circuit(port), steps
        for start, circuit in steps:
            if circuit != previous and (wait := start - time.monotonic()) > 0:
                timer = asyncio.get_running_loop().call_later(wait, self._announce_step, port, (start, circuit))
                self._timers.setdefault(port, []).append(timer)
            elif circuit != previous:
                self.announce(port, circuit)
            previous = circuit

    def _announce_step(self, port: int, step: tuple[float, str]) -> None:
        if self.device.api(IoPorts) is self and step in self.state[port]:  # Not undone since.
            self.announce(port, step[1])

    def _port_cgi(self, request: Request) -> web.Response:
        args = request.args
        ports = {str(port + 1): port for port in range(len(self.state))}
        if (action := _ACTION.fullmatch(args.get("action", ""))) and action[1] in ports:
            return self._act(ports[action[1]], action[2])
        checks = {
            "check": lambda port: int(self.circuit(port) == "closed"),
            "checkactive": lambda port: "active" if self.is_active(port) else "inactive",
            "checkdirection": self.direction,
        }
        for name, check in checks.items():
            numbers = args.get(name, "").split(",")
            if all(number in ports for number in numbers):
                return text_reply("".join(f"port{number}={check(ports[number])}\n" for number in numbers))
        return text_reply("Error: Invalid argument or port\n")

    def _act(self, port: int, actions: str) -> web.Response:
        if self.direction(port) != "output":
            return text_reply("Error: The port is not an output\n")
        normal = self.normal_state(port)
        steps = re.findall(r"([/\\])([0-9]*)", actions)
        self.run(port, [(_OPPOSITE[normal] if sign == "/" else normal, int(wait or 0)) for sign, wait in steps])
        return text_reply("")


class PortManagement(Api):
    profiles = MODERN
    discovery = {"io-port-management": "1.1"}

    @property
    def _io(self) -> IoPorts:
        return self.device.api(IoPorts)

    def routes(self) -> Routes:
        methods = {"getPorts": self._get, "setPorts": self._set, "setStateSequence": self._sequence}
        return {"/axis-cgi/io/portmanagement.cgi": JsonCgi("1.1", COMMON_CODES, methods)}

    def _get(self, _: Params) -> object:
        io = self._io
        items = [
            {
                "port": str(port),
                "configurable": io.setting(port, "Configurable") == "yes",
                "usage": io.setting(port, "Usage"),
                "name": io.setting(port, f"{io.direction(port).title()}.Name"),
                "direction": io.direction(port),
                "state": io.circuit(port),
                "normalState": io.normal_state(port),
            }
            for port in range(len(io.state))
        ]
        return {"numberOfPorts": len(items), "items": items}

    def _set(self, params: Params) -> object:
        """As on a camera, what precedes a refused property stays applied."""
        changes = params.objects("ports")
        for change in changes:
            port = self._port(change)
            self._configure(port, change)
            if "state" in change:
                circuit = change.get("state", str, among=_OPPOSITE)
                self._require_output(port, change)
                self._io.set_circuit(port, circuit)
        return {"ports": [change.values["port"] for change in changes]}

    def _configure(self, port: int, change: Params) -> None:
        parameters, group = self.device.parameters, f"IOPort.I{port}"
        before = (self._io.direction(port), self._io.normal_state(port))
        if "name" in change:
            parameters[f"{group}.Input.Name"] = parameters[f"{group}.Output.Name"] = change.get("name", str)
        if "usage" in change:
            parameters[f"{group}.Usage"] = change.get("usage", str)
        if "direction" in change:
            parameters[f"{group}.Direction"] = change.get("direction", str, among=_ACTIVE_MEMBER)
        if "normalState" in change:
            active = _OPPOSITE[change.get("normalState", str, among=_OPPOSITE)]
            parameters[f"{group}.{_ACTIVE_MEMBER[self._io.direction(port)]}"] = active
        if before != (self._io.direction(port), self._io.normal_state(port)):
            self._io.run(port, [(self._io.circuit(port), 0)])  # Cancels a sequence.
            self._io.announce(port, self._io.circuit(port))

    def _sequence(self, params: Params) -> object:
        port = self._port(params)
        steps = [
            (step.get("state", str, among=_OPPOSITE), step.get("time", int, between=(0, 65535)))
            for step in params.objects("sequence")
        ]
        if not steps:
            raise params.invalid("sequence")
        self._require_output(port, params)
        if self._io.in_sequence(port):
            raise CgiError(2200, "State sequence already ongoing")
        self._io.run(port, steps)
        return {"port": str(port)}

    def _port(self, params: Params) -> int:
        return int(params.get("port", str, among=[str(port) for port in range(len(self._io.state))]))

    def _require_output(self, port: int, params: Params) -> None:
        if self._io.direction(port) != "output":
            raise params.invalid("state")
