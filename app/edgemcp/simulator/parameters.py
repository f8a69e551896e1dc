"""The camera's parameter tree: definitions and values, by full name without `root.`."""

from dataclasses import dataclass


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

    def accepts(self, value: str) -> bool:
        if self.between:
            digits = value.removeprefix("-")
            return digits.isascii() and digits.isdigit() and self.between[0] <= int(value) <= self.between[1]
        allowed = self.choices or self.boolean
        return allowed is None or value in allowed


def constant(value: object) -> Parameter:
    return Parameter(str(value), security="7707")


def integer(default: int, low: int = 0, high: int = 100) -> Parameter:
    return Parameter(str(default), between=(low, high))


def choice(default: str, choices: str) -> Parameter:
    """An enum; `choices` are separated by spaces."""
    return Parameter(default, choices=tuple(choices.split()))


def yes_no(default: str) -> Parameter:
    return Parameter(default, boolean=("yes", "no"))


class ParameterTree:
    def __init__(self) -> None:
        self.definitions: dict[str, Parameter] = {}
        self.values: dict[str, str] = {}

    def define(self, group: str, members: dict[str, Parameter]) -> None:
        for member, parameter in members.items():
            self.definitions[f"{group}.{member}"] = parameter
            self.values[f"{group}.{member}"] = parameter.default

    def __getitem__(self, name: str) -> str:
        return self.values[name]

    def __setitem__(self, name: str, value: str) -> None:
        self.values[name] = value

    def __contains__(self, name: str) -> bool:
        return name in self.values
