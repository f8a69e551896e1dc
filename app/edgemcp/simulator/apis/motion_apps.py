"""Video Motion Detection 4 and the three Guards, which differ only in their triggers."""

import copy
from typing import Any, ClassVar

from edgemcp.simulator.apis.event_bus import EventBus, EventSource
from edgemcp.simulator.apis.object_analytics import CONTROL_CODES
from edgemcp.simulator.app import App, Package
from edgemcp.simulator.json_cgi import JsonCgi, Params
from edgemcp.simulator.profiles import EVERYTHING, MODERN
from edgemcp.simulator.topics import Topic, alarm
from edgemcp.simulator.wire import Routes

_AREA = [[-0.8, -0.8], [-0.8, 0.8], [0.8, 0.8], [0.8, -0.8]]


class _ProfileApp(App, EventSource):
    profiles: ClassVar[frozenset[str]] = frozenset()
    node: ClassVar[str]
    names: ClassVar[tuple[str, ...]]
    shape: ClassVar[dict[str, Any]] = {"type": "includeArea", "data": _AREA}
    is_camera_active = True
    """False inactivates every profile, while the app runs on."""

    def install(self) -> None:
        filters = [{"type": "sizePercentage", "data": [6, 6], "active": True}]
        self.state = [
            copy.deepcopy({"uid": uid, "name": name, "camera": 1, "filters": filters, "triggers": [self.shape]})
            for uid, name in enumerate(self.names, 1)
        ]

    def app_routes(self) -> Routes:
        methods = {"getConfiguration": self._configuration}
        return {f"/local/{self.package.name}/control.cgi": JsonCgi("1.4", CONTROL_CODES, methods)}

    def topics(self) -> list[Topic]:
        names = {profile["uid"]: profile["name"] for profile in self.state} | {"ANY": "Any Profile"}
        return [alarm(self._topic(uid), f"{self.node}: {name}") for uid, name in names.items()]

    def trigger(self, uid: int, *, active: bool = True) -> None:
        bus, own = self.device.api(EventBus), {self._topic(profile["uid"]) for profile in self.state}
        bus.fire(self._topic(uid), {"active": str(int(active))})
        states = [each.data["active"] for each in bus.present_states() if each.topic in own]
        bus.fire(self._topic("ANY"), {"active": max(states, default="0")})

    def _topic(self, uid: object) -> str:
        return f"tnsaxis:CameraApplicationPlatform/{self.node}/Camera1Profile{uid}"

    def _configuration(self, _: Params) -> object:
        cameras = [{"id": 1, "rotation": 0, "active": self.is_camera_active}]
        return {"cameras": cameras, "configurationStatus": 1, "profiles": self.state}


class Vmd4(_ProfileApp):
    profiles = MODERN
    package = Package("vmd", "AXIS Video Motion Detection", version="4.5.70", bundled=True)
    node, names = "VMD", ("Whole yard", "Loading bay")


class FenceGuard(_ProfileApp):
    profiles = EVERYTHING
    package = Package("fenceguard", "AXIS Fence Guard", version="2.3.8")
    node, names = "FenceGuard", ("North fence",)
    shape = {"type": "fence", "data": [[-0.7, 0.1], [0.7, 0.1]], "alarmDirection": "both"}


class LoiteringGuard(_ProfileApp):
    profiles = EVERYTHING
    package = Package("loiteringguard", "AXIS Loitering Guard", version="2.3.8")
    node, names = "LoiteringGuard", ("By the gate",)
    shape = {"type": "loiteringArea", "data": _AREA, "conditions": [{"type": "individual", "data": 90, "active": True}]}


class MotionGuard(_ProfileApp):
    profiles = EVERYTHING
    package = Package("motionguard", "AXIS Motion Guard", version="2.3.8")
    node, names = "MotionGuard", ("After hours",)
