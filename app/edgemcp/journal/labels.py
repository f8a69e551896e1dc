"""What the camera says about its topics: which hold a state, and the names that the owner gave them."""

import re
from dataclasses import dataclass, field, replace

from edgemcp.camera.analytics import blind_spots
from edgemcp.camera.analytics import scenarios as analytics
from edgemcp.camera.analytics.plates import announces_plates
from edgemcp.camera.automation.ports import read_ports
from edgemcp.camera.device.apps import read_apps
from edgemcp.camera.events.declarations import read_declarations
from edgemcp.camera.events.model import Event, bare
from edgemcp.camera.parts import attempt
from edgemcp.common.json import Json
from edgemcp.errors import Code, EdgeError
from edgemcp.journal.detectors import DETECTING_APPS, Detector, app_of, examples
from edgemcp.journal.kinds import Kind, storable
from edgemcp.journal.topics import (
    APP,
    SUMMARIES,
    TWINS,
    Meaning,
    Twin,
    as_original,
    meaning_of,
    original_path,
    topic_of,
    twin_of,
    usual_state_item,
    view_of,
)
from edgemcp.vapix.client import Camera

PROFILE_APPS = (analytics.VMD4, analytics.FENCE_GUARD, analytics.LOITERING_GUARD, analytics.MOTION_GUARD)
_PLATE_APP = "fflprapp"


@dataclass
class Labels:
    """Whatever cannot be read is left as it was known before; an event is never lost for want of a name."""

    state_items: dict[str, str | None] = field(default_factory=dict)
    """By topic; None for a pulse."""
    titles: dict[str, str] = field(default_factory=dict)
    scenarios: dict[str, str] = field(default_factory=dict)
    """By regular expression for the topic."""
    ports: dict[str, str] = field(default_factory=dict)
    scenario_kinds: dict[str, tuple[Kind, ...]] = field(default_factory=dict)
    """By regular expression for the topic: what an Object Analytics alarm is besides `object`."""
    failure: EdgeError | None = None
    """Why the last refresh could not read the declarations."""
    revision: int = 0
    """Goes up whenever `detectors` may have changed."""
    _declared: list[Json] | None = None
    _running: dict[str, bool] | None = None
    """By installed package. None if the list could not be read."""
    _is_watching: dict[str, bool] = field(default_factory=dict)
    """By regular expression for the topic of a running app."""
    _lists_apps: bool = True
    _lone_twins: set[Twin] = field(default_factory=set)
    """Those whose first topic the camera has neither declared nor sent."""
    _aliases: dict[str, list[str]] = field(default_factory=dict)
    """By an app's topic: the titles of its ONVIF copy and of the summaries beside it."""

    async def refresh(self, camera: Camera) -> None:
        """Costs three requests, and one for each analytics app that runs. The declarations can be 200 KB."""
        await self._read_status(camera)
        await self._read_names(camera)

    async def refresh_status(self, camera: Camera) -> None:
        """Costs one small request, and a whole refresh only if an app started or stopped, or the last one failed.

        It does not notice a scenario that was added to, or removed from, an app that kept running.
        """
        before = self._running
        await self._read_status(camera)
        if self.failure or self._declared is None or self._running not in (before, None):
            await self._read_names(camera)

    def detectors(self) -> tuple[Detector, ...] | None:
        """What the camera can detect, stopped apps included. None if that could not be read; see `failure`."""
        if self._declared is None or self.failure:
            return None
        events = {topic_of(event): event for event in map(as_original, self._examples())}
        found = [
            self._detector(event, meaning)
            for topic, event in events.items()
            if (meaning := self.meaning(event)) and ((twin := twin_of(topic)) is None or twin.is_detector)
        ]
        named = {each.app for each in found}
        stopped = [app for app in DETECTING_APPS if self._is_stopped(app.package) and app.package not in named]
        return (*found, *(Detector(app.kinds, "", "", None, app.package, is_running=False) for app in stopped))

    def meaning(self, event: Event) -> Meaning | None:
        """The topic's meaning, with what its scenario's type adds. None for noise and for repeats."""
        if (twin := twin_of(topic_of(event))) and twin not in self._lone_twins:
            return None
        meaning = meaning_of(event)
        if meaning and meaning.kind == "object" and (also := self.kinds_besides_object(event.path)):
            return replace(meaning, also=also)
        return meaning

    def note(self, event: Event) -> None:
        """Once a first topic has been heard, its twin is a repeat, whatever the declarations said."""
        if self._lone_twins and meaning_of(event):
            topic = topic_of(event)
            self._lone_twins = {twin for twin in self._lone_twins if not re.fullmatch(twin.first, topic)}
            self.revision += 1

    def aliases(self, path: str) -> tuple[str, ...]:
        return tuple(self._aliases.get(path, ()))

    def scenario_name(self, path: str) -> str | None:
        """The name that the owner gave it."""
        return next((name for pattern, name in self.scenarios.items() if re.fullmatch(pattern, path)), None)

    def knows_type(self, topic: str) -> bool:
        return self.kinds_besides_object(topic) is not None

    def kinds_besides_object(self, path: str) -> tuple[Kind, ...] | None:
        """None if the scenario's type is unknown."""
        return next((kinds for pattern, kinds in self.scenario_kinds.items() if re.fullmatch(pattern, path)), None)

    def names(self) -> set[str]:
        """The scenarios and ports that exist, whether or not they have fired."""
        return {*self.scenarios.values(), *self.ports.values()} - {""}

    def knows(self, event: Event) -> bool:
        return event.path in self.state_items

    def state_item(self, event: Event) -> str | None:
        declared = self.state_items.get(event.path, "")
        if declared in event.data:
            return declared
        # One Object Analytics topic is a state or a pulse by its scenario's type, which the owner can change.
        return None if declared is None and "active" not in event.data else usual_state_item(event)

    def scenario(self, event: Event, meaning: Meaning) -> str:
        path, source = event.path, ", ".join(event.source.values())
        if meaning.label:
            return meaning.label.format(source)
        if meaning.kind in ("input", "output") and source.isdecimal():
            return self.ports.get(source) or f"Port {int(source) + 1}"
        title = self.scenario_name(path) or self.titles.get(path) or path.removeprefix(f"{APP}/")
        return f"{title} ({source})" if source and meaning.was_other else title

    def _detector(self, event: Event, meaning: Meaning) -> Detector:
        app, topic = app_of(event.path), topic_of(event)
        is_running: bool | None = True
        if app and self._lists_apps:
            is_running = None if self._running is None else self._running.get(app)
        if is_running:
            known = (state for pattern, state in self._is_watching.items() if re.fullmatch(pattern, event.path))
            is_running = next(known, True)
        scenario = storable(self.scenario(event, meaning))
        return Detector((meaning.kind, *meaning.also), scenario, topic, view_of(topic), app, is_running)

    def _examples(self) -> list[Event]:
        return [event for declared in self._declared or () for event in examples(declared)]

    def _is_stopped(self, package: str | None) -> bool:
        return package is not None and (self._running or {}).get(package) is False

    async def _read_status(self, camera: Camera) -> None:
        apps = await attempt(read_apps(camera))
        if isinstance(apps, EdgeError):
            self._running, self._lists_apps = None, apps.code is not Code.NOT_SUPPORTED
        else:
            self._running, self._lists_apps = {app["Name"]: app.get("Status") == "Running" for app in apps}, True
        self.revision += 1

    async def _read_names(self, camera: Camera) -> None:
        answer = await attempt(self._read_topics(camera))
        self.failure = answer if isinstance(answer, EdgeError) else None
        for read in (self._read_scenarios, self._read_ports):
            await attempt(read(camera))
        self.revision += 1

    async def _read_topics(self, camera: Camera) -> None:
        declarations = await read_declarations(camera)
        for declared in declarations:
            path, items = bare(declared["topic"]), declared.get("data", [])
            state = next((item.get("name") for item in items if item.get("is_state")), "")
            self.state_items[path] = state if declared.get("stateful") else None
            self.titles[path] = declared.get("name", "")
        # A stopped app's declarations may vanish, and its scenarios are still worth naming.
        of_stopped = [each for each in self._declared or () if self._is_stopped(app_of(bare(each["topic"])))]
        self._declared = list({each["topic"]: each for each in (*of_stopped, *declarations)}.values())
        topics = [topic_of(event) for event in self._examples() if meaning_of(event)]
        self._lone_twins = {twin for twin in TWINS if not any(re.fullmatch(twin.first, each) for each in topics)}
        self._aliases = _aliases({bare(each["topic"]): each.get("name", "") for each in self._declared})

    async def _read_scenarios(self, camera: Camera) -> None:
        running = {package for package, is_running in (self._running or {}).items() if is_running}
        for app in PROFILE_APPS:
            if app.package in running:
                await attempt(self._read_profiles(camera, app))
        if _PLATE_APP in running and isinstance(announces := await attempt(announces_plates(camera)), bool):
            self._is_watching[rf"{APP}/ALPV\..*"] = announces
        if analytics.OBJECT_ANALYTICS.package in running:
            root, configuration = bare(analytics.OBJECT_ANALYTICS.topic), await analytics.read_object_analytics(camera)
            blind = blind_spots.of_scenarios(configuration)
            for scenario in map(analytics.Scenario.of, configuration["scenarios"]):
                pattern = rf"{root}/Device\d+Scenario{scenario.id}(\D.*)?"
                self.scenarios[pattern], self.scenario_kinds[pattern] = scenario.name, _kinds_by_type(scenario)
                self._is_watching[pattern] = blind.is_watching(scenario.id)

    async def _read_profiles(self, camera: Camera, app: analytics.AnalyticsApp) -> None:
        configuration = await analytics.read_profiles(camera, app)
        for alarm in analytics.profile_alarms(configuration, app):
            self.scenarios[alarm.path] = alarm.name
            self._is_watching[alarm.path] = blind_spots.of_profiles(configuration).is_watching(alarm.id)

    async def _read_ports(self, camera: Camera) -> None:
        self.ports = {str(port["port"] - 1): port.get("name", "") for port in await read_ports(camera)}


def _aliases(titles: dict[str, str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path, title in titles.items():
        original = original_path(path)
        if re.fullmatch(SUMMARIES, original):
            folder = original.rpartition("/")[0]
            repeated = [each for each in titles if each.startswith(f"{folder}/")]
        else:
            repeated = [original] if original != path else []
        for each in repeated:
            found.setdefault(each, []).append(title or path.removeprefix(f"{APP}/"))
    return found


def _kinds_by_type(scenario: analytics.Scenario) -> tuple[Kind, ...]:
    if scenario.type == "tailgating":
        return ("tailgating",)
    if scenario.type == "fence":
        return ("line_crossing",)
    return ("loitering",) if scenario.is_time_in_area else ()
