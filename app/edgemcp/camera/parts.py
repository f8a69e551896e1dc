"""Asking a camera several things, or one thing in two ways."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from edgemcp.errors import Code, EdgeError

T = TypeVar("T")


async def attempt(work: Awaitable[T]) -> T | EdgeError:
    try:
        return await work
    except EdgeError as error:
        return error


def unavailable(part: str, error: EdgeError) -> dict[str, str]:
    return {"part": part, "code": error.code.value, "reason": error.message}


async def gather_parts(**parts: Awaitable[Any]) -> dict[str, Any]:
    """Each answer under its name, and those that failed under `unavailable`. Raises if all fail."""
    answers = dict(zip(parts, await asyncio.gather(*map(attempt, parts.values())), strict=True))
    failed = {name: answer for name, answer in answers.items() if isinstance(answer, EdgeError)}
    if failed and len(failed) == len(parts):
        # A lacking API says least about why nothing could be read.
        raise min(failed.values(), key=lambda error: error.code is Code.NOT_SUPPORTED)
    result = {name: answer for name, answer in answers.items() if name not in failed}
    return result | ({"unavailable": [unavailable(*failure) for failure in failed.items()]} if failed else {})


async def or_else(first: Awaitable[T], fallback: Callable[[], Awaitable[T]]) -> T:
    """Uses the fallback only where the camera lacks the first API; any other failure stands."""
    answer = await attempt(first)
    if not isinstance(answer, EdgeError):
        return answer
    if answer.code is not Code.NOT_SUPPORTED:
        raise answer
    second = await attempt(fallback())
    if isinstance(second, EdgeError):
        raise answer if second.code is Code.NOT_SUPPORTED else second
    return second
