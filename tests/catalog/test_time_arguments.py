from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from edgemcp.catalog.time_arguments import resolve_times
from edgemcp.common.times import parse_time
from edgemcp.errors import EdgeError
from tests.support.catalog import CATALOG


@pytest.fixture
def read_as():
    async def read(now, **sent):
        async def clock():
            return datetime.fromisoformat(f"2026-{now}").replace(tzinfo=ZoneInfo("Europe/Stockholm"))

        _, about = await resolve_times(CATALOG["alert_query"], clock, sent, {"end": None} | sent)
        return " ".join(text[5:16] + text[19:22] for text in about.get("read_as", {}).values())

    return read


# 2026-06-12 is a Friday. The clocks change on 03-29 and 10-25.
@pytest.mark.parametrize(
    ("now", "phrase", "expected"),
    [
        ("06-12 03:00", "last night", "06-11T18:00+02 06-12T03:00+02"),
        ("06-12 09:00", "Last  Night", "06-11T18:00+02 06-12T06:00+02"),
        ("06-12 23:00", "last night", "06-11T18:00+02 06-12T06:00+02"),
        ("06-12 23:00", "tonight", "06-12T18:00+02 06-12T23:00+02"),
        ("06-12 03:00", "tonight", "06-11T18:00+02 06-12T03:00+02"),
        ("06-12 03:00", "this morning", "06-12T00:00+02 06-12T03:00+02"),
        ("06-12 15:00", "this morning", "06-12T06:00+02 06-12T12:00+02"),
        ("06-12 15:00", "yesterday evening", "06-11T18:00+02 06-12T00:00+02"),
        ("06-12 15:00", "friday", "06-12T00:00+02 06-12T15:00+02"),
        ("06-12 15:00", "last friday", "06-05T00:00+02 06-06T00:00+02"),
        ("06-12 15:00", "sat night", "06-06T18:00+02 06-07T06:00+02"),
        ("06-12 15:00", "friday 22:00", "06-05T22:00+02"),
        ("06-12 15:00", "last weekend", "06-06T00:00+02 06-08T00:00+02"),
        ("06-12 15:00", "last month", "05-01T00:00+02 06-01T00:00+02"),
        ("03-29 09:00", "last night", "03-28T18:00+01 03-29T06:00+02"),
        ("10-27 09:00", "last week", "10-19T00:00+02 10-26T00:00+01"),
        ("06-12 15:00", "yesterday", ""),
    ],
)
async def test_a_phrase_is_read_on_the_cameras_calendar(read_as, now, phrase, expected):
    assert await read_as(now, start=phrase) == expected


async def test_a_day_as_the_end_is_included(read_as):
    assert await read_as("06-12 15:00", start="monday", end="wednesday") == "06-08T00:00+02 06-11T00:00+02"
    assert await read_as("06-12 15:00", date="monday") == "06-08"


@pytest.mark.parametrize(
    ("sent", "cause"),
    [({"start": "tonight"}, "begins at"), ({"start": "sunday 02:30"}, "repeats"), ({"date": "last week"}, "whole day")],
)
async def test_what_has_no_single_meaning_in_the_past_is_refused(read_as, sent, cause):
    with pytest.raises(EdgeError, match=cause):
        await read_as("10-27 09:00", **sent)


def test_a_time_that_may_lie_ahead_takes_no_phrase():
    with pytest.raises(EdgeError, match="not exact enough"):
        parse_time("friday", datetime.now(ZoneInfo("UTC")))
