"""What a camera can detect, and the apps that do the detecting."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from edgemcp.camera.events.model import Event
from edgemcp.common.json import Json
from edgemcp.journal.kinds import Kind
from edgemcp.journal.topics import APP


@dataclass(frozen=True)
class Detector:
    kinds: tuple[Kind, ...]
    """Every kind that its events answer to, their own first."""
    scenario: str
    """Empty for a stopped app whose scenarios are unknown. It then stands for all of them."""
    topic: str
    view: int | None = None
    app: str | None = None
    """The package name. None for the camera's own firmware."""
    is_running: bool | None = True
    """None if its app's status could not be read, or the camera does not list the app."""

    @property
    def kind(self) -> Kind:
        return self.kinds[0]


@dataclass(frozen=True)
class DetectingApp:
    package: str
    topics: str
    """A regular expression."""
    kinds: tuple[Kind, ...]


DETECTING_APPS = (
    DetectingApp("vmd", f"{APP}/VMD/.*", ("motion",)),
    DetectingApp("motionguard", f"{APP}/MotionGuard/.*", ("motion",)),
    DetectingApp("fenceguard", f"{APP}/FenceGuard/.*", ("fence",)),
    DetectingApp("loiteringguard", f"{APP}/LoiteringGuard/.*", ("loitering",)),
    DetectingApp(
        "objectanalytics",
        f"{APP}/ObjectAnalytics/.*",
        ("object", "line_crossing", "loitering", "tailgating", "count", "occupancy_limit"),
    ),
    DetectingApp("fflprapp", rf"{APP}/ALPV\..*", ("plate",)),
    DetectingApp("AXISImageHealthAnalytics", f"({APP}|AcapOnvifEvent)/AXISImageHealthAnalytics/.*", ("tampering",)),
    DetectingApp("a3dpc", f"{APP}/A3DPC.*", ("count", "occupancy_limit", "tailgating")),
    DetectingApp("VMD3", "RuleEngine/VMD3/.*", ("motion",)),
    DetectingApp("VideoMotionDetection", "RuleEngine/VideoMotionDetection/.*", ("motion",)),
    DetectingApp("CrossLineDetection", "RuleEngine/CrossLineDetection/.*", ("line_crossing",)),
)


def app_of(path: str) -> str | None:
    return next((app.package for app in DETECTING_APPS if re.fullmatch(app.topics, path)), None)


def examples(declared: Json) -> Iterator[Event]:
    """One event with empty values for each port, channel or other source that a declaration lists."""
    data = {item.get("name", ""): "" for item in declared.get("data", ())}
    source: Json = next(iter(declared.get("source", ())), {})
    sources = [{source["name"]: value} for value in source.get("values", ())] if "name" in source else []
    return (Event(declared["topic"], source=items, data=data) for items in sources or [{}])
