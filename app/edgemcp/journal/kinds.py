"""The kinds of event, and what the journal tells its watchers of."""

from dataclasses import dataclass, field
from typing import Literal

Kind = Literal[
    "motion", "object", "fence", "loitering", "line_crossing", "count", "occupancy_limit", "plate", "pir", "audio",
    "input", "output", "tampering", "scene_change", "night", "recording", "storage_fault", "temperature",
    "network_lost", "ptz_move", "ptz_preset", "call", "access", "tailgating", "thermal", "air_quality",
    "hardware_fault", "other",
]  # fmt: skip

DETECTIONS: tuple[Kind, ...] = (
    "motion", "object", "fence", "loitering", "line_crossing", "count", "occupancy_limit", "plate", "pir", "audio",
    "input", "tampering", "scene_change", "call", "access", "tailgating", "thermal", "air_quality",
)  # fmt: skip
"""Those that say that something happened in front of the camera."""
PLATE_ITEMS = ("text", "country")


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
    aliases: tuple[str, ...] = ()
    """The names of the topics that repeat it. A monitor from version 1 may name one as its scenario."""
    was_other: bool = False
    """Version 1 gave it the kind `other`, which a monitor may still ask for."""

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


def storable(text: str) -> str:
    return text[:200].encode(errors="replace").decode()
