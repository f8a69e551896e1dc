"""What each of a camera's event topics means, and which are noise or a second word for the same occurrence."""

import re
import sqlite3
from dataclasses import dataclass, field
from typing import Literal

from edgemcp.camera.events.model import Event

Kind = Literal[
    "motion", "object", "fence", "loitering", "line_crossing", "count", "occupancy_limit", "plate", "pir", "audio",
    "input", "output", "tampering", "scene_change", "night", "recording", "storage_fault", "temperature",
    "network_lost", "ptz_move", "ptz_preset", "other",
]  # fmt: skip

DETECTIONS: tuple[Kind, ...] = (
    "motion", "object", "fence", "loitering", "line_crossing", "count", "occupancy_limit", "plate", "pir", "audio",
    "input", "tampering", "scene_change",
)  # fmt: skip
"""Those that say that something happened in front of the camera."""
PLATE_ITEMS = ("text", "country")


@dataclass(frozen=True)
class Meaning:
    kind: Kind
    label: str = ""
    """The scenario, where the camera has no name for it. `{}` takes the value of the event's source."""
    kept: tuple[str, ...] = ()
    """The data items worth storing. Any other may hold anything, a plate or a name included."""
    is_inverted: bool = False
    also: tuple[Kind, ...] = ()
    """Further kinds that it answers to."""


@dataclass(frozen=True)
class Occurrence:
    kind: Kind
    scenario: str
    topic: str
    start: int
    data: dict[str, str] = field(default_factory=dict)
    view: int | None = None
    """Counted from 1. None if the event names no view area, as a door's does not."""
    also: tuple[Kind, ...] = ()

    @property
    def kinds(self) -> tuple[Kind, ...]:
        """Every kind that it answers to, its own first."""
        return self.kind, *self.also


@dataclass(frozen=True)
class Sighting:
    """A track that has just ended."""

    end: int
    view: int | None
    object_class: str | None
    colours: list[str]
    seconds: float | None


_APP = "CameraApplicationPlatform"
_IGNORED = re.compile(
    "|".join(
        (
            r".*/(xinternal_data|timer)",
            rf"{_APP}/.*(Profile|Scenario)ANY",
            rf"{_APP}/ALPV\.(?!AllPlates).*",
            rf"{_APP}/PtzAutotracking/streamObjects",
            # The same ports, disks and sensors under other names.
            r"Device/Trigger/.*|Device/HardwareFailure/StorageFailure|Device/Status/Temperature/(Inside|Above_or_below)",
            r"VideoSource/MotionAlarm|RuleEngine/MotionRegionDetector/Motion|LightControl/LightStatusChanged/.*",
            # States of the device, and readings that come without anything having happened.
            r"Device/Status/SystemReady|Device/Log/.*|PTZController/PTZReady|VideoSource/LiveStreamAccessed|Monitoring/.*",
        )
    )
)
_MEANINGS = {
    rf"{_APP}/(VMD|MotionGuard)/.*|RuleEngine/(VMD3|VideoMotionDetection)/.*": Meaning("motion"),
    rf"{_APP}/FenceGuard/.*": Meaning("fence"),
    rf"{_APP}/LoiteringGuard/.*": Meaning("loitering"),
    rf"{_APP}/ObjectAnalytics/.*Threshold": Meaning("occupancy_limit"),
    rf"{_APP}/ObjectAnalytics/.*": Meaning("object", kept=("classTypes",)),
    rf"{_APP}/ALPV\.AllPlates": Meaning(
        "plate", "License plate", (*PLATE_ITEMS, "carMoveDirection", "listMode", "vehicleType", "vehicleColor")
    ),
    "RuleEngine/CrossLineDetection/.*": Meaning("line_crossing"),
    "Device/Sensor/PIR": Meaning("pir", "PIR sensor"),
    "AudioSource/TriggerLevel|AudioClassification/.*": Meaning("audio"),
    "Device/IO/(Supervised)?Port": Meaning("input"),
    "Device/IO/VirtualInput": Meaning("input", "Virtual input {}"),
    "Device/IO/VirtualPort": Meaning("input", "Manual trigger {}"),
    "Device/IO/OutputPort": Meaning("output"),
    "VideoSource/Tampering|Device/Casing/Open|Device/Tampering/.*": Meaning("tampering"),
    "VideoSource/GlobalSceneChange/.*": Meaning("scene_change", "Scene change"),
    "VideoSource/DayNightVision": Meaning("night", "Night mode", is_inverted=True),
    "Storage/Recording": Meaning("recording", "Recording"),
    "Storage/Disruption": Meaning("storage_fault", "{} disrupted"),
    "Storage/Alert": Meaning("storage_fault", "{} health alert", ("wear",)),
    "Device/Status/Temperature/.*": Meaning("temperature"),
    "Device/Network/Lost": Meaning("network_lost", "Network lost"),
    "PTZController/Move/.*": Meaning("ptz_move"),
    "PTZController/PTZPresets/.*": Meaning("ptz_preset", "Preset {}"),
}
_COUNT = Meaning("count", kept=("total", "reason"))
# Day and night, like ONVIF's video sources, belong to a sensor, which all of its view areas share.
_VIEWS = (
    r"/Camera(\d{1,3})Profile",
    r"/Device(\d{1,3})Scenario",
    r"^PTZController/.*/Channel_(\d{1,3})\b",
    r"^VideoSource/Tampering\[channel=(\d{1,3})\]",
)
_STATE_ITEMS = (
    "active", "state", "State", "LogicalState", "day", "recording", "disruption", "alert", "sensor_level", "lost",
    "is_moving", "on_preset", "triggered", "Detected",
)  # fmt: skip


def meaning_of(event: Event) -> Meaning | None:
    """None for noise and duplicates."""
    path = event.path
    if _IGNORED.fullmatch(path) or "-1" in event.source.values():  # -1 stands for any port or preset.
        return None
    meaning = next((found for pattern, found in _MEANINGS.items() if re.fullmatch(pattern, path)), Meaning("other"))
    if meaning.kind == "object" and "active" not in event.data:
        # The same topic carries a line's count, or how many are in an area, which the sampler has.
        return _COUNT if "resetTime" in event.data or "totalHuman" in event.data else None
    return meaning


def kinds_of(stream: sqlite3.Row) -> set[str]:
    """Every kind that a row of `streams` answers to."""
    return {stream["kind"], *stream["kinds"].split()}


def topic_of(event: Event) -> str:
    """The topic with its source, as it is stored."""
    source = ",".join(f"{name}={value}" for name, value in sorted({**event.source, **event.key}.items()))
    return storable(f"{event.path}[{source}]" if source else event.path)


def storable(text: str) -> str:
    return text[:200].encode(errors="replace").decode()


def view_of(topic: str) -> int | None:
    """The view area that a stored topic names, counted from 1."""
    return next((int(named[1]) for pattern in _VIEWS if (named := re.search(pattern, topic))), None)


def usual_state_item(event: Event) -> str | None:
    """For a topic that the camera has not declared."""
    return next((item for item in _STATE_ITEMS if item in event.data), None)


def is_on(value: str) -> bool:
    return value.strip().lower() in ("1", "true", "active", "high", "on", "yes")
