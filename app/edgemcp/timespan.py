"""Times as callers write them, read against the camera's clock."""

import re
from datetime import datetime, timedelta

from edgemcp.errors import Code, EdgeError

FORMS = "ISO 8601, YYYY-MM-DD[ HH:MM] in the camera's zone, now, today, yesterday, or a span such as -30m, -2h, -7d"
_SPAN = re.compile(r"-\s*(\d{1,9}(?:\.\d+)?)\s*([smhdw])")
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}


def parse_time(text: str, now: datetime) -> datetime:
    """`now` is the camera's time in the camera's zone, which the result has too."""
    word = text.strip().lower()
    midnight = now.replace(hour=0, minute=0, second=0, microsecond=0, fold=0)
    named = {"now": now, "today": midnight, "yesterday": midnight - timedelta(days=1)}
    if word in named:
        return named[word]
    try:
        if span := _SPAN.fullmatch(word):
            # By timestamp, since arithmetic on local times is off by an hour across a daylight-saving change.
            return datetime.fromtimestamp(now.timestamp() - float(span[1]) * _SECONDS[span[2]], now.tzinfo)
        moment = datetime.fromisoformat(word.upper())
        if moment.tzinfo:
            return moment.astimezone(now.tzinfo)
        moment = moment.replace(tzinfo=now.tzinfo)
        is_unique = moment.timestamp() == moment.replace(fold=1).timestamp()
    except (ValueError, OverflowError, OSError) as error:
        raise EdgeError(Code.INVALID_ARGUMENT, f"{text!r} is not a time.", f"Write it as {FORMS}.") from error
    if not is_unique:
        raise EdgeError(
            Code.AMBIGUOUS,
            f"The camera's clock skips or repeats {text!r} at a daylight-saving change.",
            f"Add the offset, as in {moment.isoformat()}.",
        )
    return moment
