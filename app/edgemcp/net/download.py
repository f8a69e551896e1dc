"""A file that is streamed, and the address at which an EdgeMCP hands one out."""

import re
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass

from yarl import URL

ROUTE = "/clip"
PATH = f"/local/edgemcp{ROUTE}"
"""Every listener answers it, and so does the camera's proxy."""
TICKET = "ticket"
"""The query's one argument. A name such as `token` would be masked in the result that hands the URL out."""
SUFFIXES = {"video/mp4": ".mp4", "video/x-matroska": ".mkv"}
"""By content type. No other type is served."""


@dataclass(frozen=True)
class Body:
    content_type: str
    chunks: AsyncIterator[bytes]
    """It raises `EdgeError` in place of ending if the file is not whole."""


Source = Callable[[], AbstractAsyncContextManager[Body]]
"""Opens the file anew each time that it is called."""


def download_url(origin: URL, ticket: str) -> URL:
    return origin.with_path(PATH).with_query({TICKET: ticket})


def ticket_in(url: object) -> str | None:
    """The ticket of a download's URL, or None if it is no such URL."""
    found = re.fullmatch(rf"https?://[^/]+{PATH}\?{TICKET}=([0-9a-f]{{64}})", str(url))
    return found[1] if found else None
