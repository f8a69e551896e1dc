"""Replies that are a JPEG."""

from dataclasses import dataclass, field, replace
from datetime import datetime

from edgemcp.errors import Code
from edgemcp.vapix.client import Camera
from edgemcp.vapix.exchange import Arguments, Reply, Request

_START = b"\xff\xd8\xff"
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
    if not content.startswith(_START) or not content.rstrip(b"\r\n\0").endswith(b"\xff\xd9"):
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
    return _picture_in(await camera.send(Request(path, query=query)))


async def read_jpeg_within(camera: Camera, path: str, query: Arguments, limit: int) -> Jpeg | None:
    """Returns None for a picture of over `limit` bytes, and does not read the rest of it."""
    async with camera.stream(Request(path, query=query)) as stream:
        reply = stream.as_reply(await stream.read_up_to(limit))
    if len(reply.body) > limit and reply.status == 200 and reply.body.startswith(_START):
        return None
    return _picture_in(reply)


def _picture_in(reply: Reply) -> Jpeg:
    if reply.status == 400:
        raise reply.refused(Code.INVALID_ARGUMENT, "HTTP 400", "it does not take these picture options")
    reply.require_success_status()
    if picture := parse_jpeg(reply.body):
        return replace(picture, served_at=reply.served_at)
    raise reply.unrecognised("a whole JPEG")
