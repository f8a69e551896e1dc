"""What state each disk is in, and how far back its video reaches."""

from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum, auto
from typing import Any

from edgemcp.camera.parts import attempt, unavailable
from edgemcp.camera.recording.storage import read_disk_health, read_disks
from edgemcp.common.names import pick
from edgemcp.errors import Code, EdgeError
from edgemcp.vapix.client import Camera
from edgemcp.vapix.parameters.param_cgi import list_parameters, members
from edgemcp.vapix.shapes import flag, number

CARD = "SD_DISK"
WORN_PERCENT = 90

_HEALTH_ERROR = -2


class State(StrEnum):
    NO_SLOT = auto()
    NO_CARD = auto()
    NOT_CONNECTED = auto()
    NOT_MOUNTED = auto()
    FAILED = auto()
    READ_ONLY = auto()
    FULL = auto()
    WORN = auto()
    HEALTHY = auto()


MEANINGS = {
    State.NO_SLOT: "The camera has no SD card slot.",
    State.NO_CARD: "The SD card slot is empty, or the card is not detected.",
    State.NOT_CONNECTED: "It is not set up, or cannot be reached.",
    State.NOT_MOUNTED: "It is there but not mounted, so nothing is recorded to it.",
    State.FAILED: "It has failed.",
    State.READ_ONLY: "It is locked or read-only, so nothing is recorded to it.",
    State.FULL: "It is full.",
    State.WORN: f"It works, but has used {WORN_PERCENT} % or more of its life.",
    State.HEALTHY: "It works.",
}


@dataclass(frozen=True)
class Disk:
    diskid: str
    state: State
    status: str | None = None
    """The camera's own word."""
    total_kb: int | float | None = None
    free_kb: int | float | None = None
    max_age_days: int | float | None = None
    """Older video is deleted."""
    wear_percent: int | float | None = None
    deletes_oldest: bool | None = None
    """Whether old video makes room for new."""

    @property
    def is_present(self) -> bool:
        return self.state not in (State.NO_SLOT, State.NO_CARD, State.NOT_CONNECTED)

    @property
    def is_readable(self) -> bool:
        return self.status == "OK"


async def disk_states(camera: Camera) -> list[Disk]:
    """Without wear. There is always an entry for the SD card."""
    listed = await attempt(read_disks(camera))
    if isinstance(listed, EdgeError):
        # A 404 alone could be a proxy's; the camera's own properties must agree.
        if listed.code is not Code.NOT_SUPPORTED or "yes" in (await _abilities(camera)).values():
            raise listed
        listed = []
    disks = list(map(_disk, listed))
    if any(disk.state is State.NO_CARD for disk in disks) and (await _abilities(camera)).get("SDCard") == "no":
        disks = [disk for disk in disks if disk.state is not State.NO_CARD]
    if any(disk.diskid.startswith(CARD) for disk in disks):
        return disks
    return [Disk(CARD, State.NO_SLOT), *disks]


async def pick_disk(camera: Camera, wanted: str | None, *, to_record: bool = False) -> Disk:
    """The mounted disk with this whole id. Without an id it is the only one, or the first that can be recorded to."""
    disks = {disk.diskid: disk for disk in await disk_states(camera)}
    named = list(disks.values()) if wanted is None else [disks[pick(wanted, dict.fromkeys(disks), "disk", whole=True)]]
    usable = [disk for disk in named if disk.is_readable and not (to_record and disk.state is State.READ_ONLY)]
    if not usable:
        states = " ".join(f"{disk.diskid}: {MEANINGS[disk.state]}" for disk in named)
        hint = "Insert or mount an SD card, or connect a network share."
        raise EdgeError(Code.NOT_CONFIGURED, f"No such disk is ready. {states}", hint)
    if len(usable) > 1 and not to_record:
        raise EdgeError(Code.AMBIGUOUS, "Say which disk.", candidates=[disk.diskid for disk in usable])
    return usable[0]


async def with_wear(camera: Camera, disks: list[Disk]) -> tuple[list[Disk], list[dict[str, str]]]:
    """The disks with what their own health report adds, and what of that is unavailable."""
    if not any(disk.is_present for disk in disks):
        return disks, []
    health = await attempt(read_disk_health(camera))
    if isinstance(health, EdgeError):
        return disks, [unavailable("wear", health)]
    problems = [
        unavailable("wear", EdgeError(Code.CAMERA_ERROR, f"The camera could not read the health of {name}."))
        for name, report in health.items()
        if _HEALTH_ERROR in report.values()
    ]
    return [_worn(disk, health.get(disk.diskid, {})) for disk in disks], problems


def days_since(moment: datetime, now: datetime) -> float:
    return (now.timestamp() - moment.timestamp()) / 86400


async def _abilities(camera: Camera) -> dict[str, str]:
    group = "Properties.LocalStorage"
    return members((await list_parameters(camera, group)).values, group)


def _disk(listed: dict[str, Any]) -> Disk:
    disk = Disk(listed["diskid"], _state(listed), listed["status"])
    if not disk.is_readable:
        return disk
    deletes_oldest = {"fifo": True, "none": False}.get(listed.get("cleanuppolicy", ""))
    age = number(listed.get("cleanupmaxage", "0"), "cleanupmaxage") if deletes_oldest else 0
    return replace(
        disk,
        total_kb=listed.get("totalsize_kb"),
        free_kb=listed.get("freesize_kb"),
        max_age_days=age or None,
        deletes_oldest=deletes_oldest,
    )


def _state(listed: dict[str, Any]) -> State:
    if listed["status"] == "disconnected":
        return State.NO_CARD if listed["diskid"].startswith(CARD) else State.NOT_CONNECTED
    if listed["status"] != "OK":
        return State.FAILED if listed["status"] == "failed" else State.NOT_MOUNTED
    if any(flag(listed.get(key), key) for key in ("locked", "readonly")):
        return State.READ_ONLY
    return State.FULL if flag(listed.get("full"), "full") else State.HEALTHY


def _worn(disk: Disk, report: dict[str, int | float]) -> Disk:
    if not disk.is_present:
        return disk
    wear, state = report.get("wear", -1), disk.state
    if report.get("overallhealth") == 0:
        state = State.FAILED
    elif state is State.HEALTHY and wear >= WORN_PERCENT:
        state = State.WORN
    return replace(disk, state=state, wear_percent=wear if wear >= 0 else None)
