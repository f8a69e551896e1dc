"""The audio parameters, and audiodevicecontrol.cgi, which shows the same gains and input type."""

import copy
from collections.abc import Iterable
from typing import Any

from edgemcp.simulator.device import Api
from edgemcp.simulator.json_cgi import COMMON_CODES, JsonCgi, Params
from edgemcp.simulator.parameters import Parameter, admin_only, choice, constant, integer, yes_no
from edgemcp.simulator.profiles import EVERYTHING, MODERN
from edgemcp.simulator.wire import Routes

Node = dict[str, Any]

_SOURCE = "AudioSource.A0"
_GAINS = {"inputs": (0, 15, 30, 45), "outputs": (-60, -45, -30, -15, 0)}
_GAIN_PARAMETERS = {"inputs": "InputGain", "outputs": "OutputGain"}
_POWER = {"mic": ("Off", "5V", "R12"), "line": ("Off",)}


class Audio(Api):
    profiles = MODERN
    discovery = {"audio-device-control": "1.0"}

    def install(self) -> None:
        define, views = self.device.parameters.define, len(self.device.profile.views)
        properties = {
            "Audio": "yes",
            "DuplexMode": "full,half,post,get",
            "Format": "lpcm,g711,g726,aac,opus",
            "InputType": "mic,line",
            "Decoder.Format": "g711,g726,axis-mulaw-128",
            "Source.A0.Input": "yes",
            "Source.A0.Output": "yes",
        }
        define("Properties.Audio", {name: constant(value) for name, value in properties.items()})
        overall = {
            "DuplexMode": choice("full", "full half post get"),
            "MaxListeners": integer(20, 0, 20),
            "NbrOfConfigs": constant(views),
            "ReceiverBuffer": integer(120, 0, 9999),
            "ReceiverTimeout": integer(1000, 0, 9999),
        }
        define("Audio", overall | admin_only({"DSCP": integer(0, 0, 63)}))
        stream = {
            "Enabled": yes_no("no"),
            "HTTPMessageType": choice("singlepart", "singlepart multipart"),
            "Name": Parameter(""),
            "NbrOfChannels": integer(1, 1, 2),
            "Source": integer(0, 0, 0),
        }
        for index in range(views):
            define(f"Audio.A{index}", stream)
        define("AudioSource", {"NbrOfSources": constant(1)})
        define(_SOURCE, self._source_parameters())
        self.device.parameters.on_update(_SOURCE, self._follow_parameter)
        ports = {
            "inputs": [_port("Microphone", _POWER, 15, powerType="Off")],
            "outputs": [_port("Speaker", ("line",), -30)],
        }
        self.state = {"id": "0", "name": "Built-in"} | ports

    def _source_parameters(self) -> dict[str, Parameter]:
        members = {
            "AlarmLevel": integer(100),
            "AudioEncoding": choice("aac", "lpcm g711 g726 aac opus"),
            "BitRate": choice("32000", "8000 12000 16000 24000 32000 48000 64000 128000"),
            "InputGain": Parameter("15", choices=("mute", *map(str, _GAINS["inputs"]))),
            "InputType": choice("mic", "mic line"),
            "MicrophonePower": yes_no("yes"),
            "MicrophonePowerType": choice("electret", "electret r12"),
            "Name": Parameter("Audio"),
            "NbrOfChannels": constant(1),
            "OutputGain": Parameter("-30", choices=("mute", *map(str, _GAINS["outputs"]))),
            "SampleRate": choice("48000", "8000 16000 32000 44100 48000"),
        }
        if self.device.profile.name in EVERYTHING:
            members |= {"InputPreGain": choice("high", "low high")}
            members |= dict.fromkeys(("MicrophoneBalanced", "SpeakerAmp"), yes_no("no"))
        return members | admin_only({"AudioSupport": yes_no("no")})

    def routes(self) -> Routes:
        methods = {
            "getDevicesCapabilities": self._capabilities,
            "getDevicesSettings": lambda _: {"devices": [self.state]},
            "setDevicesSettings": self._set,
            "getHazardousSettings": lambda _: {"powerTypes": ["R12"]},
        }
        return {"/axis-cgi/audiodevicecontrol.cgi": JsonCgi("1.0", COMMON_CODES, methods)}

    def _capabilities(self, _: Params) -> object:
        device: Node = {"id": self.state["id"]}
        for side, gains in _GAINS.items():
            kinds = []
            for kind in self.state[side][0]["connectionTypes"]:
                power = {"powerTypes": _POWER[kind["id"]]} if side == "inputs" else {}
                kinds.append({"id": kind["id"], "signalingTypes": [{"id": "unbalanced", "gainValues": gains} | power]})
            device[side] = [{"id": "0", "connectionTypes": kinds}]
        return {"devices": [device]}

    def _set(self, params: Params) -> object:
        """Axis does not say that a partial tree works, so here it does not."""
        state = copy.deepcopy(self.state)
        for given, device in matched(params, "devices", [state]):
            device["name"] = given.get("name", str)
            for side in _GAINS:
                for given_port, port in matched(given, side, device[side]):
                    _set_port(given_port, port, side)
        self.state = state
        self._show_in_parameters()
        return {}

    def _live_channel(self, side: str) -> Any:
        (port,) = self.state[side]
        kind = next(kind for kind in port["connectionTypes"] if kind["id"] == port["connectionTypeSelected"])
        return kind["signalingTypes"][0]["channels"][0]

    def _show_in_parameters(self) -> None:
        self.device.parameters[f"{_SOURCE}.InputType"] = self.state["inputs"][0]["connectionTypeSelected"]
        for side, name in _GAIN_PARAMETERS.items():
            channel = self._live_channel(side)
            self.device.parameters[f"{_SOURCE}.{name}"] = "mute" if channel["mute"] else str(channel["gain"])

    def _follow_parameter(self, name: str, value: str) -> None:
        if name.endswith(".InputType"):
            self.state["inputs"][0]["connectionTypeSelected"] = value
        for side, member in _GAIN_PARAMETERS.items():
            gain = self.device.parameters[f"{_SOURCE}.{member}"]
            self._live_channel(side).update({"mute": True} if gain == "mute" else {"mute": False, "gain": int(gain)})


def matched(params: Params, name: str, stored: list[Node]) -> list[tuple[Params, Node]]:
    """Each object of a list in a request, with the stored one that has its id."""
    by_id = {node["id"]: node for node in stored}
    kind = int if name == "channels" else str
    return [(given, by_id[given.get("id", kind, among=by_id)]) for given in params.objects(name)]


def _port(name: str, kinds: Iterable[str], gain: int, **power: str) -> Node:
    connections = [
        {
            "id": kind,
            "signalingTypeSelected": "unbalanced",
            "signalingTypes": [{"id": "unbalanced", **power, "channels": [{"id": 0, "gain": gain, "mute": False}]}],
        }
        for kind in kinds
    ]
    selected = connections[0]["id"]
    return {
        "id": "0",
        "name": name,
        "enabled": True,
        "connectionTypeSelected": selected,
        "connectionTypes": connections,
    }


def _set_port(given: Params, port: Node, side: str) -> None:
    kinds = [kind["id"] for kind in port["connectionTypes"]]
    port["name"], port["enabled"] = given.get("name", str), given.get("enabled", bool)
    port["connectionTypeSelected"] = given.get("connectionTypeSelected", str, among=kinds)
    for given_kind, kind in matched(given, "connectionTypes", port["connectionTypes"]):
        given_kind.get("signalingTypeSelected", str, among=("unbalanced",))
        for given_signal, signal in matched(given_kind, "signalingTypes", kind["signalingTypes"]):
            if side == "inputs":
                signal["powerType"] = given_signal.get("powerType", str, among=_POWER[kind["id"]])
            for given_channel, channel in matched(given_signal, "channels", signal["channels"]):
                channel["gain"] = given_channel.get("gain", int, among=_GAINS[side])
                channel["mute"] = given_channel.get("mute", bool)
