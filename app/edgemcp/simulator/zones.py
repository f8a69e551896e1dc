"""Time zones by IANA name and by POSIX rule."""

import io
from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo


@cache
def iana_names() -> tuple[str, ...]:
    """As on a camera, the many names that only repeat the rules of another zone are missing."""
    table = files("tzdata").joinpath("zoneinfo", "zone1970.tab").read_text(encoding="utf-8")
    names = {line.split("\t")[2] for line in table.splitlines() if not line.startswith("#")}
    return tuple(sorted(names | {"UTC", "Europe/Stockholm"}))


def posix_rule(name: str) -> str:
    """The rule in force in an IANA zone, which is the last line of its file."""
    return _zone_file(name).splitlines()[-1].decode()


@cache
def rules_of(zone: str) -> ZoneInfo:
    """Takes an IANA name or a POSIX rule. Raises ValueError for anything else."""
    try:
        return ZoneInfo(zone)
    except (KeyError, OSError):
        return ZoneInfo.from_file(io.BytesIO(_zone_file("UTC").removesuffix(b"UTC0\n") + f"{zone}\n".encode()))


def _zone_file(name: str) -> bytes:
    return files("tzdata").joinpath("zoneinfo", *name.split("/")).read_bytes()
