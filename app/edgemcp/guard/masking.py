"""A call's arguments as they may be kept and shown: without secrets, plates and search phrases."""

from collections.abc import Iterator, Mapping
from typing import Any

from edgemcp.catalog.tool import Tool
from edgemcp.catalog.validation import coerce
from edgemcp.common.redaction import MASK, is_secret_name, redact
from edgemcp.errors import EdgeError

_KEYS = ("key",)
_VALUES = ("value", "values")
_SEARCHES = ("query", "search", "filterText", "plate", "plates", "prompt", "params", "yaml")


class Masked:
    def __init__(self, tool: Tool | None, arguments: Mapping[str, Any]) -> None:
        self.secrets: list[str] = []
        """To be kept out of results and errors too."""
        self.phrases: list[str] = []
        """The caller may see these again; the audit may not."""
        self._is_private = bool(tool and tool.private)
        try:
            shaped = coerce(tool, arguments) if tool else None
        except EdgeError:
            shaped = None
        # Where the names are wrong, nothing tells which value is a password.
        self.arguments: dict[str, Any] = (
            {name[:80]: MASK for name in list(arguments)[:50]} if shaped is None else redact(self._mask(shaped, ""))
        )

    def _mask(self, value: Any, name: str) -> Any:
        if isinstance(value, dict) and not is_secret_name(name):
            # set_param and a rule's condition name a thing in one member and give its value in another.
            named = str(value.get("param") or value.get("field") or "")
            return {key: self._mask(item, named if key in _VALUES and named else key) for key, item in value.items()}
        if isinstance(value, list):
            return [self._mask(item, name) for item in value]
        if isinstance(value, bool) or value in (None, ""):
            return value
        if is_secret_name(name) or name in _KEYS:
            self.secrets += _texts(value)
        elif name in _SEARCHES or (self._is_private and name == "name"):
            self.phrases += _texts(value)
        else:
            return value
        return MASK

    def scrub(self, text: str) -> str:
        """For the audit's copy of a message, however short the secret."""
        for hidden in sorted(self.secrets + self.phrases, key=len, reverse=True):
            text = text.replace(hidden, MASK)
        return text


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)
    elif value != "":
        yield str(value)
