"""AXIS Image Health Analytics, which tells of each alarm on four topics."""

from edgemcp.simulator.apis.event_bus import EventBus, EventSource
from edgemcp.simulator.app import App, Package
from edgemcp.simulator.profiles import EVERYTHING
from edgemcp.simulator.topics import Topic, alarm

_ROOTS = {
    "tnsaxis:CameraApplicationPlatform/AXISImageHealthAnalytics": "",
    "tns1:AcapOnvifEvent/AXISImageHealthAnalytics": " (Onvif)",
}
_ANY = "Any-Active-Events"
_DETECTIONS = ("Block", "Blur", "Redirect", "Under-Exposure", "Unsuitability")


class ImageHealth(App, EventSource):
    profiles = EVERYTHING
    package = Package("AXISImageHealthAnalytics", "AXIS Image Health Analytics", version="3.2.2", bundled=True)
    state: set[str]
    """The detections that are active."""

    def install(self) -> None:
        self.state = set()

    def topics(self) -> list[Topic]:
        return [
            alarm(f"{root}/{name}", f"Image Health Analytics - {name}{suffix}")
            for root, suffix in _ROOTS.items()
            for name in (*_DETECTIONS, _ANY)
        ]

    def trigger(self, detection: str, *, active: bool = True) -> None:
        self.state = self.state | {detection} if active else self.state - {detection}
        for root in _ROOTS:
            self.device.api(EventBus).fire(f"{root}/{detection}", {"active": str(int(active))})
            self.device.api(EventBus).fire(f"{root}/{_ANY}", {"active": str(int(bool(self.state)))})
