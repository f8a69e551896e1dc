"""Rules and their time windows."""

from datetime import UTC, datetime

import pytest

from edgemcp.watch.setup.definitions import Rule
from edgemcp.watch.setup.rules import decide
from edgemcp.watch.setup.windows import parse_window

FRIDAY_NIGHT = datetime(2026, 12, 25, 23, 30, tzinfo=UTC)
FACTS = {
    "time": FRIDAY_NIGHT,
    "value": 10,
    "severity": "warning",
    "plate": "ABC 123",
    "classes": ["human", "truck"],
    "recording": False,
    "plan": {"due": {"deliveries": [{"plate": "abc-123"}, {"plate": "XYZ987"}], "max": 9}},
}
TRUE, FALSE, UNDECIDED = (
    {"field": "value", "value": "10"},
    {"field": "value", "value": "11"},
    {"field": "x", "value": "1"},
)


@pytest.mark.parametrize(
    ("window", "at", "holds"),
    [
        ("22:00-06:00", "2026-12-25 22:00", True),
        ("22:00-06:00", "2026-12-25 06:00", False),
        ("22:00 \N{EN DASH} 6:00", "2026-12-25 05:59", True),
        ("Fri 22:00-06:00", "2026-12-26 01:00", True),
        ("fri 22:00-06:00", "2026-12-25 01:00", False),
        ("Mon-Fri 8:00 to 17:00", "2026-12-26 09:00", False),
        ("fri-mon 00:00-24:00", "2026-12-27 23:59", True),
        ("sat, sun 18:00-00:00", "2026-12-27 23:59", True),
        ("2026-12-24 08:00-13:00", "2026-12-25 09:00", False),
    ],
)
def test_windows(window, at, holds):
    assert parse_window(window).holds(datetime.fromisoformat(at)) is holds


@pytest.mark.parametrize("window", ["22:00", "25:00-26:00", "08:00-08:00", "noon 08:00-09:00", "2026-02-30 1:00-2:00"])
def test_what_is_no_window_is_refused(window):
    with pytest.raises(ValueError, match=r"."):
        parse_window(window)


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ({"field": "value", "op": "gt", "value": "9"}, True),
        ({"field": "value", "op": "gt", "value_from": "plan.due.max", "value": "99"}, True),
        ({"field": "value", "op": "gt", "value_from": "plan.gone.max", "value": "99"}, False),
        ({"field": "value", "op": "gt", "value": "nan"}, None),
        ({"field": "severity", "op": "gte", "value": "critical"}, False),
        ({"field": "plate", "op": "not_in", "value_from": "plan.due.deliveries.plate"}, False),
        ({"field": "classes", "value": "Person"}, True),
        ({"field": "classes", "op": "ne", "value": "vehicle"}, False),
        ({"field": "recording", "value": "false"}, True),
        ({"field": "time", "op": "gte", "value": "22:00"}, True),
        ({"field": "time.weekday", "op": "in", "values": ["Sat", "sunday"]}, False),
        ({"field": "colours", "op": "ne", "value": "red"}, None),
        ({"field": "colours", "op": "ne", "value": "red", "if_missing": True}, True),
    ],
)
def test_conditions(condition, holds):
    assert decide(Rule.model_validate({"all": [condition]}), FACTS).matches is holds


@pytest.mark.parametrize(
    ("rule", "matches"),
    [
        ({}, True),
        ({"all": [TRUE, UNDECIDED]}, None),
        ({"all": [FALSE, UNDECIDED]}, False),
        ({"any": [TRUE, UNDECIDED]}, True),
        ({"any": [FALSE, UNDECIDED]}, None),
        ({"all": [TRUE], "none": [UNDECIDED]}, None),
        ({"all": [TRUE], "none": [TRUE]}, False),
    ],
)
def test_what_is_undecided_matters_only_where_it_could_tip_the_rule(rule, matches):
    assert decide(Rule.model_validate(rule), FACTS).matches is matches
