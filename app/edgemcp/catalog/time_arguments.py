"""Turns phrases such as `last night` in a call's time arguments into the exact times that every tool takes."""

from collections.abc import Awaitable, Callable, Mapping
from datetime import datetime
from typing import Any

from edgemcp.catalog.tool import Tool
from edgemcp.catalog.validation import coerce
from edgemcp.common.json import Json
from edgemcp.common.time_phrases import Reading, is_phrase, read_phrase
from edgemcp.common.times import format_time, parse_time
from edgemcp.errors import Code, EdgeError

_TIME_ARGUMENTS = ("start", "since", "end", "date")


async def resolve_times(
    tool: Tool, read_clock: Callable[[], Awaitable[datetime]], sent: Mapping[str, Any], values: Json
) -> tuple[Json, Json]:
    """Returns the values with exact times, and `read_as` for the result. Without a phrase it asks nothing."""
    phrases = {name: text for name in _TIME_ARGUMENTS if isinstance(text := values.get(name), str) and is_phrase(text)}
    if not phrases:
        return values, {}
    now = await read_clock()
    if "start" in phrases and "end" in values and "end" not in coerce(tool, sent):
        phrases |= {"end": phrases["start"]} if read_phrase(phrases["start"], now).end else {}
    exact = {name: _exact(name, text, now) for name, text in phrases.items()}
    # A period that is still under way ends now.
    shown = {name: format_time(now) if text == "now" else text for name, text in exact.items()}
    if "since" in shown:
        shown["end"] = format_time(now)
    return values | exact, {"read_as": shown}


def _exact(name: str, text: str, now: datetime) -> str:
    reading = read_phrase(text, now)
    if name == "date":
        if reading.whole_day is None:
            hint = "Give a date, or give it as start if the tool takes that."
            raise EdgeError(Code.INVALID_ARGUMENT, f"date is {text!r}, which is not one whole day.", hint)
        return reading.whole_day.isoformat()
    start, end = _edges(reading, now)
    if name == "end":
        return "now" if end.timestamp() > now.timestamp() else format_time(end)
    if start.timestamp() > now.timestamp():
        message = f"{text!r} begins at {format_time(start)}, and the camera's time is {format_time(now)}."
        raise EdgeError(Code.INVALID_ARGUMENT, message)
    return format_time(start)


def _edges(reading: Reading, now: datetime) -> tuple[datetime, datetime]:
    """A time of day that daylight saving skips or repeats is refused. The edge of a period is not the caller's word."""
    if reading.end is None:
        moment = parse_time(f"{reading.start:%Y-%m-%d %H:%M}", now)
        return moment, moment
    start, end = (edge.replace(tzinfo=now.tzinfo).timestamp() for edge in (reading.start, reading.end))
    return datetime.fromtimestamp(start, now.tzinfo), datetime.fromtimestamp(end, now.tzinfo)
