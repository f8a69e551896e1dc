"""temperaturecontrol.cgi."""

from aiohttp import web

from edgemcp.simulator.device import Api
from edgemcp.simulator.parameters import constant
from edgemcp.simulator.profiles import EVERYTHING, MODERN
from edgemcp.simulator.wire import Request, Routes, text_reply


class Temperature(Api):
    profiles = MODERN
    discovery = {"temperaturecontrol": "1.0"}

    def install(self) -> None:
        heaters = ["Stopped"] if self.device.profile.name in EVERYTHING else []
        self.state = {"celsius": {"Main": 37.5, "CPU": 44.0, "ImageSensor": 39.25}, "heaters": heaters}
        properties = {"Fan": "no", "Heater": "yes" if heaters else "no"}
        properties |= {"TemperatureControl": "yes", "TemperatureSensor": "yes"}
        self.device.parameters.define(
            "Properties.TemperatureSensor", {name: constant(value) for name, value in properties.items()}
        )

    def routes(self) -> Routes:
        return {"/axis-cgi/temperaturecontrol.cgi": self._control}

    def _control(self, request: Request) -> web.Response:
        args = request.args
        if args.get("action") == "statusall":
            return text_reply(self._status(), content_type="text/html")
        sensors = {str(index): celsius for index, celsius in enumerate(self.state["celsius"].values())}
        if (args.get("action"), args.get("device")) == ("query", "sensor") and args.get("id") in sensors:
            return text_reply(f"{sensors[args['id']]:.2f}\n", content_type="text/html")
        return text_reply("Invalid action, device or id\n", 400)

    def _status(self) -> str:
        lines = []
        for index, (name, celsius) in enumerate(self.state["celsius"].items()):
            readings = (f"Name={name}", f"Celsius={celsius:.2f}", f"Fahrenheit={celsius * 1.8 + 32:.2f}")
            lines += [f"Sensor.S{index}.{reading}\n" for reading in readings]
        for index, status in enumerate(self.state["heaters"]):
            lines += [f"Heater.H{index}.Status={status}\n", f"Heater.H{index}.TimeUntilStop=0\n"]
        return "".join(lines)
