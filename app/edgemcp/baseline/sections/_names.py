"""Gives the camera's things the names under which a section lists them."""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from edgemcp.common.json import Json
from edgemcp.errors import Code, EdgeError

T = TypeVar("T")


def by_name(things: Iterable[T], name_of: Callable[[T], str]) -> dict[str, T]:
    """A camera allows equal names. The second "Gate" becomes "Gate #2", unless another is really called that."""
    named = [(name_of(thing), thing) for thing in things]
    real, found = {name for name, _ in named}, dict[str, T]()
    for name, thing in named:
        base = name if name.strip() else "unnamed"
        key, number = base, 1
        while key in found or (key != name and key in real):
            number += 1
            key = f"{base} #{number}"
        found[key] = thing
    return found


def own_name(key: str, name: str) -> Json:
    """An item has a member `name` only where its key is not its name on the camera."""
    return {} if key == name else {"name": name}


def name_of(ids: Mapping[str, T], wanted: T) -> str:
    """The name that has this id. A reference to a thing that is gone shows the id."""
    return next((name for name, each in ids.items() if each == wanted), f"(missing: {wanted})")


def id_of(ids: Mapping[str, T], name: str, what: str) -> T:
    if name not in ids:
        raise EdgeError(Code.NOT_FOUND, f'The camera has no {what} "{name}".')
    return ids[name]


def renamed(present: Mapping[str, Json], wanted: Mapping[str, Json]) -> dict[str, str]:
    """For each wanted item that the camera has under another name, that name. Renaming it back keeps its id."""
    spare, found = [key for key in present if key not in wanted], {}
    for key, item in wanted.items():
        same = [other for other in spare if present[other] | {"name": ""} == item | {"name": ""}]
        if key not in present and same:
            found[key] = same[0]
            spare.remove(same[0])
    return found
