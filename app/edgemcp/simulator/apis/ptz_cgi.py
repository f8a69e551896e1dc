"""com/ptz.cgi: the commands that move a head."""

import copy
import math
import secrets
from collections.abc import Callable
from functools import partial

from aiohttp import web

from edgemcp.simulator.apis import ptz_queries
from edgemcp.simulator.apis.optics import FILTER_VALUES, IR_CUT_FILTER
from edgemcp.simulator.apis.ptz import STEPS, Ptz
from edgemcp.simulator.device import Api
from edgemcp.simulator.lens import Aim
from edgemcp.simulator.ptz_request import Arguments, PtzError, ptz_handler
from edgemcp.simulator.wire import Request, Routes, text_reply

_PERCENT = (-100, 100)
_COOKIE = "ptz_ctl_id"


class PtzCgi(Api):
    profiles = Ptz.profiles

    def install(self) -> None:
        self.state = {}  # By channel, the cookie of the client that has control.

    def routes(self) -> Routes:
        return {"/axis-cgi/com/ptz.cgi": self._handle}

    def _handle(self, request: Request) -> web.StreamResponse:
        """With a control queue, a request without a cookie is a new client's, and is given one."""
        client = request.raw.cookies.get(_COOKIE) or secrets.token_hex(4)
        response = ptz_handler(partial(self._run, client))(request)
        if any(map(self._has_queue, self.device.api(Ptz).state)) and _COOKIE not in request.raw.cookies:
            response.set_cookie(_COOKIE, client)
        return response

    def _has_queue(self, channel: int) -> bool:
        return self.device.parameters.values.get(f"PTZ.Various.V{channel}.CtlQueueing") == "true"

    def _run(self, client: str, args: Arguments) -> web.Response | None:
        ptz = self.device.api(Ptz)
        if "query" in args:
            return ptz_queries.answer(ptz, args)
        (channel,) = ptz.channels(args)
        head = ptz.state[channel]
        if "info" in args:
            args.text("info", among=("1",))
            return ptz_queries.info(head)
        if "whoami" in args:
            return text_reply("Simulated PTZ\n" if head.mechanical else "Digital PTZ\n")
        if self.device.parameters[f"PTZ.Various.V{channel}.Locked"] == "true":
            raise PtzError("The PTZ position is locked")
        if self._has_queue(channel) and self.state.setdefault(channel, client) != client:
            raise PtzError("Another client has control")
        before = copy.deepcopy(head)
        try:
            _Command(ptz, channel, args).run()
        except PtzError:
            ptz.state[channel] = before
            raise
        return None


class _Command:
    """One request, which may hold several moves."""

    def __init__(self, ptz: Ptz, channel: int, args: Arguments) -> None:
        self._ptz, self._channel, self._args = ptz, channel, args
        self._head, self._tree = ptz.state[channel], ptz.device.parameters

    def run(self) -> None:
        # The speed comes first, since it applies to the moves beside it.
        actions: dict[str, Callable[[], None]] = {
            "speed": self._set_speed,
            "move": self._step,
            "center": partial(self._centre, "center"),
            "areazoom": partial(self._centre, "areazoom"),
            "gotoserverpresetname": self._go_to_preset,
            "gotoserverpresetno": self._go_to_preset,
            "continuouspantiltmove": self._drive_pan_and_tilt,
        }
        for axis in self._head.motors:
            actions |= {axis: partial(self._absolute, axis), f"r{axis}": partial(self._relative, axis)}
            if axis not in ("pan", "tilt"):
                actions[f"continuous{axis}move"] = partial(self._drive, axis)
        actions |= {switch: partial(self._switch, switch) for switch in self._head.switches}
        if self._head.mechanical:
            actions["ircutfilter"] = self._set_filter
        asked = [action for name, action in actions.items() if name in self._args]
        if not asked:
            raise PtzError("No valid command")
        for action in asked:
            action()

    def _move(self, axis: str, target: float) -> None:
        self._take_control(axis)
        self._ptz.move(axis, target, self._channel)

    def _take_control(self, axis: str) -> None:
        if self._tree[f"PTZ.Various.V{self._channel}.{axis.title()}Enabled"] != "true":
            raise PtzError(f"{axis}: disabled")
        if f"auto{axis}" in self._head.switches:
            self._head.switches[f"auto{axis}"] = "off"

    def _absolute(self, axis: str) -> None:
        args = self._args
        self._move(axis, args.numbers(axis, (-180, 180))[0] if axis in ("pan", "tilt") else args.whole(axis, *STEPS))

    def _relative(self, axis: str) -> None:
        args, name = self._args, f"r{axis}"
        offset = args.numbers(name, (-360, 360))[0] if axis in ("pan", "tilt") else args.whole(name, -9999, 9999)
        self._move(axis, self._head.motors[axis].position + offset)

    def _drive(self, axis: str) -> None:
        self._take_control(axis)
        self._ptz.drive(axis, self._args.whole(f"continuous{axis}move", *_PERCENT), self._channel)

    def _drive_pan_and_tilt(self) -> None:
        speeds = self._args.numbers("continuouspantiltmove", _PERCENT, _PERCENT)
        seconds = self._args.whole("timeout") if "timeout" in self._args else math.inf
        for axis, speed in zip(("pan", "tilt"), speeds, strict=True):
            if int(speed):
                self._take_control(axis)
            self._ptz.drive(axis, int(speed), self._channel, seconds)

    def _step(self) -> None:
        move = self._args.text("move", among=ptz_queries.MOVES)
        if move == "home":
            self._ptz.go_to(self._head.presets[self._head.home].position, self._channel)
            return
        step = self._ptz.aim(self._channel).field_angle / 4
        for axis, less, more in (("pan", "left", "right"), ("tilt", "down", "up")):
            if move == "stop":
                self._head.motors[axis].stop()
            elif sign := (more in move) - (less in move):
                self._move(axis, self._head.motors[axis].position + sign * step)

    def _centre(self, name: str) -> None:
        """Turns to a pixel of the client's picture, which is rotated and mirrored as the view is."""
        args, appearance = self._args, f"Image.I{self._channel - 1}.Appearance"
        rotation = self._tree[f"{appearance}.Rotation"]
        if "imagerotation" in args:
            rotation = args.text("imagerotation", among=("0", "90", "180", "270"))
        sideways = rotation in ("90", "270")
        across, high = map(int, self._tree[f"{appearance}.Resolution"].split("x"))
        width, height = (high, across) if sideways else (across, high)
        width = args.whole("imagewidth") if "imagewidth" in args else width
        height = args.whole("imageheight") if "imageheight" in args else height
        x, y, *factor = args.numbers(name, (0, width), (0, height), *([(1, math.inf)] if name == "areazoom" else []))
        if "." in args.text(name):
            raise args.invalid(name)
        right, down = x / width - 0.5, y / height - 0.5
        if self._tree[f"{appearance}.MirrorEnabled"] == "yes":
            right = -right
        for _ in range(int(rotation) // 90):
            right, down = down, -right
        pan, tilt = self._ptz.aim(self._channel).towards(right, down * high / across)
        origin, head = self._head.origin or Aim(0, 0), self._head
        self._move("pan", pan - origin.pan)
        self._move("tilt", tilt - origin.tilt)
        if factor:
            self._move("zoom", head.zoom(head.magnification(head.motors["zoom"].position) * factor[0] / 100))

    def _go_to_preset(self) -> None:
        if (number := self._ptz.find_preset(self._args, "goto", self._channel)) is None:
            raise PtzError("goto preset: No such preset position found")
        self._ptz.go_to(self._head.presets[number].position, self._channel)

    def _set_speed(self) -> None:
        self._head.speed = self._args.whole("speed", 1, 100)

    def _switch(self, name: str) -> None:
        self._head.switches[name] = self._args.text(name, among=("on", "off"))

    def _set_filter(self) -> None:
        self._tree[IR_CUT_FILTER] = FILTER_VALUES[self._args.text("ircutfilter", among=FILTER_VALUES)]
