"""AXIS Object Analytics: its scenarios, counts and alarms."""

import asyncio
from typing import Any

from edgemcp.simulator.apis.event_bus import EventBus, EventSource
from edgemcp.simulator.app import App, Package
from edgemcp.simulator.json_cgi import ErrorCodes, JsonCgi, Params
from edgemcp.simulator.profiles import EVERYTHING, MODERN
from edgemcp.simulator.scenario_limits import LONG_STOCK_NAME, capabilities, check_configuration, wanted_kinds
from edgemcp.simulator.topics import Topic, alarm
from edgemcp.simulator.wire import Routes

CONTROL_CODES = ErrorCodes(version=2000, bad_json=2001, method=2005, missing=2003, invalid=2004)
TOPICS = "tnsaxis:CameraApplicationPlatform/ObjectAnalytics"
COUNTING = ("crosslinecounting", "occupancyInArea")
_ANY = f"{TOPICS}/Device1ScenarioANY"
_TEST_ALARM_SECONDS = 3


def _scenario(number: int, name: str, kind: str, trigger: dict[str, Any]) -> dict[str, Any]:
    return {
        "id": number,
        "name": name,
        "type": kind,
        "devices": [{"id": 1}],
        "triggers": [trigger],
        "filters": [] if kind in COUNTING else [{"type": "timeShortLivedLimit", "time": 1}],
        "objectClassifications": [{"type": "human"}, {"type": "vehicle", "subTypes": [{"type": "car"}]}],
        "presets": [],
    }


def _total_name(kind: str) -> str:
    return f"total{kind[0].upper()}{kind[1:]}"


class ObjectAnalytics(App, EventSource):
    profiles = MODERN
    package = Package("objectanalytics", "AXIS Object Analytics", version="1.24.30", bundled=True)

    def install(self) -> None:
        area = {"type": "includeArea", "vertices": [[-0.9, -0.9], [-0.9, 0.4], [0.9, 0.4], [0.9, -0.9]]}
        line = {"vertices": [[-0.3, -0.2], [0.2, -0.2]]}
        counting = line | {"type": "countingLine", "countingDirection": "leftToRight"}
        scenarios = [
            _scenario(1, "Yard intrusion", "motion", area),
            _scenario(2, "Gate line", "fence", line | {"type": "fence", "alarmDirection": "leftToRight"}),
            _scenario(3, "Entrance count", "crosslinecounting", counting),
            _scenario(4, LONG_STOCK_NAME, "occupancyInArea", area),
        ]
        self.state = {
            "scenarios": scenarios if self.device.profile.name in EVERYTHING else scenarios[:1],
            "counts": {3: {"human": 41, "car": 17}, 4: {"human": 1, "car": 3}},
            "other_members": {"metadataOverlay": [], "perspectives": []},
        }
        if self.device.profile.is_factory_fresh:
            self.state |= {"scenarios": [], "counts": {}}

    def app_routes(self) -> Routes:
        methods = {
            "getConfiguration": self._configuration,
            "getConfigurationCapabilities": self._capabilities,
            "setConfiguration": self._configure,
            "sendAlarmEvent": self._send_alarm,
            "getAccumulatedCounts": self._accumulated,
            "getOccupancy": self._occupancy,
        }
        return {"/local/objectanalytics/control.cgi": JsonCgi("1.6", CONTROL_CODES, methods)}

    def topics(self) -> list[Topic]:
        topics = [alarm(_ANY, "Object Analytics: Any Scenario")]
        for scenario in self.state["scenarios"]:
            path, name = f"{TOPICS}/Device1Scenario{scenario['id']}", f"Object Analytics: {scenario['name']}"
            kinds = wanted_kinds(scenario)
            if scenario["type"] == "crosslinecounting":
                topics.append(Topic(path, name, ("total", *map(_total_name, kinds), "reason", "resetTime")))
            elif scenario["type"] == "occupancyInArea":
                topics += [Topic(path, name, ("total", *kinds)), alarm(f"{path}Threshold", f"{name} threshold")]
            else:
                topics.append(alarm(path, name))
        return topics

    def trigger(self, scenario: int | str, *, active: bool = True, kind: str = "human") -> None:
        """Begin or end an alarm: of a scenario that does not count, or of a threshold such as `4Threshold`."""
        bus = self.device.api(EventBus)
        data = {"classTypes": kind if active else "", "active": str(int(active))}
        bus.fire(f"{TOPICS}/Device1Scenario{scenario}", data)
        bus.fire(_ANY, data | {"active": str(int(bool(self.active_alarms())))})

    def active_alarms(self) -> list[str]:
        """The alarms that are on, named as `trigger` takes them."""
        return [
            each.topic.removeprefix(f"{TOPICS}/Device1Scenario")
            for each in self.device.api(EventBus).present_states()
            if each.topic.startswith(TOPICS) and each.topic != _ANY and each.data["active"] == "1"
        ]

    @property
    def _has_presets(self) -> bool:
        return self.device.profile.name in EVERYTHING

    @property
    def rotation(self) -> int:
        return int(self.device.parameters["Image.I0.Appearance.Rotation"])

    def _camera(self) -> dict[str, Any]:
        return {"id": 1, "type": "camera", **self.state.get("device", {}), "rotation": self.rotation}

    def _capabilities(self, _: Params) -> object:
        camera = self._camera() | {"imageIndex": 0, "resolutions": self.device.profile.resolutions}
        return capabilities(camera, has_presets=self._has_presets)

    def _configuration(self, _: Params) -> object:
        return {"devices": [self._camera()], **self.state["other_members"], "scenarios": self.state["scenarios"]}

    def _configure(self, params: Params) -> object:
        check_configuration(params, has_presets=self._has_presets)
        for each in self.active_alarms():
            self.trigger(each, active=False)
        members = dict(params.values)
        scenarios, (camera,) = members.pop("scenarios"), members.pop("devices")
        # No source says whether saving resets counts. Here a scenario keeps them while its id and type stay.
        kept = {
            (each["id"], each["type"]): self.state["counts"].get(each["id"], {}) for each in self.state["scenarios"]
        }
        counts = {
            each["id"]: {kind: kept.get((each["id"], each["type"]), {}).get(kind, 0) for kind in wanted_kinds(each)}
            for each in scenarios
            if each["type"] in COUNTING
        }
        self.state.update(scenarios=scenarios, device=camera, other_members=members, counts=counts)
        return {}

    def _send_alarm(self, params: Params) -> object:
        leaves = {
            each["id"]: f"{each['id']}{'Threshold' if each['type'] in COUNTING else ''}"
            for each in self.state["scenarios"]
            if each["type"] != "crosslinecounting"
        }
        leaf = leaves[params.get("scenario", int, among=leaves)]
        self.trigger(leaf, kind="")
        asyncio.get_running_loop().call_later(_TEST_ALARM_SECONDS / self.device.speed, self._end_test_alarm, leaf)
        return {}

    def _end_test_alarm(self, leaf: str) -> None:
        if leaf in self.active_alarms():
            self.trigger(leaf, active=False)

    def _counts(self, params: Params, kind: str) -> dict[str, int]:
        fitting = [scenario["id"] for scenario in self.state["scenarios"] if scenario["type"] == kind]
        return dict(self.state["counts"][params.get("scenario", int, among=fitting)])

    def _accumulated(self, params: Params) -> object:
        counts, now = self._counts(params, "crosslinecounting"), self.device.now()
        times = {"resetTime": f"{now:%Y-%m-%d}T00:00:00Z", "timeStamp": f"{now:%Y-%m-%dT%H:%M:%SZ}"}
        return times | {"total": sum(counts.values())} | {_total_name(kind): n for kind, n in counts.items()}

    def _occupancy(self, params: Params) -> object:
        counts = self._counts(params, "occupancyInArea")
        return {"timeStamp": f"{self.device.now():%Y-%m-%dT%H:%M:%SZ}", "total": sum(counts.values())} | counts
