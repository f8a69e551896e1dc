"""Whether a recorded reply answers a request."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl
from xml.etree.ElementTree import ParseError

from defusedxml import ElementTree

from edgemcp.simulator.parameters import is_within

# Any other argument may select other data, so it has to agree.
_PRESENTATION = frozenset(
    {"maxnumberofresults", "startatresultnumber", "sortorder", "format", "responseformat", "schemaversion"}
    | {"usergroup", "timeout"}
)
_DEFAULTS = (("camera", "1"), ("channel", "0"))
_FORM = re.compile(rb"[^\s<{=&]+=\S*")


@dataclass(frozen=True)
class Question:
    path: str
    args: dict[str, str]
    message: dict[str, Any]
    """The JSON body, or a SOAP call in the same shape."""
    selection: object
    """Equal for two requests that ask for the same data."""

    @classmethod
    def of(cls, verb: str, path: str, query: Mapping[str, str], body: bytes) -> "Question":
        args, message = dict(query), {}
        if _FORM.fullmatch(body):
            args |= parse_qsl(body.decode(errors="replace"), keep_blank_values=True)
        elif body.strip():
            message = _message(body)
        selecting = _selecting(args)
        if args.get("action") == "listdefinitions":
            selecting["group"] = [group.removeprefix("root.") for group in args.get("group", "").split(",")]
        if path.startswith("/config/rest/"):
            return cls(path, args, message, (path, selecting, verb))
        params = message.get("params") or {}
        call = {name: value for name, value in message.items() if name not in ("apiVersion", "context", "content")}
        call["params"] = _selecting(params) if isinstance(params, dict) else params
        return cls(path, args, message, (path, selecting, call))

    def agreement(self, other: "Question") -> tuple[bool, ...]:
        """Ranks the recordings of one selection."""
        mine, theirs = (str(question.message.get("apiVersion")) for question in (self, other))
        return (
            all(self.message.get(name) == other.message.get(name) for name in ("params", "data", "content")),
            self.args.get("format") == other.args.get("format"),
            self.args == other.args,
            mine == theirs,
            mine.split(".")[0] == theirs.split(".")[0],
        )

    @property
    def lists_parameters(self) -> bool:
        return self.path == "/axis-cgi/param.cgi" and self.args.get("action") == "list"

    @property
    def groups(self) -> list[str]:
        return (self.args.get("group") or "root").split(",")


def _selecting(arguments: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: value
        for name, value in arguments.items()
        if name not in _PRESENTATION and (name, str(value)) not in _DEFAULTS
    }


def _message(body: bytes) -> dict[str, Any]:
    try:
        message = _soap_call(body) if body.lstrip().startswith(b"<") else json.loads(body)
    except (ValueError, ParseError):
        message = None
    # An upload must not pass for a request without a body.
    return message if isinstance(message, dict) else {"method": None}


def _soap_call(body: bytes) -> dict[str, Any] | None:
    operation = ElementTree.fromstring(body.strip()).find("{*}Body/*")
    if operation is None:
        return None
    arguments = {child.tag.rpartition("}")[2]: (child.text or "").strip() for child in operation}
    return {
        "method": operation.tag.rpartition("}")[2],
        "params": {name: value for name, value in arguments.items() if value},
        "content": [((node.text or "").strip(), node.attrib) for node in operation.iter()],
    }


def compose_list(groups: Sequence[str], recorded: Sequence[tuple[Sequence[str], str]]) -> str | None:
    """The reply of param.cgi, from recorded (groups, reply) pairs; None if they do not tell about every group."""
    lines = []
    for group in groups:
        answers = (_values_in(group, *recording) for recording in recorded)
        values = next((answer for answer in answers if answer is not None), None)
        if values is None:
            return None
        full_name = group.removeprefix("root.")
        if full_name in values:
            lines.append(f"{group}={values[full_name]}")
        else:
            lines += [f"root.{name}={value}" for name, value in values.items()] or [_error_line(group)]
    return "".join(f"{line}\n" for line in lines)


def _values_in(group: str, recorded_groups: Sequence[str], reply: str) -> dict[str, str] | None:
    lines = re.split(r"\r?\n", reply)
    pairs = (line.split("=", 1) for line in lines if "=" in line and not line.startswith("#"))
    values = {name.removeprefix("root."): value for name, value in pairs}
    # A group with neither values nor its error line was not answered, which says nothing about what it holds.
    if any(
        _lies_in(group, recorded)
        and (_error_line(recorded) in lines or any(_lies_in(name, recorded) for name in values))
        for recorded in recorded_groups
    ):
        return {name: value for name, value in values.items() if _lies_in(name, group)}
    return None


def _error_line(group: str) -> str:
    return f"# Error: Error -1 getting param in group '{group}'"


def _lies_in(name: str, group: str) -> bool:
    return group == "root" or (name != "root" and is_within(name.removeprefix("root."), group.removeprefix("root.")))
