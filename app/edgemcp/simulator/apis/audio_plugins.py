"""audioanalytics.cgi and audiomixer.cgi."""

import copy
from collections.abc import Mapping
from typing import Any

from edgemcp.simulator.apis.audio import Node, matched
from edgemcp.simulator.device import Api
from edgemcp.simulator.json_cgi import COMMON_CODES, JsonCgi, Params
from edgemcp.simulator.profiles import MODERN
from edgemcp.simulator.wire import Routes

Plugins = Mapping[str, Mapping[str, Mapping[str, Any]]]
"""Factory settings by side and plugin."""

_ANALYTICS: Plugins = {
    "inputs": {"AdaptiveAudioDetection": {"enable": False, "threshold": -12}, "Classification": {"enable": False}},
    "outputs": {},
}
_MIXER: Plugins = {
    "inputs": {
        "automaticGainControl": {"enabled": True, "target": -9, "dynamicRange": 3},
        "voiceEnhancer": {"enabled": False, "noiseSuppression": -6},
    },
    "outputs": {"simpleEq": {"enabled": False, "band0": 0, "band1": 0}},
}


class AudioPlugins(Api):
    profiles = MODERN
    discovery = {"audio-analytics": "1.0", "audio-mixer": "1.0"}

    def install(self) -> None:
        self.state = {"analytics": _devices(_ANALYTICS), "mixer": _devices(_MIXER)}

    def routes(self) -> Routes:
        analytics = [schema | {"id": name} for name, schema in _schemas(_ANALYTICS, "draft/2020-12").items()]
        mixer = _schemas(_MIXER, "draft-07")
        return {
            "/axis-cgi/audioanalytics.cgi": self._cgi("analytics", getPluginsSchemas=lambda _: {"schemas": analytics}),
            "/axis-cgi/audiomixer.cgi": self._cgi(
                "mixer", getPluginSchema=lambda params: mixer[params.get("plugin", str, among=mixer)]
            ),
        }

    def _cgi(self, api: str, **methods: Any) -> JsonCgi:
        methods["getPluginsSettings"] = lambda _: {"devices": self.state[api]}
        methods["setPluginsSettings"] = lambda params: self._set(api, params)
        return JsonCgi("1.0", COMMON_CODES, methods)

    def _set(self, api: str, params: Params) -> None:
        devices = copy.deepcopy(self.state[api])
        for given, device in matched(params, "devices", devices):
            for side in ("inputs", "outputs"):
                for given_port, port in matched(given, side, device[side]) if side in given else ():
                    for given_plugin, plugin in matched(given_port, "plugins", port["plugins"]):
                        # Only the mixer promises to keep what a request leaves out.
                        _set_plugin(given_plugin.object("settings"), plugin["settings"], partial=api == "mixer")
        self.state[api] = devices


def _set_plugin(given: Params, settings: Node, *, partial: bool) -> None:
    for name in given.values.keys() | (() if partial else settings.keys()):
        if name not in settings:
            raise given.invalid(name)
        is_switch = isinstance(settings[name], bool)
        settings[name] = given.get(name, bool) if is_switch else given.get(name, float, between=_limits(name))


def _limits(name: str) -> tuple[int, int]:
    return (0, 60) if name == "dynamicRange" else (-180, 0)


def _devices(plugins: Plugins) -> list[Node]:
    device: Node = {"id": "0"}
    for side, members in plugins.items():
        listed = [{"id": name, "settings": dict(settings)} for name, settings in members.items()]
        device[side] = [{"id": "0", "plugins": listed}] if listed else []
    return [device]


def _schemas(plugins: Plugins, draft: str) -> dict[str, Node]:
    def describe(name: str, value: object) -> Node:
        low, high = _limits(name)
        return {"type": "boolean"} if isinstance(value, bool) else {"type": "number", "minimum": low, "maximum": high}

    return {
        plugin: {
            "$schema": f"http://json-schema.org/{draft}/schema#",
            "title": plugin,
            "type": "object",
            "properties": {name: describe(name, value) for name, value in settings.items()},
        }
        for members in plugins.values()
        for plugin, settings in members.items()
    }
