"""The cameras of the demo's site."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from edgemcp.simulator.apis.recording_services import ContinuousRecording
from edgemcp.simulator.apis.surroundings import Surroundings
from edgemcp.simulator.device import Device
from edgemcp.simulator.profiles import PROFILES
from edgemcp.simulator.server import Simulator

WITH_GAP, OFFLINE = "Yard", "Car park"
_NAMES = (WITH_GAP, OFFLINE, "Front gate", "Lobby", "Warehouse", "Back gate", "Reception", "Roof")
_OUTDOOR = (WITH_GAP, OFFLINE, "Front gate", "Back gate", "Roof")


def camera_name(number: int) -> str:
    """Cameras are counted from 1."""
    return _NAMES[number - 1] if number <= len(_NAMES) else f"Camera {number}"


def tags_of(name: str) -> tuple[str, ...]:
    return ("outdoor" if name in _OUTDOOR else "indoor",)


def recording_camera(number: int) -> Simulator:
    """A fixed camera that has recorded for a week without a gap."""
    device = Device(replace(PROFILES["q1656"], serial=f"00408C52{number:04X}"))
    device.api(ContinuousRecording).add(datetime.now(UTC) - timedelta(days=7))
    device.api(Surroundings).light = None
    return Simulator(device)
