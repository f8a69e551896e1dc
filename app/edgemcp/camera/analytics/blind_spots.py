"""The profiles and scenarios of a running analytics app that are not watching, or not always."""

from dataclasses import dataclass

from edgemcp.common.json import Json
from edgemcp.vapix.shapes import Shape

_ANYWHERE = -2
"""As a preset. -1 is any preset, which still leaves out every place between them."""


@dataclass(frozen=True)
class BlindSpots:
    """Both go by the id of a profile or scenario."""

    switched_off: frozenset[int]
    only_at_presets: dict[int, list[int]]

    def is_watching(self, key: int) -> bool:
        """Whether it watches all the time. One that is bound to presets cannot be relied on."""
        return key not in self.switched_off and key not in self.only_at_presets


class _Input(Shape):
    id: int
    active: bool = True
    """In VMD 4 and the Guards."""
    is_active: bool = True
    """In Object Analytics."""


def of_profiles(configuration: Json) -> BlindSpots:
    """From the configuration of VMD 4 or a Guard."""
    off = _inputs_off(configuration.get("cameras"))
    profiles = {int(profile["uid"]): profile for profile in configuration["profiles"]}
    return BlindSpots(frozenset(key for key, each in profiles.items() if each.get("camera") in off), _bound(profiles))


def of_scenarios(configuration: Json) -> BlindSpots:
    """From the configuration of Object Analytics, which ignores a scenario that refers to an inactive device."""
    off = _inputs_off(configuration.get("devices"))
    scenarios = {int(scenario["id"]): scenario for scenario in configuration["scenarios"]}
    devices = {key: {_Input.of(device).id for device in each.get("devices") or ()} for key, each in scenarios.items()}
    return BlindSpots(frozenset(key for key, used in devices.items() if used & off), _bound(scenarios))


def _inputs_off(inputs: list[Json] | None) -> set[int]:
    return {each.id for each in map(_Input.of, inputs or ()) if not (each.active and each.is_active)}


def _bound(entries: dict[int, Json]) -> dict[int, list[int]]:
    return {
        key: presets
        for key, entry in entries.items()
        if isinstance(presets := entry.get("presets"), list) and presets and _ANYWHERE not in presets
    }
