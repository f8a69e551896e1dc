"""What the camera says about its topics: which hold a state, and the names that the owner gave them."""

import re
from dataclasses import dataclass, field

from edgemcp.camera.analytics import scenarios as analytics
from edgemcp.camera.automation.ports import read_ports
from edgemcp.camera.device.apps import read_apps
from edgemcp.camera.events.declarations import read_declarations
from edgemcp.camera.events.model import Event, bare
from edgemcp.camera.parts import attempt
from edgemcp.errors import EdgeError
from edgemcp.journal.kinds import Meaning, usual_state_item
from edgemcp.vapix.client import Camera

_PROFILE_APPS = (analytics.VMD4, analytics.FENCE_GUARD, analytics.LOITERING_GUARD, analytics.MOTION_GUARD)


@dataclass
class Labels:
    """Whatever cannot be read is left as it was known before; an event is never lost for want of a name."""

    state_items: dict[str, str | None] = field(default_factory=dict)
    """By topic; None for a pulse."""
    titles: dict[str, str] = field(default_factory=dict)
    scenarios: dict[str, str] = field(default_factory=dict)
    """By regular expression for the topic."""
    ports: dict[str, str] = field(default_factory=dict)

    async def refresh(self, camera: Camera) -> None:
        for read in (self._read_topics, self._read_apps, self._read_ports):
            await attempt(read(camera))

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
        own = next((name for pattern, name in self.scenarios.items() if re.fullmatch(pattern, path)), None)
        title = own or self.titles.get(path) or path.removeprefix("CameraApplicationPlatform/")
        return f"{title} ({source})" if source and meaning.kind == "other" else title

    async def _read_topics(self, camera: Camera) -> None:
        for declared in await read_declarations(camera):
            path, items = bare(declared["topic"]), declared.get("data", [])
            state = next((item.get("name") for item in items if item.get("is_state")), "")
            self.state_items[path] = state if declared.get("stateful") else None
            self.titles[path] = declared.get("name", "")

    async def _read_apps(self, camera: Camera) -> None:
        running = {app["Name"] for app in await read_apps(camera) if app.get("Status") == "Running"}
        for app in _PROFILE_APPS:
            alarms = await attempt(analytics.read_profile_alarms(camera, app)) if app.package in running else []
            self.scenarios |= {} if isinstance(alarms, EdgeError) else {alarm.path: alarm.name for alarm in alarms}
        if analytics.OBJECT_ANALYTICS.package in running:
            root = bare(analytics.OBJECT_ANALYTICS.topic)
            scenarios = await analytics.read_scenarios(camera)
            self.scenarios |= {rf"{root}/Device\d+Scenario{each.id}(\D.*)?": each.name for each in scenarios}

    async def _read_ports(self, camera: Camera) -> None:
        self.ports = {str(port["port"] - 1): port.get("name", "") for port in await read_ports(camera)}
