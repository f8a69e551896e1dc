"""Answers from capture files: what a real camera once said, and 404 for all else."""

import codecs
import re
from base64 import b64decode
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from aiohttp import web
from pydantic import BaseModel, Field, ValidationError

from edgemcp.simulator.replay_matching import Question, compose_list
from edgemcp.simulator.wire import Handler, Request, html_reply, text_reply

_MAX_BYTES = 64 * 2**20
_LATIN_1 = re.compile(r"""(charset=|\A\s*<\?xml[^>]*encoding=)["']?iso-8859-1""", re.IGNORECASE)


class CaptureError(Exception):
    """A capture file cannot be used."""


class _Header(BaseModel):
    device: str | None
    firmware: str | None


class _Request(BaseModel):
    method: str
    path: str = Field(pattern="^/")
    query: dict[str, str] | None = None
    body: str | None = None


class _Response(BaseModel):
    status: int = Field(ge=200, le=599)
    content_type: str | None = Field(default=None, pattern="^[ -~]*$")
    body: str | None = None
    body_base64: str | None = None


class _Line(BaseModel):
    request: _Request | None = None
    response: _Response | None = None
    event: str | None = None


@dataclass(frozen=True)
class _Exchange:
    question: Question
    status: int
    content_type: str
    body: bytes
    text: str


@dataclass(frozen=True)
class Replay:
    device: str | None
    firmware: str | None
    _exchanges: tuple[_Exchange, ...]

    @classmethod
    def load(cls, paths: Iterable[Path]) -> "Replay":
        """Several files answer as one camera, named by the first."""
        files = [_read(path) for path in paths]
        if not files:
            raise CaptureError("No capture file was given")
        header = files[0][0]
        return cls(header.device, header.firmware, tuple(each for _, exchanges in files for each in exchanges))

    def handler(self, path: str) -> Handler | None:
        return self._answer if any(each.question.path == path for each in self._exchanges) else None

    def _answer(self, request: Request) -> web.Response:
        asked = Question.of(request.method, request.path, request.query, request.body)
        matches = [each for each in self._exchanges if each.question.selection == asked.selection]
        if matches:
            best = max(matches, key=lambda each: each.question.agreement(asked))
            return web.Response(status=best.status, body=best.body, headers={"Content-Type": best.content_type})
        if asked.lists_parameters:
            lists = [
                (each.question.groups, each.text)
                for each in self._exchanges
                if each.question.lists_parameters and each.status == 200
            ]
            if (text := compose_list(asked.groups, lists)) is not None:
                return text_reply(text)
        return html_reply(404, "404 Not Found")


def _read(path: Path) -> tuple[_Header, list[_Exchange]]:
    try:
        with path.open("rb") as file:
            content = file.read(_MAX_BYTES + 1)
    except OSError as error:
        raise CaptureError(f"{path}: {error.strerror}") from error
    if len(content) > _MAX_BYTES:
        raise CaptureError(f"{path}: larger than {_MAX_BYTES // 2**20} MB")
    header, exchanges = None, []
    for number, text in enumerate(content.removeprefix(codecs.BOM_UTF8).splitlines(), 1):
        if not text.strip():
            continue
        with _blaming(f"{path}, line {number}"):
            if header is None:
                header = _Header.model_validate_json(text)
            elif (line := _Line.model_validate_json(text)).event is None:
                exchanges.append(_exchange(line))
    if header is None:
        raise CaptureError(f"{path}: the file is empty")
    return header, exchanges


@contextmanager
def _blaming(place: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        first = error.errors()[0]
        cause = filter(None, (".".join(map(str, first["loc"])), first["msg"]))
        raise CaptureError(": ".join((place, *cause))) from error
    except ValueError as error:
        raise CaptureError(f"{place}: {error}") from error


def _exchange(line: _Line) -> _Exchange:
    request, response = line.request, line.response
    if request is None or response is None:
        raise ValueError("expected a request with its response, or an event")
    text, declared = response.body or "", response.content_type or ""
    if response.body_base64 is not None:
        body = b64decode(response.body_base64, validate=True)
    elif response.body is None:
        raise ValueError("the response has neither body nor body_base64")
    else:
        is_latin_1 = _LATIN_1.search(declared) or _LATIN_1.match(text)
        body = text.encode("latin-1" if is_latin_1 else "utf-8", "xmlcharrefreplace")
    question = Question.of(request.method, request.path, request.query or {}, (request.body or "").encode())
    return _Exchange(question, response.status, declared or _guess_type(response, body), body, text)


def _guess_type(response: _Response, body: bytes) -> str:
    if response.body_base64 is not None:
        return "image/jpeg" if body.startswith(b"\xff\xd8\xff") else "application/octet-stream"
    start = body.lstrip().lower()
    if start.startswith(b"<"):
        return "text/html" if start.startswith((b"<!doctype html", b"<html")) else "text/xml"
    return "application/json" if start.startswith((b"{", b"[")) else "text/plain"
