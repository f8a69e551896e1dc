"""What a vision model is asked to fill in, and the checks on what it says."""

import json
import re
from collections.abc import Sequence
from typing import Annotated, Any, get_args

from pydantic import Field, FiniteFloat, TypeAdapter, ValidationError

from edgemcp.errors import Code, EdgeError
from edgemcp.watch.setup.definitions import ModelField, Severity

MAX_FIELD_LENGTH = 1000
STANDARD_FIELDS = (
    ModelField(name="severity", description="how serious it is", choices=list(get_args(Severity))),
    ModelField(name="event", description="what is happening, in a few words"),
    ModelField(name="desc", description="what the picture shows, in one or two sentences"),
)

_THINKING = "(?:think|thinking|thought|reasoning)"
_THOUGHTS = re.compile(rf"\A.*</{_THINKING}>|<{_THINKING}>.*", re.DOTALL | re.IGNORECASE)
"""All up to the last closing tag, as a chat template may supply the opening one; all after an unclosed one."""
_FENCED = re.compile(r"```[\w-]*\r?\n((?:(?!```).)*)```", re.DOTALL)
_TYPES: dict[str, Any] = {
    "string": str,
    "number": FiniteFloat,
    "integer": Annotated[int, Field(ge=-(2**53), le=2**53)],
    "boolean": bool,
}


def unusable(what: str) -> EdgeError:
    hint = "Nothing can be concluded about the scene. Try again, ask more simply, or use a more capable model."
    return EdgeError(Code.BAD_REPLY, f"The vision model {what}.", hint)


def bare_answer(content: str) -> str:
    """Without the model's thinking, and without a code fence around the whole."""
    text = _THOUGHTS.sub("", content).strip()
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1].strip()
    if not text:
        raise unusable("gave no answer")
    return text


def with_standard(fields: Sequence[ModelField]) -> list[ModelField]:
    """An author's field cannot take the place of a standard one."""
    standard = {field.name for field in STANDARD_FIELDS}
    return [*STANDARD_FIELDS, *(field for field in fields if field.name not in standard)]


def instructions(fields: Sequence[ModelField]) -> str:
    """A list and not a sample answer, which a weak model would copy."""
    lines = ["Answer with one JSON object and nothing else. Its members:"]
    for field in fields:
        kind = _expected(field) + ("" if field.required else ", or null if you cannot tell")
        lines.append(f"- {field.name} ({kind}): {field.description}".removesuffix(": "))
    return "\n".join(lines)


def response_format(fields: Sequence[ModelField]) -> dict[str, Any]:
    """A strict schema must require every member, so an optional one may be null."""
    members = {}
    for field in fields:
        member: dict[str, Any] = {"type": field.type} | ({"enum": field.choices} if _has_choices(field) else {})
        members[field.name] = member if field.required else {"anyOf": [member, {"type": "null"}]}
    schema = {"type": "object", "properties": members, "required": list(members), "additionalProperties": False}
    return {"type": "json_schema", "json_schema": {"name": "observation", "strict": True, "schema": schema}}


def read_fields(answer: str, fields: Sequence[ModelField]) -> dict[str, Any]:
    """Only the fields asked for, each of its type. An optional one that the model left out stays out."""
    try:
        given = json.loads(answer[answer.index("{") : answer.rindex("}") + 1], object_pairs_hook=_members)
    except (ValueError, RecursionError):
        raise unusable(f"should answer with one JSON object, but said {answer[:200]!r}") from None
    values, problems = {}, []
    for field in fields:
        if (value := given.get(field.name)) is None:
            problems += [f"{field.name} is missing"] if field.required else []
        elif (typed := _typed(field, value)) is None:
            problems.append(f"{field.name} is {value!r:.60}, not {_expected(field)}")
        else:
            values[field.name] = typed
    if problems:
        raise unusable(f"gave an answer in which {'; '.join(problems)}")
    return values


def _members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for name, value in pairs:
        if name.lower() in members and members[name.lower()] != value:
            raise unusable(f"gave two values for {name!r:.60}")
        members[name.lower()] = value
    return members


def _typed(field: ModelField, value: object) -> Any:
    """None if it does not fit. Python would take true for 1."""
    if isinstance(value, bool) and field.type != "boolean":
        return None
    try:
        typed = TypeAdapter(_TYPES[field.type]).validate_python(value)
    except ValidationError:
        return None
    if not isinstance(typed, str):
        return typed
    # JSON can spell half a surrogate pair, which SQLite cannot store.
    text = typed.encode(errors="replace").decode().strip()
    if _has_choices(field):
        return next((choice for choice in field.choices if choice.casefold() == text.casefold()), None)
    return text if len(text) <= MAX_FIELD_LENGTH else text[: MAX_FIELD_LENGTH - 1] + "…"


def _has_choices(field: ModelField) -> bool:
    return field.type == "string" and bool(field.choices)


def _expected(field: ModelField) -> str:
    if _has_choices(field):
        return f"one of {', '.join(field.choices)}"
    return {"string": "text", "number": "a number", "integer": "a whole number", "boolean": "true or false"}[field.type]
