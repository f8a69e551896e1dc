"""Reads everyday phrases about the past, such as `last night` or `friday 22:00`, on the camera's calendar."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_HOURS = {"morning": (6, 12), "afternoon": (12, 18), "evening": (18, 24), "night": (18, 30)}
"""From the day's midnight, so a night ends at 06:00 of the next day."""
_DAWN = 6
_ON_A_DAY = re.compile(
    rf"(?P<day>today|yesterday|(?:last )?(?:{'|'.join(f'{name}|{name[:3]}' for name in _WEEKDAYS)}))"
    rf"(?: (?P<part>{'|'.join(_HOURS)})| (?:at )?(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d))?",
    re.ASCII,
)
_SYNONYMS = {"last night": "yesterday night", "overnight": "yesterday night", "last evening": "yesterday evening"}
_SYNONYMS |= {f"this {part}": f"today {part}" for part in _HOURS} | {"tonight": "today night"}
_LONGER = ("this week", "last week", "last weekend", "this month", "last month")


@dataclass(frozen=True)
class Reading:
    """What a phrase means, as wall-clock times without a zone. It can reach into the future."""

    start: datetime
    end: datetime | None
    """None if the phrase names a moment."""

    @property
    def whole_day(self) -> date | None:
        return self.start.date() if self.end == self.start + timedelta(days=1) else None


def is_phrase(text: str) -> bool:
    """`today` and `yesterday` alone are not phrases: they are dates, and mean their first moment."""
    words = _words(text)
    return words in _LONGER or (words not in ("today", "yesterday") and bool(_ON_A_DAY.fullmatch(words)))


def read_phrase(text: str, now: datetime) -> Reading:
    """Reads a text for which `is_phrase` holds. `now` is the camera's time in the camera's zone."""
    words, now = _words(text), now.replace(tzinfo=None)
    today = datetime.combine(now.date(), time())
    if not (found := _ON_A_DAY.fullmatch(words)):
        return _longer(words, today)
    if now.hour < _DAWN and words == "today morning":
        return Reading(today, today + timedelta(hours=12))
    if now.hour < _DAWN and words in ("today night", "today evening"):  # The speaker has not gone to bed yet.
        return _within(today - timedelta(days=1), found)
    if found["day"] in ("today", "yesterday"):
        return _within(today - timedelta(days=found["day"] == "yesterday"), found)
    weekday = [name[:3] for name in _WEEKDAYS].index(found["day"].removeprefix("last ")[:3])
    day = today - timedelta(days=(today.weekday() - weekday) % 7)
    if day == today and (words.startswith("last ") or _within(day, found).start > now):
        day -= timedelta(weeks=1)
    return _within(day, found)


def _words(text: str) -> str:
    words = " ".join(text[:100].lower().replace("_", " ").split()).removeprefix("on ")
    return _SYNONYMS.get(words, words)


def _within(day: datetime, found: re.Match[str]) -> Reading:
    if found["hour"]:
        return Reading(day.replace(hour=int(found["hour"]), minute=int(found["minute"])), None)
    first, last = _HOURS.get(found["part"], (0, 24))
    return Reading(day + timedelta(hours=first), day + timedelta(hours=last))


def _longer(words: str, today: datetime) -> Reading:
    monday, first, week = today - timedelta(days=today.weekday()), today.replace(day=1), timedelta(weeks=1)
    return {
        "this week": Reading(monday, monday + week),
        "last week": Reading(monday - week, monday),
        "last weekend": Reading(monday - timedelta(days=2), monday),
        "this month": Reading(first, (first + timedelta(days=31)).replace(day=1)),
        "last month": Reading((first - timedelta(days=1)).replace(day=1), first),
    }[words]
