"""Times of day as people write them: 22:00-06:00, mon-fri 8:00-17:00, 2026-12-24 08:00-13:00."""

import re
from dataclasses import dataclass
from datetime import date, datetime, timedelta

DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_CLOCK = r"\d{1,2}:\d\d"
_WINDOW = re.compile(rf"(?:(\d{{4}}-\d\d-\d\d) |([a-z][a-z ,-]*) )?({_CLOCK})-({_CLOCK})", re.ASCII)


@dataclass(frozen=True)
class Window:
    """From `start` up to `end`, in minutes of the day. One that passes midnight belongs to the day it starts on."""

    start: int
    end: int
    weekdays: frozenset[int]
    day: date | None

    def holds(self, moment: datetime) -> bool:
        minute, day = minute_of(moment), moment.date()
        if minute < self.end < self.start:
            day -= timedelta(days=1)
        elif minute < self.start or self.start < self.end <= minute:
            return False
        return day.weekday() in self.weekdays and self.day in (None, day)


def minute_of(moment: datetime) -> int:
    return moment.hour * 60 + moment.minute


def parse_clock(text: str) -> int:
    """Minutes since midnight, up to 24:00."""
    if re.fullmatch(_CLOCK, text.strip(), re.ASCII):
        hours, minutes = map(int, text.split(":"))
        if minutes < 60 and hours * 60 + minutes <= 1440:
            return hours * 60 + minutes
    raise ValueError(f"{text!r} is not a time of day such as 22:00")


def parse_weekday(text: str) -> int:
    word = text.strip().lower()
    if len(word) >= 3 and (numbers := [number for number, name in enumerate(DAYS) if name.startswith(word)]):
        return numbers[0]
    raise ValueError(f"{text!r} is not a weekday such as mon")


def parse_window(text: str) -> Window:
    tidy = re.sub(r" ?[-\N{EN DASH}] ?| to ", "-", " ".join(text.lower().split()))
    if not (found := _WINDOW.fullmatch(tidy)):
        raise ValueError(f"{text!r} is not a window such as 22:00-06:00, mon-fri 08:00-17:00 or 2026-12-24 08:00-13:00")
    start, end = parse_clock(found[3]), parse_clock(found[4])
    if start in (end, 1440):
        raise ValueError(f"{text!r} has no length; a whole day is 00:00-24:00")
    weekdays = set()
    for part in (found[2] or "mon-sun").replace(",", " ").split():
        first, _, last = part.partition("-")
        since = parse_weekday(first)
        weekdays |= {(since + step) % 7 for step in range((parse_weekday(last or first) - since) % 7 + 1)}
    return Window(start, end, frozenset(weekdays), date.fromisoformat(found[1]) if found[1] else None)
