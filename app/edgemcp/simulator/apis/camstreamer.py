"""The apps of CamStreamer s.r.o. Their replies to writes, and their error texts, are inferred."""

import re
import time
from collections.abc import Callable
from typing import Any

from aiohttp import web

from edgemcp.simulator.app import App, Package
from edgemcp.simulator.json_cgi import CgiError
from edgemcp.simulator.parameters import choice
from edgemcp.simulator.profiles import EVERYTHING
from edgemcp.simulator.wire import Handler, Request, Routes, html_reply

Arguments = dict[str, str]
Json = dict[str, Any]

_VENDOR = "CamStreamer s.r.o."
_OK = {"status": 200, "message": "OK"}


def _bare(run: Callable[[Arguments], object], exists: Callable[[], bool] = lambda: True) -> Handler:
    def handle(request: Request) -> web.Response:
        if not exists():
            return html_reply(404, "404 Not Found")
        try:
            return web.json_response(run(request.args))
        except CgiError as error:
            return web.json_response({"status": error.code, "message": str(error)})

    return handle


def _wrapped(run: Callable[[Arguments], object], exists: Callable[[], bool] = lambda: True) -> Handler:
    return _bare(lambda args: _OK | {"data": run(args) or {}}, exists)


def _one_of(args: Arguments, name: str, *choices: str) -> str:
    if args.get(name) not in choices:
        raise CgiError(400, f"Missing or invalid {name}")
    return args[name]


def _stream(title: str, platform: str, url: str, *, enabled: bool) -> Json:
    source = {"type": "CRS", "internalVapixParameters": "resolution=1280x720", "userVapixParameters": ""}
    return {
        "title": title,
        "platform": platform,
        "enabled": enabled,
        "active": True,
        "callApi": False,
        "trigger": {"type": "manual"},
        "video": {"input": source, "output": {"type": "video", "url": url, "parameters": ""}},
        "audio": {"source": "none"},
        "status": {"led": False},
    }


def _in_old_format(stream: Json) -> Json:
    return {
        "enabled": str(int(stream["enabled"])),
        "active": str(int(stream["active"])),
        "trigger": "none",
        "mediaServerUrl": stream["video"]["output"]["url"],
        "inputType": stream["video"]["input"]["type"],
        "inputUrl": "",
        "audioSource": "default",
        "outputType": "video",
        "outputParameters": "",
    }


class CamStreamer(App):
    profiles = EVERYTHING
    package = Package("camstreamer", "CamStreamer", _VENDOR, "6.0.0", "Valid")

    def install(self) -> None:
        streams = {
            "4101": _stream("Yard live", "youtube_rtmp", "rtmp://live.example.com/app/k3y-yard-0001", enabled=True),
            "4102": _stream("Gate backup", "srt", "srt://srt.example.com:9000?streamid=k3y-gate-0002", enabled=False),
        }
        self.state = {"streams": streams, "old_paths": False, "old_format": False}

    def app_routes(self) -> Routes:
        def is_old() -> bool:
            return bool(self.state["old_paths"])

        return {
            "/local/camstreamer/stream_list.cgi": _wrapped(self._list, lambda: not is_old()),
            "/local/camstreamer/set_stream_enabled.cgi": _wrapped(self._enable, lambda: not is_old()),
            "/local/camstreamer/stream/list.cgi": _wrapped(self._list, is_old),
            "/local/camstreamer/stream/set.cgi": _wrapped(self._set_or_create, is_old),
            "/local/camstreamer/get_streamstat.cgi": _wrapped(self._statistics),
        }

    def _list(self, args: Arguments) -> Json:
        _one_of(args, "action", "get")
        streams = self.state["streams"].items()
        if self.state["old_paths"] or self.state["old_format"]:
            return {key: _in_old_format(stream) for key, stream in streams}
        return {"streamList": [{"streamId": key} | stream for key, stream in streams]}

    def _enable(self, args: Arguments) -> None:
        self._find(args)["enabled"] = _one_of(args, "enabled", "0", "1") == "1"

    def _set_or_create(self, args: Arguments) -> None:
        self.state["streams"].setdefault(args.get("stream_id", "0"), _stream("", "rtmp", "", enabled=False))
        self._enable(args)

    def _statistics(self, args: Arguments) -> Json:
        stream = self._find(args)
        live = int(stream["enabled"] and stream["active"])
        counters = {"stream_bytes": 480000 * live, "stream_bytes_time_ms": int(time.time() * 1000) * live}
        return {"is_streaming": live, "start_count": live, "net_stats": "5000 90000"} | counters

    def _find(self, args: Arguments) -> Any:
        return self.state["streams"][_one_of(args, "stream_id", *self.state["streams"])]


def _playlist(name: str, *sources: str) -> Json:
    steps = [
        {"id": source, "timeout": 15, "repeat": 1, "ptz_preset_pos_name": "", "video": {"stream_name": source}}
        for source in sources
    ]
    return {"niceName": name, "channel": "av", "keyboard": {}, "play_type": "PLAY_ALL_LOOP", "stream_list": steps}


class CamSwitcher(App):
    profiles = EVERYTHING
    package = Package("camswitcher", "CamSwitcher", _VENDOR, "5.0.0", "Valid")

    def install(self) -> None:
        self.state = {
            "base": "/local/camswitcher/api",
            "playlists": {"p0a1": _playlist("Site tour", "c9f8", "s1a2"), "p0b2": _playlist("Intro loop", "s1a2")},
            "clips": {"s1a2": {"niceName": "Intro", "channel": "av", "keyboard": {}, "sortIndexOverview": 0}},
            "streams": {"c9f8": {"niceName": "Dock camera", "ip": "192.0.2.20", "auth": "viewer:k3y-dock-0003"}},
            "playing": "p0a1",
            "queue": ["p0b2"],
        }

    def app_routes(self) -> Routes:
        def saved(kind: str) -> Callable[[Arguments], object]:
            return lambda args: _one_of(args, "action", "get") and self.state[kind]

        actions: dict[str, Callable[[Arguments], object]] = {
            **{kind: saved(kind) for kind in ("playlists", "clips", "streams")},
            "clip_list": self._media,
            "output_info": self._output,
            "playlist_switch": lambda args: self.state.update(playing=self._named(args)),
            "playlist_queue_push": lambda args: self.state["queue"].append(self._named(args)),
            "playlist_queue_list": lambda _: {"playlist_queue_list": self.state["queue"]},
            "playlist_queue_clear": lambda _: self.state["queue"].clear(),
            "playlist_queue_play_next": self._play_next,
        }

        def under(base: str) -> dict[str, Handler]:
            return {
                f"{base}/{name}.cgi": _wrapped(run, lambda: self.state["base"] == base) for name, run in actions.items()
            }

        return under("/local/camswitcher/api") | under("/local/camswitcher")

    def _named(self, args: Arguments) -> str:
        return _one_of(args, "playlist_name", *self.state["playlists"], *self.state["clips"], *self.state["streams"])

    def _play_next(self, _: Arguments) -> None:
        if self.state["queue"]:
            self.state["playing"] = self.state["queue"].pop(0)

    def _media(self, _: Arguments) -> Json:
        media = {
            "storage": "SD_DISK",
            "duration": 12,
            "stream_list": [{"type": "video", "width": 1920, "height": 1080}],
        }
        return {"clip_list": dict.fromkeys(self.state["clips"], media)}

    def _output(self, _: Arguments) -> Json:
        return {
            "rtsp_url": "rtsp://127.0.0.1:1554/k3y-output-0004",
            "ws": "ws://127.0.0.1/local/camswitcher/video",
            "ws_initial_message": '{"type":"ALIAS_NAME","data":"k3y-output-0004"}',
        }


def _service(kind: str, label: str, *, enabled: int, **more: object) -> Json:
    layout = {"automationType": "manual", "cameraList": [0], "width": 1920, "height": 1080}
    return {"name": kind, "customName": label, "enabled": enabled} | layout | more


class CamOverlay(App):
    profiles = EVERYTHING
    package = Package("camoverlay", "CamOverlay", _VENDOR, "3.0.0", "Valid")
    saves_ticker_text = False
    """Whether a ticker's new text also shows in its settings. No source says which the app does."""

    def install(self) -> None:
        zones = [{"name": name, "type": "plain"} for name in ("home", "away team")]
        source = {"camera_pass": "k3y-pip-0005", "mjpeg_url": "http://192.0.2.20/video?id=k3y-pip-0006"}
        services = {
            "1": _service("infoticker", "News", enabled=1, sourceType="text", source="Open until six"),
            "2": _service("customGraphics", "Score", enabled=0, mappingZones=zones),
            "3": _service("pip", "", enabled=0, camera_user="viewer") | source,
        }
        self.state = {"services": services, "on_screen": {}}
        self.device.parameters.define("CamOverlay", {"Enabled": choice("1", "0 1")})

    def app_routes(self) -> Routes:
        actions = {
            "services": self._list,
            "enabled": self._enable,
            "infoticker": self._tick,
            "customGraphics": self._draw,
        }
        return {f"/local/camoverlay/api/{name}.cgi": _bare(run) for name, run in actions.items()}

    def _list(self, args: Arguments) -> object:
        _one_of(args, "action", "get")
        return {"services": [{"id": int(key)} | service for key, service in self.state["services"].items()]}

    def _enable(self, args: Arguments) -> object:
        for key, service in self.state["services"].items():
            if f"id_{key}" in args:
                service["enabled"] = int(_one_of(args, f"id_{key}", "0", "1"))
        return _OK

    def _tick(self, args: Arguments) -> object:
        key = self._find(args, "infoticker")
        if "text" not in args:
            raise CgiError(400, "Missing text")
        self.state["on_screen"][key] = args["text"]
        if self.saves_ticker_text:
            self.state["services"][key]["source"] = args["text"]
        return _OK

    def _draw(self, args: Arguments) -> object:
        _one_of(args, "action", "update_text")
        key = self._find(args, "customGraphics")
        names = [zone["name"] for zone in self.state["services"][key]["mappingZones"]]
        if not all(re.fullmatch(r"[0-9]{9}", args.get(f"{name}_color", "0" * 9)) for name in names):
            raise CgiError(400, "Invalid color")
        self.state["on_screen"].setdefault(key, {}).update({name: args[name] for name in names if name in args})
        return _OK

    def _find(self, args: Arguments, kind: str) -> str:
        services = self.state["services"].items()
        return _one_of(args, "service_id", *(key for key, service in services if service["name"] == kind))
