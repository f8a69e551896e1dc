"""Who is calling, and how much they may do."""

from dataclasses import dataclass
from enum import StrEnum

from yarl import URL


class Level(StrEnum):
    READONLY = "readonly"
    OPERATE = "operate"
    FULL = "full"

    def allows(self, needed: "Level") -> bool:
        return _RANK[self] >= _RANK[needed]


_RANK = {level: rank for rank, level in enumerate(Level)}


@dataclass(frozen=True)
class Caller:
    name: str
    """The way in and the credential, as the log shows them."""
    address: str | None = None
    reached_at: URL | None = None
    """The address that the client used. Its scheme is empty where a proxy hid it, and its port is then the proxy's."""
    view: str = ""
    """Which tools it wants listed."""
