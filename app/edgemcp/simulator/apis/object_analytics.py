"""AXIS Object Analytics: its scenarios, counts and alarms."""

import asyncio
from collections import Counter
from functools import partial
from typing import Any

from edgemcp.simulator.apis.event_bus import EventBus, EventSource
from edgemcp.simulator.app import App, Package
from edgemcp.simulator.detection import Scenario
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
        self._present: dict[int, dict[object, str]] = {}
        """By scenario, the visitors that keep its alarm on or occupy its area, and their kinds."""
        self._thresholds: dict[int, asyncio.TimerHandle] = {}
        """The thresholds that are passed, each with the timer of its delay."""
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
    def is_watching(self) -> bool:
        is_active = self.state.get("device", {}).get("isActive") is not False
        return is_active and self.is_running and self.device.is_up

    def report(self, scenario: Scenario, visitor: object, kind: str | None) -> None:
        """Notes that a visitor of this kind sets off or occupies the scenario, or with None that it does not."""
        present = self._present.setdefault(scenario["id"], {})
        if present.get(visitor) == kind:
            return
        if kind:
            present[visitor] = kind
        else:
            del present[visitor]
        if scenario["type"] == "occupancyInArea":
            self._announce(scenario, self._occupants(scenario["id"]))
            self._check_threshold(scenario)
        elif len(present) == (1 if kind else 0):
            self.trigger(scenario["id"], active=bool(kind), kind=kind or "")

    def count(self, scenario: Scenario, kind: str) -> None:
        """Counts a crossing of the scenario's line."""
        counts = self.state["counts"][scenario["id"]]
        counts[kind] = counts.get(kind, 0) + 1
        self._announce(scenario, self._totals(scenario["id"]) | {"reason": kind})

    def _announce(self, scenario: Scenario, data: dict[str, Any]) -> None:
        items = {name: str(value) for name, value in data.items()}
        self.device.api(EventBus).fire(f"{TOPICS}/Device1Scenario{scenario['id']}", items)

    def _check_threshold(self, scenario: Scenario) -> None:
        number, settings = scenario["id"], scenario.get("thresholdConfiguration") or {}
        if not settings.get("enabled"):
            return
        total, leaf = self._occupants(number)["total"], f"{number}Threshold"
        is_passed = any(
            total > each["level"] if each["type"] == "moreThan" else total < each["level"]
            for each in settings["thresholds"]
        )
        if is_passed and number not in self._thresholds:
            delay, begin = settings["triggerDelay"] / self.device.speed, partial(self.trigger, leaf, kind="")
            self._thresholds[number] = asyncio.get_running_loop().call_later(delay, begin)
        elif not is_passed and number in self._thresholds:
            self._thresholds.pop(number).cancel()
            self._end_alarm(leaf)

    def _end_alarm(self, leaf: str) -> None:
        if leaf in self.active_alarms():
            self.trigger(leaf, active=False)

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
        for timer in self._thresholds.values():
            timer.cancel()
        self._present, self._thresholds = {}, {}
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
        for each in scenarios:
            if each["type"] == "occupancyInArea" and self.is_watching:
                self._check_threshold(each)
        return {}

    def _send_alarm(self, params: Params) -> object:
        leaves = {
            each["id"]: f"{each['id']}{'Threshold' if each['type'] in COUNTING else ''}"
            for each in self.state["scenarios"]
            if each["type"] != "crosslinecounting"
        }
        number = params.get("scenario", int, among=leaves)
        leaf = leaves[number]

        def end_unless_real() -> None:
            is_real = number in self._thresholds if leaf.endswith("Threshold") else self._present.get(number)
            if not is_real:
                self._end_alarm(leaf)

        self.trigger(leaf, kind="")
        asyncio.get_running_loop().call_later(_TEST_ALARM_SECONDS / self.device.speed, end_unless_real)
        return {}

    def _asked(self, params: Params, kind: str) -> int:
        fitting = [scenario["id"] for scenario in self.state["scenarios"] if scenario["type"] == kind]
        return int(params.get("scenario", int, among=fitting))

    def _totals(self, number: int) -> dict[str, Any]:
        counts = self.state["counts"][number]
        totals = {"resetTime": f"{self.device.now():%Y-%m-%d}T00:00:00Z", "total": sum(counts.values())}
        return totals | {_total_name(kind): count for kind, count in counts.items()}

    def _occupants(self, number: int) -> dict[str, int]:
        counts = Counter(self.state["counts"][number])
        counts.update(self._present.get(number, {}).values())
        return {"total": counts.total(), **counts}

    def _stamped(self, counts: dict[str, Any]) -> object:
        return {"timeStamp": f"{self.device.now():%Y-%m-%dT%H:%M:%SZ}"} | counts

    def _accumulated(self, params: Params) -> object:
        return self._stamped(self._totals(self._asked(params, "crosslinecounting")))

    def _occupancy(self, params: Params) -> object:
        return self._stamped(self._occupants(self._asked(params, "occupancyInArea")))
