"""Finds the one thing that a user means by an id, a name or a part of a name."""

from collections.abc import Mapping
from typing import TypeVar

from edgemcp.errors import Code, EdgeError

Id = TypeVar("Id")


def pick(
    wanted: str, names: Mapping[Id, object], what: str, *, whole: bool = False, missing: Code = Code.NOT_FOUND
) -> Id:
    """The id of the candidate meant. `whole` refuses a part of a name, as destructive tools must."""
    folded = wanted.strip().casefold()
    labels = {key: "" if name is None else str(name) for key, name in names.items()}  # A camera may send any type.
    tiers = [
        [key for key in names if str(key) == wanted.strip()],
        [key for key, name in labels.items() if name == wanted],
        [key for key, name in labels.items() if folded in (name.casefold(), str(key).casefold())],
    ]
    # A number that is nobody's id is a mistake, not a part of "Gate 12".
    if folded and not whole and not folded.isdigit():
        texts = {key: f"{name}\n{key}" if _is_word(key) else name for key, name in labels.items()}
        tiers.append([key for key, text in texts.items() if folded in text.casefold()])
    matches = next(filter(None, tiers), [])
    if len(matches) == 1:
        return matches[0]
    candidates = [{"id": key, "name": names[key]} for key in matches or names]
    if matches:
        raise EdgeError(Code.AMBIGUOUS, f"{wanted!r} fits more than one {what}.", candidates=candidates)
    message = f"There is no {what} {wanted!r}." + (" This tool takes only a whole name." if whole and names else "")
    hint = "Use one of the candidates." if names and missing is Code.NOT_FOUND else None
    raise EdgeError(missing, message, hint, candidates=candidates)


def pick_or_only(wanted: str | None, names: Mapping[Id, object], what: str) -> Id:
    """As `pick`, but where nothing is named, the only candidate."""
    if wanted:
        return pick(wanted, names, what)
    if len(names) == 1:
        return next(iter(names))
    if not names:
        raise EdgeError(Code.NOT_FOUND, f"There is no {what}.")
    candidates = [{"id": key, "name": name} for key, name in names.items()]
    raise EdgeError(Code.AMBIGUOUS, f"Say which {what} is meant.", candidates=candidates)


def _is_word(key: object) -> bool:
    """A package is known by a part of its id. G1 is no part of G10, nor "cafe" of a UUID."""
    return not any(map(str.isdigit, str(key)))
