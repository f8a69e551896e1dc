"""Windows, rules, a model's answers and the watches' YAML."""

import json
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import get_args

from hypothesis import example, given
from hypothesis import strategies as st

from edgemcp.errors import EdgeError
from edgemcp.watch.queries.search import words_of
from edgemcp.watch.setup.compose import read_composition, write_composition
from edgemcp.watch.setup.definitions import Condition, Monitor, Operator, Rule, Trigger, UseCase
from edgemcp.watch.setup.editing import Edit
from edgemcp.watch.setup.roster import Plan, Roster
from edgemcp.watch.setup.rules import decide
from edgemcp.watch.setup.soundness import rule_faults
from edgemcp.watch.setup.windows import DAYS, parse_window
from edgemcp.watch.vision.answers import STANDARD_FIELDS, bare_answer, read_fields
from tests.support.strategies import json_values, near, near_json, whole_texts

MONDAY = datetime(2025, 1, 6, tzinfo=UTC)
TRIGGER = Trigger(type="events")
PATHS = st.sampled_from(["time", "time.date", "time.weekday", "classes", "severity", "plate", "plan.a", "plan.a.b", ""])
WORDS = st.sampled_from(["1", "nan", "22:00", "22:00-06:00", "mon", "true", "warning", "2025-01-06"]) | whole_texts
CONDITIONS = st.builds(
    Condition,
    field=PATHS,
    op=st.sampled_from(get_args(Operator)),
    value=st.none() | WORDS,
    values=st.none() | st.lists(WORDS, max_size=2),
    value_from=st.none() | PATHS,
)
ANSWER = '<think>Hm.</think>```json\n{"severity": "info", "event": "a", "desc": "b"}\n```'
COMPOSITION = {
    "use_cases": [
        {
            "name": "bay",
            "trigger": {"type": "events", "kinds": ["object"]},
            "rule": {"all": [{"field": "time", "op": "during", "value_from": "plan.hours.open"}]},
        }
    ],
    "monitors": {
        "yard": {
            "use_case": "bay",
            "plans": {"hours": {"open": ["8:00-9:00"]}},
            "plans_expire": {"hours": "2030-01-01"},
        }
    },
    "reports": [{"name": "morning", "at": "07:00", "monitor": "yard"}],
}


def imported(text):
    edit = Edit(Roster(), Roster(), None, may_use_model=True)
    read_composition(text).put_into(edit, MONDAY)
    return edit.new


@given(near("22:00-06:00", "mon-fri, sun 8:00 to 17:00", "2026-12-24 08:00-24:00"))
def test_a_window_has_a_length_or_is_refused(text):
    with suppress(ValueError):
        window = parse_window(text)
        assert 0 <= window.start < 1440 and 0 <= window.end <= 1440 and window.start != window.end and window.weekdays


@given(st.integers(0, 6), st.integers(0, 1439), st.integers(1, 1439), st.integers(0, 7 * 1440 - 1))
def test_a_window_holds_for_just_its_length_from_its_start(day, start, length, minute):
    clocks = ["{}:{:02}".format(*divmod(each % 1440, 60)) for each in (start, start + length)]
    window = parse_window(f"{DAYS[day]} {'-'.join(clocks)}")
    assert window.holds(MONDAY + timedelta(minutes=minute)) == ((minute - day * 1440 - start) % (7 * 1440) < length)


@given(CONDITIONS, json_values(WORDS | st.just("b")))
def test_none_is_the_opposite_of_all_and_undecided_stays_undecided(condition, plan):
    facts = {"time": MONDAY, "classes": ["human"], "severity": "info", "plate": "AB 1", "plan": {"a": plan}}
    holds, opposite = (decide(Rule(**{group: [condition]}), facts).matches for group in ("all", "none"))
    assert opposite is (None if holds is None else not holds)
    assert len(list(rule_faults(UseCase(name="a", trigger=TRIGGER), Rule(all=[condition])))) <= 1


@given(near(ANSWER))
def test_any_answer_has_every_field_or_is_an_error(content):
    with suppress(EdgeError):
        fields = read_fields(bare_answer(content), STANDARD_FIELDS)
        assert fields.keys() == {"severity", "event", "desc"} and json.dumps(fields, ensure_ascii=False).encode()


@given(near("white truck", 'a* OR "b" NEAR(c)'))
def test_search_words_hold_no_syntax(query):
    with suppress(EdgeError):
        assert all(word.isalnum() for word in words_of(query))


@given(near_json(COMPOSITION).map(json.dumps) | near(write_composition(imported(json.dumps(COMPOSITION)), UTC)))
def test_a_file_that_is_taken_exports_as_the_same_watches(text):
    try:
        roster = imported(text)
    except EdgeError:
        return
    assert imported(write_composition(roster, UTC)) == roster


@given(whole_texts, st.dictionaries(whole_texts, json_values(whole_texts) | st.floats(-1e300, 1e300), max_size=3))
@example(
    "10\N{NO-BREAK SPACE}km", {"a": [1e-7, 1e22, 1e-300, 10**18, 0.00012345678901234567], "b": "1.0e+5", "c": "tRue"}
)
def test_an_export_imports_as_it_was(description, data):
    use_case = UseCase(name="bay", description=description, trigger=TRIGGER)
    monitors = {"yard": Monitor(name="yard", use_case="bay")}
    roster = Roster({"bay": use_case}, monitors, {"yard"}, {("yard", "plan"): Plan(data)})
    assert imported(write_composition(roster, UTC)) == roster
