"""The camera's parameter tree: definitions and values, by full name without `root.`."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from itertools import count


@dataclass(frozen=True)
class Parameter:
    """A definition with its factory value: an integer with `between`, an enum with `choices`, a `boolean`, or text."""

    default: str
    between: tuple[int, int] | None = None
    choices: tuple[str, ...] | None = None
    boolean: tuple[str, str] | None = None
    """The spellings of true and false."""
    password: bool = False
    security: str = "7714"
    """The levels needed to create, delete, read and write; 7 is nobody."""
    dynamic: bool = False
    """It belongs to a group that was added, and can be removed with it."""

    @property
    def writable(self) -> bool:
        return not self.security.endswith("7")

    def accepts(self, value: str) -> bool:
        if self.between:
            return bool(re.fullmatch(r"-?[0-9]{1,18}", value)) and self.between[0] <= int(value) <= self.between[1]
        allowed = self.choices or self.boolean
        return value in allowed if allowed else not re.search(r"[\x00-\x1f]", value)


def constant(value: object) -> Parameter:
    return Parameter(str(value), security="7707")


def integer(default: int, low: int = 0, high: int = 100) -> Parameter:
    return Parameter(str(default), between=(low, high))


def choice(default: str, choices: str) -> Parameter:
    """An enum; `choices` are separated by spaces."""
    return Parameter(default, choices=tuple(choices.split()))


def yes_no(default: str) -> Parameter:
    return Parameter(default, boolean=("yes", "no"))


def admin_only(members: Mapping[str, Parameter]) -> dict[str, Parameter]:
    return {name: replace(parameter, security="7766") for name, parameter in members.items()}


def is_within(name: str, group: str) -> bool:
    """Whether `name` is `group` or lies below it. A `*` in `group` stands for any text within one segment."""
    if "*" not in group:
        return name == group or name.startswith(f"{group}.")
    segments, patterns = name.split("."), group.split(".")
    return len(segments) >= len(patterns) and all(
        fnmatchcase(segment, re.sub(r"[\[?]", r"[\g<0>]", pattern)) if "*" in pattern else segment == pattern
        for segment, pattern in zip(segments, patterns, strict=False)
    )


@dataclass(frozen=True)
class Template:
    """What `action=add` makes: the group `<parent>.<letter><number>` with these members."""

    parent: str
    """May hold wildcards, as in `GuardTour.*.Tour`."""
    letter: str
    members: Mapping[str, Parameter]
    limit: int = 100


class ParameterTree:
    def __init__(self) -> None:
        self.definitions: dict[str, Parameter] = {}
        self.values: dict[str, str] = {}
        self.templates: dict[str, Template] = {}
        """By the name that `template=` gives. An API declares its own in `install`."""
        self._reactions: list[tuple[str, Callable[[str, str], None]]] = []

    def define(self, group: str, members: Mapping[str, Parameter]) -> None:
        for member, parameter in members.items():
            self.definitions[f"{group}.{member}"] = parameter
            self.values[f"{group}.{member}"] = parameter.default

    def names(self, group: str) -> list[str]:
        return [name for name in self.values if is_within(name, group)]

    def add(self, parent: str, template: Template) -> str:
        """Make a dynamic group with the lowest free number, and return its last segment, such as `S3`."""
        entries = (f"{template.letter}{number}" for number in count())
        entry = next(entry for entry in entries if not self.names(f"{parent}.{entry}"))
        members = {name: replace(parameter, dynamic=True) for name, parameter in template.members.items()}
        self.define(f"{parent}.{entry}", members)
        return entry

    def remove(self, group: str) -> None:
        for name in self.names(group):
            del self.definitions[name], self.values[name]

    def on_update(self, group: str, react: Callable[[str, str], None]) -> None:
        """Call `react(name, value)` after a client has written a parameter within `group`."""
        self._reactions.append((group, react))

    def update(self, name: str, value: str) -> None:
        """Write as a client does. Plain assignment is the device's own write, to which nothing reacts."""
        self.values[name] = value
        for group, react in self._reactions:
            if is_within(name, group):
                react(name, value)

    def __getitem__(self, name: str) -> str:
        return self.values[name]

    def __setitem__(self, name: str, value: str) -> None:
        self.values[name] = value

    def __contains__(self, name: str) -> bool:
        return name in self.values
