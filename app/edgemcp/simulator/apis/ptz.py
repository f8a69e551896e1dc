"""The PTZ heads, one a video channel: their motors, presets and parameters. The CGIs are in `ptz_*`."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from edgemcp.simulator.apis.optics import Lens
from edgemcp.simulator.device import Api
from edgemcp.simulator.lens import Aim
from edgemcp.simulator.motor import Motor
from edgemcp.simulator.parameters import Parameter, choice, constant, integer
from edgemcp.simulator.profiles import EVERYTHING, MODERN
from edgemcp.simulator.ptz_request import Arguments, PtzError
from edgemcp.simulator.yard import direction


class Position(NamedTuple):
    pan: float
    tilt: float
    zoom: float


class Preset(NamedTuple):
    name: str
    position: Position


STEPS = (1, 9999)
TOP_SPEED = 150
"""Of pan and tilt, in degrees a second."""
_STEP_RATE = 8000
_ANGLES = ("pan", "tilt")
_MECHANICAL_LIMITS = {"pan": (-180, 180), "tilt": (-90, 20)} | dict.fromkeys(
    ("zoom", "focus", "iris", "brightness"), STEPS
)
_DIGITAL_LIMITS = {"pan": (-20, 20), "tilt": (-10, 10), "zoom": STEPS}
_LANDMARKS = {"Gate": ((-4, 48, 2.6), 1500), "Loading bay": ((19.5, 38, 3.2), 800), "Parking": ((-17, 32, 1.4), 900)}
_GATE_CLOSE_UP = Aim(*direction(_LANDMARKS["Gate"][0]), 3)


@dataclass
class Head:
    origin: Aim | None
    """What a digital head shows at pan and tilt 0. A mechanical one has none."""
    motors: dict[str, Motor]
    presets: dict[int, Preset] = field(default_factory=dict)
    home: int = 1
    speed: int = 100
    switches: dict[str, str] = field(default_factory=dict)

    @property
    def mechanical(self) -> bool:
        return self.origin is None

    @property
    def max_magnification(self) -> int:
        return 20 if self.mechanical else 4

    @property
    def default_home(self) -> Preset:
        return Preset("Home", Position(0, Aim().tilt if self.mechanical else 0, 1))

    def magnification(self, zoom: float) -> float:
        return 1 + (self.max_magnification - 1) * (zoom - 1) / (STEPS[1] - 1)

    def zoom(self, magnification: float) -> float:
        return 1 + (magnification - 1) * (STEPS[1] - 1) / (self.max_magnification - 1)


def _flag(value: bool) -> Parameter:
    return Parameter(str(value).lower(), boolean=("true", "false"))


class Ptz(Api):
    """Channels count from 1, as `camera=` does."""

    profiles = MODERN
    discovery = {"ptz-control": "2.1"}
    state: dict[int, Head]

    def install(self) -> None:
        tree, movable = self.device.parameters, self.device.profile.name in EVERYTHING
        self.state = {}
        for channel, origin in enumerate((None, _GATE_CLOSE_UP) if movable else (Aim(),), 1):
            self._install_head(channel, origin, locked=not movable)
        if movable:
            for number, (name, (place, zoom)) in enumerate(_LANDMARKS.items(), 2):
                pan, tilt = direction(place)
                self.set_preset(number, Preset(name, Position(round(pan, 1), round(tilt, 1), zoom)))
        general = {
            "CameraDefault": integer(1, 1, len(self.state)),
            "NbrOfCameras": constant(len(self.state)),
            "PresetNameMaxLen": constant(31),
            "ResponseEncoding": choice("iso-8859-1", "iso-8859-1 utf-8"),
            "ImageSource.I0.PTZEnabled": _flag(movable),
        }
        tree.define("PTZ", general)
        tree.define("Properties.PTZ", dict.fromkeys(("PTZ", "DigitalPTZ"), constant("yes")))
        tree.define("Properties.API.PTZ.Presets", {"Version": constant("2.00")})
        tree.on_update("PTZ.ImageSource.I0.PTZEnabled", self._switch)

    def position(self, channel: int = 1) -> Position:
        return Position(*(self.state[channel].motors[axis].position for axis in Position._fields))

    def is_moving(self, channel: int = 1) -> bool:
        """Also true while a continuous move that nobody stopped pushes against a limit."""
        return any(motor.moving for motor in self.state[channel].motors.values())

    def place(self, position: Position, channel: int = 1) -> None:
        """Be there at once."""
        self.state[channel].motors |= {axis: Motor.at(at) for axis, at in position._asdict().items()}

    def go_to(self, position: Position, channel: int = 1) -> None:
        for axis, target in position._asdict().items():
            self.move(axis, target, channel)

    def move(self, axis: str, target: float, channel: int = 1) -> None:
        head = self.state[channel]
        rate = TOP_SPEED * head.speed / 100 if axis in _ANGLES else _STEP_RATE
        head.motors[axis].move(target, rate * self.device.speed, self.limits(axis, channel))

    def drive(self, axis: str, percent: float, channel: int = 1, seconds: float = math.inf) -> None:
        """A continuous move. Its caller times it by the clock, so the device's `speed` does not scale it."""
        velocity = percent / 100 * (60 if axis in _ANGLES else 3000)
        self.state[channel].motors[axis].drive(velocity, self.limits(axis, channel), seconds)

    def limits(self, axis: str, channel: int = 1) -> tuple[int, int]:
        low, high = (self.device.parameters[f"PTZ.Limit.L{channel}.{end}{axis.title()}"] for end in ("Min", "Max"))
        return int(low), int(high)

    def presets(self, channel: int = 1) -> dict[int, Preset]:
        return dict(self.state[channel].presets)

    def set_preset(self, number: int, preset: Preset, channel: int = 1, *, home: bool = False) -> None:
        head = self.state[channel]
        head.presets[number] = preset
        if home:
            head.home = number
        self._publish_presets(channel)

    def remove_preset(self, number: int, channel: int = 1) -> None:
        """A removed home gives way to a new default one."""
        head = self.state[channel]
        del head.presets[number]
        if number == head.home:
            head.presets[number] = head.default_home
        self._publish_presets(channel)

    def aim(self, channel: int = 1) -> Aim:
        """What the channel shows, with the lens's own magnification."""
        head, (pan, tilt, zoom) = self.state[channel], self.position(channel)
        origin = head.origin or Aim(0, 0)
        magnification = origin.magnification * head.magnification(zoom) * self.device.api(Lens).position("zoom")
        return Aim(origin.pan + pan, origin.tilt + tilt, magnification)

    def channels(self, args: Arguments, *, allow_all: bool = False) -> list[int]:
        """The channels that a request addresses."""
        if self.device.parameters["PTZ.ImageSource.I0.PTZEnabled"] != "true":
            raise PtzError("PTZ is disabled")
        if "camera" not in args:
            return [int(self.device.parameters["PTZ.CameraDefault"])]
        if allow_all and args.text("camera") == "all":
            return list(self.state)
        return [int(args.text("camera", among=[str(channel) for channel in self.state]))]

    def find_preset(self, args: Arguments, verb: str, channel: int) -> int | None:
        """The number of the stored preset that `<verb>serverpresetname` or `<verb>serverpresetno` names."""
        presets = self.state[channel].presets
        if f"{verb}serverpresetname" in args:
            name = args.text(f"{verb}serverpresetname")
            return next((number for number, preset in presets.items() if preset.name == name), None)
        number = args.whole(f"{verb}serverpresetno")
        return number if number in presets else None

    def _install_head(self, channel: int, origin: Aim | None, *, locked: bool) -> None:
        tree, limits = self.device.parameters, _DIGITAL_LIMITS if origin else _MECHANICAL_LIMITS
        head = self.state[channel] = Head(origin, {axis: Motor.at(5000) for axis in limits})
        if head.mechanical:
            head.switches = {"autofocus": "on", "autoiris": "on", "backlight": "off"}
        self.set_preset(1, head.default_home, channel)
        self.place(head.default_home.position, channel)
        for axis, (low, high) in limits.items():
            ends = {f"Min{axis.title()}": integer(low, low, high), f"Max{axis.title()}": integer(high, low, high)}
            tree.define(f"PTZ.Limit.L{channel}", ends)
        support = {
            f"{kind}{axis.title()}": axis in limits
            for kind in ("Absolute", "Relative", "Continuous")
            for axis in _MECHANICAL_LIMITS
        }
        support |= dict.fromkeys(("AutoFocus", "AutoIris", "BackLight", "IrCutFilter"), head.mechanical)
        support |= {"AreaZoom": True, "ServerPreset": True, "SpeedCtl": True, "DigitalZoom": False}
        tree.define(f"PTZ.Support.S{channel}", {name: _flag(value) for name, value in support.items()})
        various = {f"{axis.title()}Enabled": _flag(True) for axis in limits}
        various["CtlQueueing"] = _flag(False)
        tree.define(f"PTZ.Various.V{channel}", various | {"Locked": _flag(locked), "ReturnToOverview": constant(0)})

    def _publish_presets(self, channel: int) -> None:
        """Cameras mirror the presets in parameters that can only be read."""
        tree, head, group = self.device.parameters, self.state[channel], f"PTZ.Preset.P{channel - 1}"
        tree.remove(group)
        tree.define(group, {"HomePosition": constant(head.home), "ImageSource": constant(channel - 1)})
        for number, (name, position) in head.presets.items():
            data = "pan={:f}:tilt={:f}:zoom={:f}".format(*position)
            tree.define(f"{group}.Position.P{number}", {"Name": constant(name), "Data": constant(data)})

    def _switch(self, _: str, enabled: str) -> None:
        if enabled == "false":
            for channel, head in self.state.items():
                self.place(head.default_home.position, channel)
