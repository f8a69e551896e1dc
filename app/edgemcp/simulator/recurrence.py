"""The part of iCalendar that a camera's schedules use. All times are local and carry no zone."""

import re
from dataclasses import dataclass
from datetime import date, datetime, timedelta

_LINE = re.compile(r"(?:DTSTART|DTEND):\d{8}T\d{6}|RRULE:FREQ=[A-Z]+(?:;(?:INTERVAL|BYDAY|BYMONTH)=[\w,+-]+)*")
_WEEKDAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_STEP_SECONDS = {"SECONDLY": 1, "MINUTELY": 60, "HOURLY": 3600, "DAILY": 86400}
_DAY_PREFIXES = {"WEEKLY": "", "MONTHLY": "(?:[+-]?[1-5])?", "YEARLY": "(?:[+-]?[1-5])?"}


@dataclass(frozen=True)
class Recurrence:
    start: datetime
    length: timedelta
    frequency: str | None
    interval: int
    days: tuple[str, ...]
    months: tuple[int, ...]

    @classmethod
    def parse(cls, text: str) -> "Recurrence":
        """Raises ValueError for what a camera does not take, such as a zone, COUNT or UNTIL."""
        lines = text.split("\n")
        parts = dict(line.split(":") for line in lines if _LINE.fullmatch(line))
        if len(parts) != len(lines) or "DTSTART" not in parts:
            raise ValueError("malformed schedule")
        start, end = (datetime.fromisoformat(parts.get(name, parts["DTSTART"])) for name in ("DTSTART", "DTEND"))
        rule = dict(part.split("=") for part in parts.get("RRULE", "").split(";") if part)
        frequency, interval = rule.get("FREQ"), int(rule.get("INTERVAL", "1"))
        days = tuple(rule["BYDAY"].split(",")) if "BYDAY" in rule else ()
        months = tuple(map(int, rule["BYMONTH"].split(","))) if "BYMONTH" in rule else ()
        prefix = _DAY_PREFIXES.get(frequency or "")
        if (
            end < start
            or not 1 <= interval <= 10**6
            or frequency not in (None, *_STEP_SECONDS, *_DAY_PREFIXES)
            or any(prefix is None or not re.fullmatch(f"{prefix}({'|'.join(_WEEKDAYS)})", day) for day in days)
            or any(frequency != "YEARLY" or not 1 <= month <= 12 for month in months)
        ):
            raise ValueError("unsupported schedule")
        return cls(start, end - start, frequency, interval, days, months)

    @property
    def is_pulse(self) -> bool:
        return not self.length

    def is_active(self, at: datetime) -> bool:
        return self.begins_within(min(self.length, at - self.start + timedelta(seconds=1)), at)

    def begins_within(self, span: timedelta, until: datetime) -> bool:
        """Whether an occurrence begins at `until` or less than `span` before it."""
        if until < self.start:
            return False
        if self.frequency is None:
            return until - self.start < span
        if self.frequency in _STEP_SECONDS:
            return (until - self.start) % timedelta(seconds=_STEP_SECONDS[self.frequency] * self.interval) < span
        moments = (datetime.combine(until - timedelta(days=back), self.start.time()) for back in range(span.days + 2))
        return any(
            max(self.start, until - span + timedelta.resolution) <= at <= until and self._is_due(at.date())
            for at in moments
        )

    def _is_due(self, day: date) -> bool:
        first = self.start.date()
        if self.frequency == "WEEKLY":
            weeks = ((day - first).days + first.weekday()) // 7
            return weeks % self.interval == 0 and _WEEKDAYS[day.weekday()] in (
                self.days or [_WEEKDAYS[first.weekday()]]
            )
        if self.frequency == "MONTHLY":
            is_month = ((day.year - first.year) * 12 + day.month - first.month) % self.interval == 0
        else:
            is_month = (day.year - first.year) % self.interval == 0 and day.month in (self.months or [first.month])
        return is_month and (any(_is_named(day, name) for name in self.days) if self.days else day.day == first.day)


def _is_named(day: date, name: str) -> bool:
    """Whether it is a day such as MO, 2MO (the month's second Monday) or -1MO (its last)."""
    from_end = sum((day + timedelta(weeks=weeks)).month == day.month for weeks in range(5))
    return name[-2:] == _WEEKDAYS[day.weekday()] and int(name[:-2] or 0) in (0, (day.day + 6) // 7, -from_end)
