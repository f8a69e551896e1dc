"""recordedtour/*.cgi. A tour plays until it is stopped, and does not move the simulated head."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import count
from xml.etree.ElementTree import Element

from aiohttp import web

from edgemcp.simulator.apis.guard_tours import GuardTours
from edgemcp.simulator.apis.ptz import Ptz
from edgemcp.simulator.device import Api
from edgemcp.simulator.json_cgi import CgiError
from edgemcp.simulator.parameters import constant
from edgemcp.simulator.profiles import EVERYTHING
from edgemcp.simulator.wire import Request, Routes, element, xml_reply

Arguments = dict[str, str]

_NAMESPACE = "http://www.axis.com/vapix/http_cgi/recordedtour1"
_MAX_TOURS = 10


@dataclass
class Tour:
    name: str
    camera: int
    status: str


class RecordedTours(Api):
    profiles = EVERYTHING
    discovery = {"recorded-guard-tour": "1.0"}
    state: dict[int, Tour]

    def install(self) -> None:
        self.state = {
            0: Tour("fence-sweep", 1, "stopped"),
            1: Tour("yard-circle", 1, "playing"),
            2: Tour("gate-detail", 2, "recording"),
        }
        self.device.parameters.define("Properties.GuardTour", {"MaxRecordedTours": constant(_MAX_TOURS)})

    def routes(self) -> Routes:
        actions: dict[str, Callable[[Arguments], Element]] = {
            "list": self._list,
            "record": self._record,
            "play": self._play,
            "stoprecording": partial(self._stop, "recording"),
            "stopplayback": partial(self._stop, "playing"),
        }
        return {f"/axis-cgi/recordedtour/{name}.cgi": partial(_handle, action) for name, action in actions.items()}

    def _list(self, args: Arguments) -> Element:
        camera = self._channel(args) if "camera" in args else None
        entries = [
            element(
                "RecordingInformation",
                element("RecordingId", str(number)),
                element("NiceName", tour.name),
                element("Status", tour.status),
                element("Camera", str(tour.camera)),
                element("DefaultLoopDelay", "60"),
            )
            for number, tour in sorted(self.state.items())
            if camera in (None, tour.camera) and ("recordedtourid" not in args or tour is self._tour(args))
        ]
        return element("ListSuccess", *entries)

    def _record(self, args: Arguments) -> Element:
        camera, name = self._channel(args), args.get("nicename", "")
        free = next(number for number in count() if number not in self.state)
        number = _number(args, "recordedtourid", 9999) if "recordedtourid" in args else free
        if not re.fullmatch(r"[A-Za-z0-9._-]{0,31}", name):
            raise CgiError(50, "Invalid argument")
        if number in self.state:
            raise CgiError(20, "The ID is not unique")
        if len(self.state) >= _MAX_TOURS:
            raise CgiError(30, "Maximum number of recorded tours reached")
        self._take_over(camera)
        self.device.api(GuardTours).stop_all(camera)
        self.state[number] = Tour(name, camera, "recording")
        return element("RecordSuccess", element("RecordingId", str(number)))

    def _play(self, args: Arguments) -> Element:
        tour = self._tour(args)
        for name, highest in (("loop", 1), ("loopdelay", 9999)):
            if name in args:
                _number(args, name, highest)
        self._take_over(tour.camera)
        tour.status = "playing"
        return element("GeneralSuccess")

    def _stop(self, status: str, args: Arguments) -> Element:
        if "recordedtourid" in args and self._tour(args).status != status:
            raise CgiError(60, "Invalid state")
        for tour in [self._tour(args)] if "recordedtourid" in args else self.state.values():
            if tour.status == status:
                tour.status = "stopped"
        return element("GeneralSuccess")

    def _take_over(self, camera: int) -> None:
        tours = [tour for tour in self.state.values() if tour.camera == camera]
        if any(tour.status == "recording" for tour in tours):
            raise CgiError(60, "Invalid state")
        for tour in tours:
            tour.status = "stopped"

    def _tour(self, args: Arguments) -> Tour:
        if (number := _number(args, "recordedtourid", 9999)) not in self.state:
            raise CgiError(10, "Invalid Recorded Tour ID")
        return self.state[number]

    def _channel(self, args: Arguments) -> int:
        if (camera := _number(args, "camera", 9999)) not in self.device.api(Ptz).state:
            raise CgiError(50, "Invalid argument")
        return camera


def _number(args: Arguments, name: str, highest: int) -> int:
    if not re.fullmatch(r"[0-9]{1,4}", args.get(name, "")) or int(args[name]) > highest:
        raise CgiError(50, "Invalid argument")
    return int(args[name])


def _handle(action: Callable[[Arguments], Element], request: Request) -> web.Response:
    def run() -> Element:
        if request.args.get("schemaversion") != "1":
            raise CgiError(70, "Missing or invalid XML schema version")
        return element("Success", action(request.args))

    try:
        outcome = run()
    except CgiError as error:
        reason = element("ErrorCode", str(error.code)), element("ErrorDescription", str(error))
        outcome = element("GeneralError", *reason)
    return xml_reply(element("RecordedTourResponse", outcome, xmlns=_NAMESPACE, SchemaVersion="1.0"))
