"""AXIS Object Analytics: its scenarios, counts and alarms."""

from typing import Any

from edgemcp.simulator.apis.event_bus import EventBus, EventSource
from edgemcp.simulator.app import App, Package
from edgemcp.simulator.json_cgi import ErrorCodes, JsonCgi, Params
from edgemcp.simulator.profiles import EVERYTHING, MODERN
from edgemcp.simulator.topics import Topic, alarm
from edgemcp.simulator.wire import Routes

CONTROL_CODES = ErrorCodes(version=2000, bad_json=2001, method=2005, missing=2003, invalid=2004)
TOPICS = "tnsaxis:CameraApplicationPlatform/ObjectAnalytics"


def _scenario(number: int, name: str, kind: str, trigger: dict[str, Any]) -> dict[str, Any]:
    return {
        "id": number,
        "name": name,
        "type": kind,
        "devices": [{"id": 1}],
        "triggers": [trigger],
        "filters": [{"type": "timeShortLivedLimit", "time": 1}],
        "objectClassifications": [{"type": "human"}, {"type": "vehicle", "subTypes": [{"type": "car"}]}],
        "presets": [],
    }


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
            _scenario(4, "Parking occupancy", "occupancyInArea", area),
        ]
        self.state = {
            "scenarios": scenarios if self.device.profile.name in EVERYTHING else scenarios[:1],
            "counts": {3: {"human": 41, "car": 17}, 4: {"human": 1, "car": 3}},
        }
        if self.device.profile.is_factory_fresh:
            self.state |= {"scenarios": [], "counts": {}}

    def app_routes(self) -> Routes:
        methods = {
            "getConfiguration": self._configuration,
            "getAccumulatedCounts": self._accumulated,
            "getOccupancy": self._occupancy,
        }
        return {"/local/objectanalytics/control.cgi": JsonCgi("1.6", CONTROL_CODES, methods)}

    def topics(self) -> list[Topic]:
        topics = [alarm(f"{TOPICS}/Device1ScenarioANY", "Object Analytics: Any Scenario")]
        for scenario in self.state["scenarios"]:
            path, name = f"{TOPICS}/Device1Scenario{scenario['id']}", f"Object Analytics: {scenario['name']}"
            if scenario["type"] == "crosslinecounting":
                topics.append(Topic(path, name, ("total", "totalHuman", "totalCar", "reason", "resetTime")))
            elif scenario["type"] == "occupancyInArea":
                topics += [Topic(path, name, ("total", "human", "car")), alarm(f"{path}Threshold", f"{name} threshold")]
            else:
                topics.append(alarm(path, name))
        return topics

    def trigger(self, scenario: int, *, active: bool = True, kind: str = "human") -> None:
        """Begin or end an alarm of a scenario that does not count."""
        bus, any_topic = self.device.api(EventBus), f"{TOPICS}/Device1ScenarioANY"
        data = {"classTypes": kind if active else "", "active": str(int(active))}
        bus.fire(f"{TOPICS}/Device1Scenario{scenario}", data)
        states = [each for each in bus.present_states() if each.topic.startswith(TOPICS) and each.topic != any_topic]
        bus.fire(any_topic, data | {"active": max(each.data["active"] for each in states)})

    def _configuration(self, _: Params) -> object:
        devices = [{"id": 1, "type": "camera", "rotation": 0} | self.state.get("device", {})]
        return {"devices": devices, "metadataOverlay": [], "perspectives": [], "scenarios": self.state["scenarios"]}

    def _counts(self, params: Params, kind: str) -> dict[str, int]:
        fitting = [scenario["id"] for scenario in self.state["scenarios"] if scenario["type"] == kind]
        return dict(self.state["counts"][params.get("scenario", int, among=fitting)])

    def _accumulated(self, params: Params) -> object:
        counts, now = self._counts(params, "crosslinecounting"), self.device.now()
        times = {"resetTime": f"{now:%Y-%m-%d}T00:00:00Z", "timeStamp": f"{now:%Y-%m-%dT%H:%M:%SZ}"}
        return times | {"total": sum(counts.values())} | {f"total{kind.title()}": n for kind, n in counts.items()}

    def _occupancy(self, params: Params) -> object:
        counts = self._counts(params, "occupancyInArea")
        return {"timeStamp": f"{self.device.now():%Y-%m-%dT%H:%M:%SZ}", "total": sum(counts.values())} | counts
