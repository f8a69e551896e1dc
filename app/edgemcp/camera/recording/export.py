"""Opens a part of a recording as a stream of Matroska."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime

from edgemcp.camera.recording.recordings import Recording, export_query
from edgemcp.errors import Code
from edgemcp.vapix.client import Camera
from edgemcp.vapix.dialects.xml_api import XmlApi
from edgemcp.vapix.exchange import Request

HEADER_SECONDS = 90
"""A camera can take a minute to begin its reply."""

_EXPORT = XmlApi("/axis-cgi/record/export/exportrecording.cgi")
_MATROSKA = b"\x1a\x45\xdf\xa3"
_ERROR_BYTES = 2**16


@asynccontextmanager
async def open_export(
    camera: Camera, recording: Recording, start: datetime, end: datetime, *, silence_seconds: float = HEADER_SECONDS
) -> AsyncIterator[AsyncIterator[bytes]]:
    """Gives the file's chunks once it is seen to be Matroska. Reading them raises if the reply is cut off or stalls.

    The file opens at the key frame before `start`; `read_export_properties` says when that is. The caller limits the
    total time and size.
    """
    request = Request(_EXPORT.path, query=export_query(recording, start, end), timeout=silence_seconds)
    async with camera.stream(request) as stream:
        head = await stream.read_up_to(len(_MATROSKA) - 1)
        if stream.status != 200 or not head.startswith(_MATROSKA):
            reply = stream.as_reply(head + await stream.read_up_to(_ERROR_BYTES))
            if reply.status == 400:
                raise reply.refused(Code.CAMERA_ERROR, "HTTP 400", "the recording may just have been deleted")
            _EXPORT.require_no_failure(reply)
            raise reply.unrecognised("a Matroska video")
        yield _joined(head, stream.chunks())


async def _joined(head: bytes, rest: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    yield head
    async for chunk in rest:
        yield chunk
