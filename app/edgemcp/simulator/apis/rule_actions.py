"""What the actions of rules do to the camera. `Device.speed` shortens their durations."""

import asyncio
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from edgemcp.simulator.apis.action_rules import Configuration
from edgemcp.simulator.apis.io_ports import IoPorts
from edgemcp.simulator.apis.lights import Lights
from edgemcp.simulator.apis.media_clips import MediaClips
from edgemcp.simulator.apis.mqtt_client import MqttClient
from edgemcp.simulator.apis.ptz import Ptz
from edgemcp.simulator.apis.storage import Disks, Recordings
from edgemcp.simulator.apis.stream_profiles import StreamProfiles
from edgemcp.simulator.device import Api

Values = Mapping[str, str]
Stop = Callable[[], None]
_CLIP_SECONDS = 5


@dataclass(frozen=True)
class Performed:
    rule: str
    template: str
    failure: str | None = None
    """Why the action did nothing. No API reports it."""


@dataclass(frozen=True)
class Published:
    topic: str
    payload: str
    qos: int
    retained: bool


@dataclass(frozen=True)
class _Effect:
    target: str
    """What the action drives. A new action on the same target cancels the end that was due."""
    end: Stop
    seconds: float | None = 0
    """The time from a fixed action's start, or an unlimited one's stop, to `end`. None is never."""


class RuleActions(Api):
    def install(self) -> None:
        self.performed: deque[Performed] = deque(maxlen=1000)
        self.published: deque[Published] = deque(maxlen=1000)
        """The MQTT messages of rules. No broker is contacted."""
        self._endings: dict[str, asyncio.TimerHandle] = {}
        self._recordings: dict[tuple[str, str], str] = {}

    def start(self, name: str, action: Configuration) -> Stop | None:
        """Performs the action of the rule with that name. Returns what stops an unlimited one."""
        duration, kind = action.template.removeprefix("com.axis.action.").split(".", 1)
        actions: dict[str, Callable[[Values], _Effect | None]] = {
            "recording.storage": partial(self._record, name),
            "light": self._light,
            "io.toggle": self._output,
            "play.audioclip": partial(self._play, is_fixed=duration == "fixed"),
            "goto.preset": self._go_to_preset,
            "mqttpublish": self._publish,
        }
        try:
            effect = actions[kind](action.parameters) if kind in actions else None
        except ValueError as error:
            self.performed.append(Performed(name, action.template, str(error)))
            return None
        self.performed.append(Performed(name, action.template))
        if effect is None:
            return None
        self._cancel_ending(effect.target)
        if duration == "unlimited":
            return partial(self._finish, effect)
        self._finish(effect)
        return None

    def _cancel_ending(self, target: str) -> None:
        if ending := self._endings.pop(target, None):
            ending.cancel()

    def _finish(self, effect: _Effect) -> None:
        def end() -> None:
            if self.device.api(RuleActions) is self:  # No factory default has come between.
                effect.end()

        self._cancel_ending(effect.target)
        if effect.seconds == 0:
            end()
        elif effect.seconds:
            self._endings[effect.target] = asyncio.get_running_loop().call_later(
                effect.seconds / self.device.speed, end
            )

    def _record(self, name: str, values: Values) -> _Effect:
        before, after = _number(values, "pre_duration"), _number(values, "post_duration")
        recordings, disk = self.device.api(Recordings), values["storage_id"]
        source = _number({"camera": "1"} | self.device.api(StreamProfiles).resolve(values["stream_options"]), "camera")
        _require(self.device.api(Disks).is_usable(disk), "the disk is not usable")
        _require(1 <= source <= len(self.device.profile.views), "no such view area")
        key = (name, f"{disk} {source}")
        if not any(each.id == self._recordings.get(key) and each.stop is None for each in recordings.state):
            start = self.device.now() - timedelta(milliseconds=before)
            self._recordings[key] = recordings.add(start, None, event=name, source=source, disk=disk).id
        number = self._recordings[key]

        def end() -> None:
            for each in recordings.state:
                if each.id == number and each.stop is None:
                    each.stop = self.device.now()

        return _Effect(f"recording {number}", end, after / 1000)

    def _light(self, values: Values) -> _Effect:
        lights, key = self.device.api(Lights), f"led{_number(values, 'source')}"
        seconds = _number(values, "duration") if "duration" in values else 0
        _require(lights.state["lights"].get(key, {}).get("enabled", False), "no such enabled light")
        lights.state["lights"][key]["lightState"] = True
        return _Effect(key, lambda: lights.state["lights"][key].update(lightState=False), seconds)

    def _output(self, values: Values) -> _Effect:
        ports, port = self.device.api(IoPorts), _number(values, "port")
        seconds = (_number(values, "duration") or None) if "duration" in values else 0
        _require(port < len(ports.state) and ports.direction(port) == "output", "no such output")
        _require(values["state"] in ("high", "low"), "state is neither high nor low")
        circuits = sorted(("open", "closed"), key=ports.normal_state(port).__eq__)  # The active one comes first.
        during, after = circuits if values["state"] == "high" else reversed(circuits)
        ports.set_circuit(port, during)
        return _Effect(f"port {port}", partial(ports.set_circuit, port, after), seconds)

    def _play(self, values: Values, *, is_fixed: bool) -> _Effect:
        clips, tree = self.device.api(MediaClips), self.device.parameters
        paths = {clip: f"MediaClip.M{clip}.Location" for clip in range(int(tree["MediaClip.MaxGroups"]))}
        found = [clip for clip, path in paths.items() if path in tree and tree[path] == values["location"]]
        _require(bool(found), "no clip has that location")
        repeats = values["repeat"] or "0"
        seconds = None if repeats == "-1" else _CLIP_SECONDS * (_number({"repeat": repeats}, "repeat") + 1)
        clips.state["playing"] = found[0]
        return _Effect("speaker", lambda: clips.state.update(playing=None), seconds if is_fixed else 0)

    def _go_to_preset(self, values: Values) -> _Effect:
        ptz, channel = self.device.api(Ptz), _number(values, "channel")
        seconds = None if values["home_timeout"] == "-1" else _number(values, "home_timeout")
        presets = ptz.presets(channel).values() if channel in ptz.state else ()
        found = [preset for preset in presets if preset.name == values["preset_name"]]
        _require(bool(found), "no such preset")
        ptz.go_to(found[0].position, channel)

        def go_home() -> None:
            ptz.go_to(ptz.presets(channel)[ptz.state[channel].home].position, channel)

        return _Effect(f"head {channel}", go_home, seconds)

    def _publish(self, values: Values) -> None:
        client, qos = self.device.api(MqttClient).state, _number(values, "qos")
        _require(client["active"], "the MQTT client is not connected")
        _require(1 <= len(values["topic"]) <= 1024 and len(values["payload"]) <= 8192 and qos <= 2, "invalid message")
        prefix = f"{client['config']['deviceTopicPrefix']}/" if values["use_device_prefix"] in ("true", "1") else ""
        retained = values["retained"] in ("true", "1")
        self.published.append(Published(prefix + values["topic"], values["payload"], qos, retained))


def _require(is_met: bool, failure: str) -> None:
    if not is_met:
        raise ValueError(failure)


def _number(values: Values, name: str) -> int:
    _require(values[name].isdecimal() and len(values[name]) < 10, f"{name} is not an unsigned integer")
    return int(values[name])
