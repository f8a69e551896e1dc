"""The motorised lens: opticscontrol.cgi, and opticssetup.cgi on the model that is too old for it."""

from collections.abc import Callable
from dataclasses import dataclass, field

from aiohttp import web

from edgemcp.simulator.device import Api
from edgemcp.simulator.json_cgi import COMMON_CODES, JsonCgi, Params
from edgemcp.simulator.motor import Motor
from edgemcp.simulator.parameters import constant
from edgemcp.simulator.profiles import ALL, MODERN
from edgemcp.simulator.wire import Request, Routes, element, text_reply, xml_reply

SHARP_FOCUS = 0.62
MAX_MAGNIFICATION = 2.5
IR_CUT_FILTER = "ImageSource.I0.DayNight.IrCutFilter"
FILTER_VALUES = {"on": "yes", "off": "no", "auto": "auto"}
"""That parameter's value for each state of the filter."""

_FACTORY = {"focus": 0.6, "zoom": 1.0}
_LIMITS = {"focus": (0.0, 1.0), "zoom": (1.0, MAX_MAGNIFICATION)}
_RATES = {"focus": 0.4, "zoom": 1.0}
_STEPS = {"+bigStep": 0.1, "-bigStep": -0.1, "+smallStep": 0.01, "-smallStep": -0.01}
_WINDOW = ("focusWindowUpperLeftX", "focusWindowUpperLeftY", "focusWindowWidth", "focusWindowHeight")
_CAPABILITIES = (
    "zoom",
    "focus",
    "irCutFilter",
    "calibrateFocus",
    "calibrateZoom",
    "compensateTemperature",
    "compensateIr",
)


@dataclass
class LensState:
    motors: dict[str, Motor] = field(default_factory=lambda: {name: Motor.at(at) for name, at in _FACTORY.items()})
    window: tuple[float, ...] = (0.2, 0.2, 0.6, 0.6)
    compensation: dict[str, bool] = field(
        default_factory=lambda: {"temperatureCompensation": False, "irCompensation": True}
    )


class Lens(Api):
    """The hardware behind both CGIs. Its motors are `focus`, from 0 to 1, and `zoom`, a magnification."""

    state: LensState

    def install(self) -> None:
        self.state = LensState()

    def position(self, motor: str) -> float:
        return round(self.state.motors[motor].position, 4)

    def move(self, motor: str, target: float) -> None:
        self.state.motors[motor].move(target, _RATES[motor] * self.device.speed, _LIMITS[motor])

    def sweep(self, motor: str, target: float) -> None:
        """Approach from the end stop, so that the motor runs even if it was at the target."""
        self.state.motors[motor] = Motor.at(max(_LIMITS[motor], key=lambda end: abs(end - target)))
        self.move(motor, target)


class OpticsControl(Api):
    profiles = MODERN
    discovery = {"optics-control": "1.3"}

    @property
    def _lens(self) -> Lens:
        return self.device.api(Lens)

    def routes(self) -> Routes:
        writes: dict[str, Callable[[Params], None]] = {
            "setFocus": lambda optics: self._set("focus", optics, "position"),
            "setMagnification": lambda optics: self._set("zoom", optics, "magnification"),
            "setRelativeFocus": lambda optics: self._step("focus", optics),
            "setRelativeMagnification": lambda optics: self._step("zoom", optics),
            "performAutofocus": lambda _: self._lens.sweep("focus", SHARP_FOCUS),
            "calibrate": self._calibrate,
            "reset": self._reset,
            "setFocusWindow": self._set_window,
            "setTemperatureCompensation": lambda optics: self._compensate("temperatureCompensation", optics),
            "setIrCompensation": lambda optics: self._compensate("irCompensation", optics),
            "setIrCutFilterState": self._set_filter,
        }
        methods = {name: _for_each_optics(write) for name, write in writes.items()}
        methods["getOptics"] = lambda _: _only_optics(self._status())
        methods["getCapabilities"] = lambda _: _only_optics(
            {"maxMagnification": MAX_MAGNIFICATION, "capabilities": _CAPABILITIES}
        )
        return {"/axis-cgi/opticscontrol.cgi": JsonCgi("1.3", COMMON_CODES, methods)}

    def _status(self) -> dict[str, object]:
        lens, filter_states = self._lens, {value: state for state, value in FILTER_VALUES.items()}
        # Whether it moves is read first, so that a motor reported at rest is reported at its end position.
        return {
            "focusMoving": lens.state.motors["focus"].moving,
            "focusPosition": lens.position("focus"),
            **dict(zip(_WINDOW, lens.state.window, strict=True)),
            **lens.state.compensation,
            "zoomMoving": lens.state.motors["zoom"].moving,
            "magnification": lens.position("zoom"),
            "irCutFilterState": filter_states[self.device.parameters[IR_CUT_FILTER]],
        }

    def _set(self, motor: str, optics: Params, key: str) -> None:
        self._lens.move(motor, optics.get(key, float, between=_LIMITS[motor]))

    def _step(self, motor: str, optics: Params) -> None:
        kind, (low, high) = optics.get("type", str, among=(*_STEPS, "numerical")), _LIMITS[motor]
        offset = optics.get("value", float, between=(-1e9, 1e9)) if kind == "numerical" else _STEPS[kind] * (high - low)
        self._lens.move(motor, self._lens.position(motor) + offset)

    def _calibrate(self, optics: Params) -> None:
        for motor in _chosen_motors(optics):
            self._lens.sweep(motor, self._lens.state.motors[motor].target)

    def _reset(self, optics: Params) -> None:
        for motor in _chosen_motors(optics):
            self._lens.move(motor, _FACTORY[motor])

    def _set_window(self, optics: Params) -> None:
        keys = ("upperLeftX", "upperLeftY", "width", "height")
        x, y, width, height = (optics.get(key, float, between=(0, 1)) for key in keys)
        self._lens.state.window = tuple(round(part, 4) for part in (x, y, min(width, 1 - x), min(height, 1 - y)))

    def _compensate(self, key: str, optics: Params) -> None:
        self._lens.state.compensation[key] = optics.get("enable", bool)

    def _set_filter(self, optics: Params) -> None:
        self.device.parameters[IR_CUT_FILTER] = FILTER_VALUES[optics.get("irCutFilterState", str, among=FILTER_VALUES)]


def _only_optics(fields: dict[str, object]) -> object:
    return {"numberOfOptics": 1, "optics": [{"opticsId": "0", **fields}]}


def _for_each_optics(write: Callable[[Params], None]) -> Callable[[Params], object]:
    def method(params: Params) -> object:
        if not params.objects("optics"):
            raise params.invalid("optics")
        for optics in params.objects("optics"):
            optics.get("opticsId", str, among=("0",))
            write(optics)
        return {}

    return method


def _chosen_motors(optics: Params) -> list[str]:
    return [motor for motor in _LIMITS if motor in optics and optics.get(motor, bool)]


class OpticsSetup(Api):
    """Axis does not document this CGI: the arguments and `opticsSetupState` are as public clients use them."""

    profiles = ALL - MODERN

    def install(self) -> None:
        abilities = dict.fromkeys(("Focus", "Zoom"), constant("yes"))
        self.device.parameters.define("Properties.ImageSource.OpticsSetup", abilities)

    def routes(self) -> Routes:
        return {"/axis-cgi/opticssetup.cgi": self._handle}

    def _handle(self, request: Request) -> web.Response:
        args, lens = request.args, self.device.api(Lens)
        if args.get("source", "1") != "1":
            return text_reply("Error: Invalid source\n")
        if args.get("autofocus") == "perform":
            lens.sweep("focus", SHARP_FOCUS)
            return web.Response(status=204)
        if args.get("monitor") == "poll":
            zoom = round((lens.position("zoom") - 1) / (MAX_MAGNIFICATION - 1), 4)
            return xml_reply(element("opticsSetupState", focusPosition=lens.position("focus"), zoomPosition=zoom))
        return text_reply("Error: Invalid request\n")
