"""Replies that are a JPEG."""

from dataclasses import dataclass, field, replace
from datetime import MAXYEAR, datetime
from email.utils import parsedate_to_datetime

from edgemcp.errors import Code
from edgemcp.vapix.client import Camera
from edgemcp.vapix.exchange import Arguments, Request

_FRAME_HEADERS = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}


@dataclass(frozen=True)
class Jpeg:
    content: bytes = field(repr=False)
    width: int
    height: int
    served_at: datetime | None = None
    """When the camera sent it, by its own clock and to the second."""


def parse_jpeg(content: bytes) -> Jpeg | None:
    """None unless the picture is whole, from its start marker to its end marker."""
    if not content.startswith(b"\xff\xd8\xff") or not content.rstrip(b"\r\n\0").endswith(b"\xff\xd9"):
        return None
    at = 2
    while at + 9 < len(content) and content[at] == 0xFF:
        if content[at + 1] in _FRAME_HEADERS:
            width, height = int.from_bytes(content[at + 7 : at + 9]), int.from_bytes(content[at + 5 : at + 7])
            return Jpeg(content, width, height) if width and height else None
        at += 1 if content[at + 1] == 0xFF else 2 + int.from_bytes(content[at + 2 : at + 4])
    return None


def whole_jpeg(content: bytes) -> Jpeg:
    if picture := parse_jpeg(content):
        return picture
    raise ValueError("not a whole JPEG")


async def read_jpeg(camera: Camera, path: str, query: Arguments) -> Jpeg:
    reply = await camera.send(Request(path, query=query))
    if reply.status == 400:
        raise reply.refused(Code.INVALID_ARGUMENT, "HTTP 400", "it does not take these picture options")
    reply.require_success_status()
    if picture := parse_jpeg(reply.body):
        return replace(picture, served_at=_http_date(reply.date))
    raise reply.unrecognised("a whole JPEG")


def _http_date(text: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    # At the calendar's end, a time cannot be put into another zone.
    return moment if moment.tzinfo and moment.year < MAXYEAR else None
