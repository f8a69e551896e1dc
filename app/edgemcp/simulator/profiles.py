"""The camera models that can be simulated. Each `Api` names the profiles that have it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Profile:
    name: str
    model: str
    product_type: str
    firmware: str
    serial: str
    resolutions: tuple[str, ...]
    """Largest first."""
    views: tuple[str, ...]
    """The names of the enabled view areas."""
    is_factory_fresh: bool = False
    """Nobody has set it up: it is in UTC, has no NTP server and a wrong clock, and neither records nor detects."""

    @property
    def is_legacy(self) -> bool:
        """Whether its firmware is older than the JSON APIs for identity, discovery, time and stream profiles."""
        return int(self.firmware.partition(".")[0]) < 7


_HD = ("1920x1080", "1280x720", "800x450", "640x360", "320x180")

PROFILES = {
    profile.name: profile
    for profile in (
        Profile(
            "everything",
            "SIM-4K",
            "Simulated PTZ Camera",
            "12.11.77",
            "00408C51A001",
            ("3840x2160", "2560x1440", *_HD),
            ("Yard", "Gate close-up"),
        ),
        Profile("q1656", "Q1656", "Box Camera", "12.10.1", "00408C51A002", ("2688x1512", *_HD), ("View Area 1",)),
        Profile("minimal", "SIM-MINI", "Simulated Network Camera", "11.11.192", "00408C51A003", _HD, ("Camera",)),
        Profile(
            "factory",
            "SIM-BULLET",
            "Simulated Bullet Camera",
            "12.11.77",
            "00408C51A004",
            _HD,
            ("View Area 1",),
            is_factory_fresh=True,
        ),
    )
}

ALL = frozenset(PROFILES)
MODERN = frozenset({"everything", "q1656", "factory"})
EVERYTHING = frozenset({"everything"})
