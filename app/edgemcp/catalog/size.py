"""Keeps a result within what clients accept. Nothing is cut silently."""

import copy
from collections.abc import Iterator
from typing import Any

from edgemcp.catalog.paging import MAX_RESULT_BYTES, ROOM_FOR_NOTICE, Paged, page, size_of, take_within_bytes
from edgemcp.errors import Code, EdgeError

__all__ = ["MAX_RESULT_BYTES", "Paged", "fit", "page", "size_of", "take_within_bytes"]


def fit(result: dict[str, Any]) -> dict[str, Any]:
    """The result, or a copy whose largest parts are shortened until it fits."""
    if size_of(result) <= MAX_RESULT_BYTES:
        return result
    result = copy.deepcopy(result)
    notice: dict[str, Any] = result.pop(
        "truncated", {"hint": "Ask for less, such as one id or a shorter period, to get the rest."}
    )
    cuts: dict[str, dict[str, int]] = {}
    while (excess := size_of(result) + size_of(cuts) + ROOM_FOR_NOTICE - MAX_RESULT_BYTES) > 0:
        if len(cuts) > 20 or not any(_children(result)):
            raise EdgeError(Code.INVALID_ARGUMENT, "The result is too large to shorten.", notice["hint"])
        holder, key, path = _bulk_of(result)
        whole = holder[key]
        size = size_of(whole)
        room = max(size - excess - 100, min(size, MAX_RESULT_BYTES) // 2)  # Other large parts give way too.
        if isinstance(whole, str):
            holder[key] = whole[: max(0, len(whole) * room // size)]
        else:
            holder[key] = type(whole)(take_within_bytes(whole.items() if isinstance(whole, dict) else whole, room))
        if holder[key] == whole:
            raise EdgeError(Code.INVALID_ARGUMENT, "The result is too large to shorten.", notice["hint"])
        cuts[path] = {"total": len(whole)} | cuts.get(path, {}) | {"returned": len(holder[key])}
    return result | {"truncated": notice | {"shortened": cuts}}


def _children(node: Any) -> Iterator[tuple[Any, Any]]:
    members = node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ()
    return ((key, child) for key, child in members if isinstance(child, dict | list | str))


def _bulk_of(result: dict[str, Any]) -> tuple[Any, Any, str]:
    """The holder, key and path of the innermost part that makes up most of the largest member."""
    holder, (key, node) = result, max(_children(result), key=lambda member: size_of(member[1]))
    path = str(key)
    while largest := max(_children(node), key=lambda member: size_of(member[1]), default=None):
        if size_of(largest[1]) * 3 < size_of(node):
            break
        holder, (key, node) = node, largest
        path += f".{key}"
    return holder, key, path
