"""Fills a page of a long list, and says in `truncated` how to get the next one."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

from edgemcp.common.json import Json, to_text
from edgemcp.errors import Code, EdgeError

MAX_RESULT_BYTES = 30_000
ROOM_FOR_NOTICE = 500


@dataclass(frozen=True)
class Paged:
    """Declares that a tool returns a whole list, which `page` cuts into pages."""

    member: str
    """A list or an object."""
    newest_last: bool = False
    """As in a log: pages are taken from the end."""
    limit: str | None = None
    """The name of the tool's argument for the most entries on a page. The tool itself does not apply it."""


def size_of(value: object) -> int:
    return len(to_text(value).encode())


def take_within_bytes(entries: Iterable[Any], room: int, *, at_least: int = 0) -> list[Any]:
    """Returns the first entries, as many as fit into so many bytes."""
    kept: list[Any] = []
    for entry in entries:
        if (room := room - size_of(entry) - 1) < 0 and len(kept) >= at_least:
            break
        kept.append(entry)
    return kept


def fill_page(entries: Iterable[Any], room: int, limit: int | None = None) -> list[Any]:
    """Returns the first entries within the limit and the bytes. It takes one however large, so that paging ends."""
    return take_within_bytes(islice(entries, limit), room, at_least=1)


def truncated(member: str, returned: int, hint: str, **facts: object) -> Json:
    """Returns the `truncated` member for a result whose list was cut."""
    return {"truncated": {"member": member, "returned": returned, **facts, "hint": hint}}


def next_by_offset(offset: int, total: int, *, is_older: bool = False) -> Json:
    """Returns what `truncated` says where the next page starts at an offset."""
    hint = f"Call again with offset={offset} for {'older' if is_older else 'more'} entries."
    return {"total": total, "next_offset": offset, "hint": hint}


def next_by_cursor(cursor: str | int, argument: str = "cursor") -> Json:
    """Returns what `truncated` says where the next page follows a cursor, which is passed as that argument."""
    return {argument: cursor, "hint": f"Call again with this {argument} and the same other arguments."}


def to_cursor(position: Iterable[int]) -> str:
    """Writes the sort key of a page's last row as a cursor."""
    return "_".join(map(str, position))


def from_cursor(cursor: str | None) -> tuple[int, ...] | None:
    """Reads a cursor whose form the argument's pattern has checked."""
    return tuple(map(int, cursor.split("_"))) if cursor else None


def page(result: Json, paged: Paged, offset: int, arguments: Mapping[str, Any] | None = None) -> Json:
    """Returns the page of a result that starts at an offset. `arguments` are the call's, and hold its limit."""
    whole = result.get(paged.member, [])
    entries = list(whole.items() if isinstance(whole, dict) else whole)
    if offset and offset >= len(entries):
        raise EdgeError(Code.INVALID_ARGUMENT, f"offset is {offset}, but there are only {len(entries)} entries.")
    limit = arguments[paged.limit] if arguments and paged.limit else None
    is_within_limit = limit is None or len(entries) <= limit
    if not entries or (not offset and is_within_limit and size_of(result) <= MAX_RESULT_BYTES):
        return result
    rest = (entries[::-1] if paged.newest_last else entries)[offset:]
    kept = fill_page(rest, MAX_RESULT_BYTES - ROOM_FOR_NOTICE - size_of(result | {paged.member: []}), limit)
    result = result | {paged.member: type(whole)(kept[::-1] if paged.newest_last else kept)}
    if len(kept) < len(rest):
        following = next_by_offset(offset + len(kept), len(entries), is_older=paged.newest_last)
        result |= truncated(paged.member, len(kept), **following)
    return result
