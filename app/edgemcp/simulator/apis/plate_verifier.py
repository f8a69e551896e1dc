"""AXIS License Plate Verifier: its push settings, stored readings, pictures and events."""

import base64
import io
import time
from datetime import UTC, datetime
from functools import partial
from typing import Any
from xml.etree.ElementTree import Element

from aiohttp import web

from edgemcp.simulator.apis.clock import Clock
from edgemcp.simulator.apis.event_bus import EventBus, EventSource
from edgemcp.simulator.app import App, Package
from edgemcp.simulator.profiles import EVERYTHING
from edgemcp.simulator.topics import Topic, alarm
from edgemcp.simulator.wire import Request, Routes, element, html_reply, xml_reply

TOPICS = "tnsaxis:CameraApplicationPlatform/ALPV"
_ITEMS = ("text", "carID", "carState", "carMoveDirection", "country", "capture_timestamp", "lpImage")
_DIRECTIONS = {"in": 2, "out": 3}


def _encoded(text: str) -> str:
    return base64.b64encode(text.encode()).decode()


def _flat(tag: str, members: dict[str, Any]) -> Element:
    return element(tag, *(element(name, str(value)) for name, value in members.items()))


def _picture_name(car: dict[str, Any], kind: str) -> str:
    return f"7/{datetime.fromtimestamp(car['time'], UTC):%Y%m%d%H%M%S}_1{kind}_{car['text']}_{car['id']}.jpg"


def _picture(text: str) -> bytes:
    from PIL import Image, ImageDraw  # noqa: PLC0415 - only a picture needs Pillow

    plate, output = Image.new("RGB", (220, 48), "white"), io.BytesIO()
    ImageDraw.Draw(plate).text((110, 24), text, "black", anchor="mm", font_size=34)
    plate.save(output, "JPEG")
    return output.getvalue()


class PlateVerifier(App, EventSource):
    profiles = EVERYTHING
    package = Package("fflprapp", "AXIS License Plate Verifier", version="2.12.8", license="Valid")

    def install(self) -> None:
        unused = {"url": "", "user": "", "password": "", "enable": "false", "http_auth_type": 0, "x_auth_key": ""}
        login = {"user": "gate", "password": _encoded("push-secret"), "enable": "true", "x_auth_key": "lpv-auth-key"}
        push = {"protocol": 1, "event_new": "true", "event_update": "false", "event_lost": "false"}
        now = time.time()
        self.state = {
            "cloud": unused | push | login | {"url": _encoded("http://192.0.2.9/plates")},
            "cloud2": unused | push,
            "cloud3": unused | push,
            "config_hb": unused | login | {"url": _encoded("http://192.0.2.9/alive"), "period": 10},
            # Version 3 has a switch for each event, such as {"New": True}.
            "switches": None,
            "cars": [
                {"id": 75, "text": "OLD001", "direction": "in", "time": 1772442890.0},
                {"id": 76, "text": "XYZ789", "direction": "out", "time": now - 1500},
                {"id": 77, "text": "ABC123", "direction": "in", "time": now - 240},
            ],
        }

    def app_routes(self) -> Routes:
        roots = dict.fromkeys(("cloud", "cloud2", "cloud3"), "cloud_config") | {"config_hb": "hb_config"}
        settings = {f"/local/fflprapp/{name}.cgi": partial(self._settings, name, root) for name, root in roots.items()}
        others = {"events": self._search, "tools": self._image, "vapix_events": self._switches}
        return {**settings, **{f"/local/fflprapp/{name}.cgi": handler for name, handler in others.items()}}

    def topics(self) -> list[Topic]:
        pulses = [Topic(f"{TOPICS}.{leaf}", f"ALPV.{leaf}", _ITEMS) for leaf in ("AllPlates", "New", "Update", "Lost")]
        return [*pulses, alarm(f"{TOPICS}.PlateInView", "ALPV.PlateInView")]

    def read_plate(self, car: int, text: str, state: str = "new", direction: str = "unknown") -> None:
        """One reading of a car: new, update or lost. The last is stored."""
        bus, now = self.device.api(EventBus), time.time()
        values = (
            text,
            str(car),
            state,
            direction,
            "SWE",
            str(int(now * 1000)),
            base64.b64encode(_picture(text)).decode(),
        )
        for leaf in ("AllPlates", state.title()):
            if (self.state["switches"] or {}).get(leaf, True):
                bus.fire(f"{TOPICS}.{leaf}", dict(zip(_ITEMS, values, strict=True)))
        bus.fire(f"{TOPICS}.PlateInView", {"active": str(int(state != "lost"))})
        if state == "lost":
            self.state["cars"].append({"id": car, "text": text, "direction": direction, "time": now})

    def _settings(self, name: str, root: str, _: Request) -> web.Response:
        return xml_reply(_flat(root, self.state[name]))

    def _switches(self, _: Request) -> web.Response:
        if self.state["switches"] is None:
            return html_reply(404, "404 Not Found")
        switches = [{name: str(is_on).lower()} for name, is_on in self.state["switches"].items()]
        return web.json_response({"events_list": switches})

    def _search(self, request: Request) -> web.Response:
        now = int(time.time() * 1e6)
        defaults = {"timestampfrom": 0, "timestampto": now, "offset": 0, "limit": 18}
        try:
            start, end, offset, limit = (int(request.args.get(name, value)) for name, value in defaults.items())
        except ValueError:
            return html_reply(400, "400 Bad Request")
        cars = [car for car in reversed(self.state["cars"]) if start <= car["time"] * 1e6 <= end][offset:][:limit]
        return xml_reply(element("events", element("currentTimestampUs", str(now)), *map(self._record, cars)))

    def _record(self, car: dict[str, Any]) -> Element:
        local = self.device.api(Clock).local(datetime.fromtimestamp(car["time"], UTC))
        members = {
            "TS": int(car["time"] * 1000),
            "MOD_TS": f"{local:%Y-%m-%d %H:%M:%S %Z}",
            "CAR_ID": car["id"],
            "LPR": car["text"],
            "LPR_UTF8": car["text"],
            "THRESHOLD": 0.81,
            "DIRECTION": _DIRECTIONS.get(car["direction"], 0),
            "LP_BMP": f"tools.cgi?action=getImage&name={_picture_name(car, 'lp')}",
            "ROI_BMP": f"tools.cgi?action=getImage&name={_picture_name(car, 'roi')}",
            "COUNTRY": "SWE",
            "LP_DESCRIPTION": "",
            "CAR_M_TYPE": "CAR",
            "CAR_COLOR": "RED",
        }
        return _flat("event", members | car.get("record", {}))

    def _image(self, request: Request) -> web.Response:
        texts = {_picture_name(car, kind): car["text"] for car in self.state["cars"] for kind in ("lp", "roi")}
        if request.args.get("action") != "getImage" or request.args.get("name") not in texts:
            return html_reply(404, "404 Not Found")
        return web.Response(body=_picture(texts[request.args["name"]]), content_type="image/jpeg")
