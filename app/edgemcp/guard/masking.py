"""A call's arguments as they may be kept and shown: without secrets, plates and search phrases."""

from collections.abc import Mapping
from typing import Any

from edgemcp.catalog.tool import Tool
from edgemcp.catalog.validation import coerce
from edgemcp.common.json import Json
from edgemcp.common.redaction import MASK, Masking, is_secret_name, mask_values, redact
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
        masking = Masking(self._hides, _name_of)
        for name, text in masking.find(shaped):
            if text:
                (self.secrets if _is_secret(name) else self.phrases).append(text)
        # Where the names are wrong, nothing tells which value is a password.
        self.arguments: dict[str, Any] = (
            {name[:80]: MASK for name in list(arguments)[:50]} if shaped is None else redact(masking.apply(shaped))
        )

    def scrub(self, text: str) -> str:
        """Masks the audit's copy of a message, however short the secret."""
        return mask_values(text, self.secrets + self.phrases, shortest=1)

    def _hides(self, name: str, value: Any) -> bool:
        if isinstance(value, dict):
            return is_secret_name(name)
        if value is None or isinstance(value, bool | list):
            return False
        return _is_secret(name) or name in _SEARCHES or (self._is_private and name == "name")


def _is_secret(name: str) -> bool:
    return is_secret_name(name) or name in _KEYS


def _name_of(_name: str, holder: Json, key: str) -> str:
    """A parameter or a rule's condition is named in one member, and has its value in another."""
    return str(holder.get("param") or holder.get("field") or key) if key in _VALUES else key
