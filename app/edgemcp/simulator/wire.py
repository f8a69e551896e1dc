"""A request as the simulated camera sees it, and the plain kinds of reply."""

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl
from xml.etree.ElementTree import Element, tostring

from aiohttp import web


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    query: dict[str, str]
    body: bytes
    content_type: str
    raw: web.Request = field(repr=False, compare=False)

    @classmethod
    async def read(cls, raw: web.Request) -> "Request":
        return cls(raw.method, raw.path, dict(raw.query), await raw.read(), raw.content_type, raw)

    @property
    def args(self) -> dict[str, str]:
        """The arguments of the query and of a form body together, as a CGI gets them."""
        if self.content_type != "application/x-www-form-urlencoded":
            return self.query
        return self.query | dict(parse_qsl(self.body.decode(errors="replace"), keep_blank_values=True))

    @property
    def json(self) -> Any:
        """The body as JSON, or None if it is not."""
        try:
            return json.loads(self.body)
        except ValueError:
            return None


Handler = Callable[[Request], web.StreamResponse | Awaitable[web.StreamResponse]]
Routes = Mapping[str, Handler]
"""Handlers by path. A path that ends in `*` takes everything that starts with it."""


class StreamedReply(web.Response):
    """A chunked reply that is made while it is sent, and no further once the client has left."""

    def __init__(self, chunks: AsyncIterator[bytes], content_type: str) -> None:
        super().__init__(body=chunks, headers={"Content-Type": content_type})
        self.chunks = chunks


async def in_thread(chunks: Iterator[bytes]) -> AsyncIterator[bytes]:
    """Makes each chunk off the event loop, and leaves out the empty ones."""
    while (chunk := await asyncio.to_thread(next, chunks, None)) is not None:
        if chunk:
            yield chunk


def text_reply(text: str, status: int = 200, content_type: str = "text/plain") -> web.Response:
    return web.Response(body=text.encode(), status=status, content_type=content_type)


def html_reply(status: int, title: str) -> web.Response:
    page = f"<!DOCTYPE html>\n<html><head><title>{title}</title></head><body><h1>{title}</h1></body></html>\n"
    return text_reply(page, status, "text/html")


def element(tag: str, /, *children: Element | str, **attributes: object) -> Element:
    """An XML element; a string among the children is its text."""
    node = Element(tag, {name: str(value) for name, value in attributes.items()})
    node.text = "".join(child for child in children if isinstance(child, str)) or None
    node.extend(child for child in children if isinstance(child, Element))
    return node


def xml_reply(root: Element, status: int = 200) -> web.Response:
    return text_reply(tostring(root, encoding="unicode"), status, "text/xml")
