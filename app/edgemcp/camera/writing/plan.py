"""The plan of a change: its steps, each with what it touches and the values now and after, also in words."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from edgemcp.common.json import Json, to_text

_MOST_IN_WORDS = 12
_DESCRIPTIONS: ContextVar[tuple[Callable[[], Json], ...]] = ContextVar("descriptions", default=())


@contextmanager
def describing(facts: Callable[[], Json]) -> Iterator[None]:
    """Describes the writes made in this block. `facts` is called only when one is about to go out."""
    token = _DESCRIPTIONS.set((facts, *_DESCRIPTIONS.get()))
    try:
        yield
    finally:
        _DESCRIPTIONS.reset(token)


def described_write() -> Json:
    """What the enclosing blocks say of the write that is about to go out. An outer block wins."""
    return {name: value for facts in _DESCRIPTIONS.get() for name, value in facts().items()}


@dataclass(frozen=True)
class Step:
    does: str
    """A short sentence, such as "Delete a saved preset position."."""
    subject: str
    """If empty, the subject of the call."""
    before: Any = None
    after: Any = None
    """The members that it sets. With `removes` there are none."""
    removes: bool = False
    replaces_lists: bool = False
    """A list in `after` is the whole new list, so the items beyond its end go."""
    high_risk: bool = False
    """It needs approval as a removal does, in a tool that is declared `may_remove`."""

    def values(self) -> list[Json]:
        """`now` is left out where the camera does not show it."""
        before = dict(_leaves(self.before))
        if self.removes:
            return [{"name": name, "now": value, "after": None} for name, value in before.items()]
        after, values = dict(_leaves(self.after)), []
        for name, value in after.items():
            known = name if name in before else _same_setting(name, before)
            values.append({"name": name} | ({} if known is None else {"now": before[known]}) | {"after": value})
        dropped = [name for name in before if name not in after and _is_past_list_end(name, self.after)]
        return values + [{"name": name, "now": before[name], "after": None} for name in dropped if self.replaces_lists]

    def as_json(self) -> Json:
        return {"does": self.does, "subject": self.subject, "values": self.values(), "removes": self.removes}


def in_words(step: Json) -> str:
    """A step's JSON as sentences. The values that change come first."""
    values = sorted(step["values"], key=lambda value: "now" in value and value["now"] == value["after"])
    parts = [_value_in_words(value, is_removed=step["removes"]) for value in values[:_MOST_IN_WORDS]]
    if more := len(values) - len(parts):
        parts.append(f"and {more} more")
    subject = step["subject"][:1].upper() + step["subject"][1:]
    return f"{step['does']} {subject}{': ' if parts else ''}{'; '.join(parts)}."


def _value_in_words(value: Json, *, is_removed: bool) -> str:
    name, now, after = value["name"], _spoken(value.get("now")), _spoken(value["after"])
    if is_removed:
        return f"{name} is {now}"
    if "now" not in value:
        return f"{name} {after}"
    return f"{name} stays {now}" if now == after else f"{name} goes from {now} to {after}"


def _spoken(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(map(_spoken, value)) or "none"
    return "not set" if value is None else to_text(value)


def _same_setting(argument: str, state: Json) -> str | None:
    """The one member of the state that an argument sets, where the camera spells it differently."""
    alike = [name for name in state if _last_part(name) == _last_part(argument)]
    is_in_list = any(part.isdecimal() for name in (argument, *alike) for part in name.split("."))
    return alike[0] if len(alike) == 1 and not is_in_list else None


def _is_past_list_end(name: str, value: Any) -> bool:
    for part in name.split("."):
        if isinstance(value, list):
            return part.isdecimal() and int(part) > len(value)
        value = value.get(part) if isinstance(value, dict) else None
    return False


def _last_part(name: str) -> str:
    return name.rpartition(".")[2].lower()


def _leaves(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        value = {str(number): item for number, item in enumerate(value, 1)}
    if isinstance(value, dict):
        for name, member in value.items():
            yield from _leaves(member, f"{path}.{name}" if path else str(name))
    elif path or value is not None:
        yield path or "value", value
