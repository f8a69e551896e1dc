"""One request to a camera, and its reply."""

import json
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import MAXYEAR, datetime
from email.utils import parsedate_to_datetime
from functools import cached_property
from typing import Any
from urllib.parse import quote, urlencode

from edgemcp.common.redaction import redact_text
from edgemcp.common.text import decode
from edgemcp.errors import Code, EdgeError
from edgemcp.vapix.reads import is_read

Arguments = Mapping[str, str | int | float | None]

MAX_REPLY_BYTES = 8 * 2**20
MAX_URL_LENGTH = 7500
"""Apache takes 8190 bytes a line by default, and a Digest login repeats the URL in a header."""
MAX_NESTING = 64
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def meaning_of(camera_code: object, errors: Mapping[int, Code]) -> Code:
    """Devices send their codes as numbers or as text."""
    return next((code for number, code in errors.items() if str(number) == str(camera_code)), Code.CAMERA_ERROR)


def encode_arguments(arguments: Arguments) -> str:
    """A query or form body. None leaves an argument out; numbers never have an exponent."""
    texts = {
        name: f"{value:f}".rstrip("0").rstrip(".") if isinstance(value, float) else value
        for name, value in arguments.items()
        if value is not None
    }
    return urlencode(texts, safe=",", quote_via=quote)


@dataclass(frozen=True)
class Request:
    path: str
    """Percent-encoded already."""
    method: str = "GET"
    query: Arguments = field(default_factory=dict)
    body: bytes | None = field(default=None, repr=False)
    content_type: str | None = None
    write: bool = False
    """It may change something: it is never repeated, and a lost reply leaves the outcome unknown.

    Whatever the caller gives, it is True unless `reads.is_read` recognises the request.
    """
    timeout: float | None = None
    """Seconds, for a request that is known to take longer than usual."""

    def __post_init__(self) -> None:
        query = encode_arguments(self.query)
        if (length := len(self.path) + len(query)) > MAX_URL_LENGTH:
            message = f"The arguments make a URL of {length} characters, and the limit is {MAX_URL_LENGTH}."
            raise EdgeError(Code.INVALID_ARGUMENT, message, "Send less text, or fewer items at a time.")
        url = f"{self.path}?{query}" if query else self.path
        if not self.write and not is_read(self.method, url, self.content_type, self.body):
            object.__setattr__(self, "write", True)

    def unanswered(self, code: Code, what: str) -> EdgeError:
        """The error for a request that went out and got no usable reply."""
        return EdgeError(Code.OUTCOME_UNKNOWN if self.write else code, f"{self.path} {what}.")


@dataclass(frozen=True)
class Reply:
    request: Request
    status: int
    content_type: str
    body: bytes = field(repr=False)
    date: str = ""
    """The Date header."""

    @cached_property
    def text(self) -> str:
        return decode(self.body)

    @cached_property
    def json(self) -> Any:
        """The body as JSON, or None if it is not."""
        try:
            # JSON has no NaN, and a client could not parse a result that held one.
            value = json.loads(self.text, strict=False, parse_constant=str, parse_float=_finite)
            if _SURROGATE.search(self.text):  # Half a pair can be neither stored nor sent on.
                value = json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
        except (ValueError, RecursionError):
            return None
        return value if _is_shallow(value) else None

    @property
    def served_at(self) -> datetime | None:
        """The time in the Date header, if that holds one."""
        try:
            moment = parsedate_to_datetime(self.date)
        except (ValueError, OverflowError):
            return None
        # At the calendar's end, a time cannot be put into another zone.
        return moment if moment.tzinfo and moment.year < MAXYEAR else None

    @property
    def excerpt(self) -> str:
        return re.sub(r"\s+", " ", redact_text(self.text[:2000])).strip()[:200]

    def refused(self, code: Code, camera_code: object, camera_text: object, hint: str | None = None) -> EdgeError:
        """The error for a failure that the camera reported, with its own code and words."""
        said = " ".join(str(part)[:500] for part in (camera_code, camera_text) if part not in (None, ""))
        camera = {"status": self.status, "code": camera_code, "text": str(camera_text or "")[:500]}
        return EdgeError(code, f"The camera refused {self.request.path}: {said}", hint, camera=camera)

    def require_success_status(self) -> None:
        if self.status == 404:
            raise EdgeError(Code.NOT_SUPPORTED, f"The camera has no {self.request.path}.", camera={"status": 404})
        if self.status in (502, 504):
            raise self.request.unanswered(Code.CAMERA_UNREACHABLE, f"got HTTP {self.status} from a gateway")
        if not 200 <= self.status < 300:
            words = re.sub(r"(\s|<[^>]*>?)+", " ", self.excerpt).strip()
            raise self.refused(Code.CAMERA_ERROR, f"HTTP {self.status}", words)

    def unrecognised(self, expected: str) -> EdgeError:
        got = repr(self.excerpt) if self.excerpt else "an empty body"
        return self.request.unanswered(Code.BAD_REPLY, f"should answer with {expected}, but sent {got}")


def _finite(text: str) -> float | str:
    return number if math.isfinite(number := float(text)) else text


def _is_shallow(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_NESTING):
        containers = [node for node in level if isinstance(node, dict | list)]
        level = [child for node in containers for child in (node.values() if isinstance(node, dict) else node)]
        if not level:
            return True
    return False
