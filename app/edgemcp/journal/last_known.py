"""What a PC remembers of its camera, so that the stored past can be asked about while the camera does not answer."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from pathlib import Path

from pydantic import BaseModel, ValidationError

from edgemcp.camera.device.clock import zone_named
from edgemcp.storage.secret_file import replace_file

_SAME_CLOCK_SECONDS = 5


class KnownCamera(BaseModel):
    url: str
    identity: dict[str, str]
    zone_name: str | None
    utc_offset: timedelta
    clock_ahead: timedelta
    """Of this computer's clock."""

    @classmethod
    def of(cls, url: str, identity: dict[str, str], now: datetime) -> "KnownCamera":
        zone = {"zone_name": getattr(now.tzinfo, "key", None), "utc_offset": now.utcoffset()}
        return cls.model_validate({"url": url, "identity": identity, "clock_ahead": now - datetime.now(UTC)} | zone)

    @property
    def zone(self) -> tzinfo:
        return (zone_named(self.zone_name) if self.zone_name else None) or timezone(self.utc_offset)

    def now(self) -> datetime:
        return (datetime.now(UTC) + self.clock_ahead).astimezone(self.zone)

    def is_like(self, other: "KnownCamera") -> bool:
        is_same_clock = abs((self.clock_ahead - other.clock_ahead).total_seconds()) <= _SAME_CLOCK_SECONDS
        return is_same_clock and self.model_copy(update={"clock_ahead": other.clock_ahead}) == other


class LastKnown:
    """Its methods use the disk, so they belong off the event loop."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def recall(self, url: str) -> KnownCamera | None:
        """None if the file is missing, is damaged, or is about another address."""
        try:
            known = KnownCamera.model_validate_json(self._path.read_bytes())
        except (OSError, ValidationError):
            return None
        return known if known.url == url else None

    def keep(self, camera: KnownCamera) -> None:
        """Writes only a change. Without the file, a question fails as the camera does."""
        if not ((known := self.recall(camera.url)) and known.is_like(camera)):
            with suppress(OSError):
                replace_file(self._path, camera.model_dump_json())
