"""What can be told of a definition without a camera. A misspelt rule must be refused, or it would stay silent."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any, get_args

from edgemcp.journal.kinds import Kind
from edgemcp.journal.track_queries import CLASSES, COLOURS
from edgemcp.watch.engine.drift import SAMPLE_FIELDS, is_drift
from edgemcp.watch.engine.triggers import RECORDING
from edgemcp.watch.setup.definitions import Condition, Rule, UseCase
from edgemcp.watch.setup.roster import Watched, rule_of
from edgemcp.watch.setup.rules import compare, conditions_of, listed, literal_of, look_up
from edgemcp.watch.vision.model import STANDARD_FIELDS

_TRIGGER_FIELDS: dict[str, dict[str, Any]] = {
    "events": {"kind": "", "scenario": "", "classes": [""], "plate": ""},
    "tracks": {"class": "", "colours": [""], "seconds": 0},
    "measure": {"metric": "", "value": 0, "unit": ""},
    RECORDING: {RECORDING: True},
    "interval": {},
}
_RESERVED = {"time", "monitor", "previous", "plan", "weekday", *(each.name for each in STANDARD_FIELDS)}
_SAMPLES = {"string": "", "number": 0, "integer": 0, "boolean": True}
_MONITOR = {"seconds_since_alert": 0, "unacknowledged": 0}


def faults_of(use_case: UseCase) -> Iterator[str]:
    trigger = use_case.trigger
    for name, kind in {
        "kinds": "events",
        "scenario": "events",
        "every_seconds": "interval",
        "measure": "interval",
    }.items():
        if getattr(trigger, name) and trigger.type != kind:
            yield f"trigger.{name} is only for the type {kind}"
    if trigger.type == "interval" and not (trigger.measure or use_case.prompt):
        yield "an interval needs a measure or a prompt, or there is nothing to observe"
    if use_case.prompt and is_drift(trigger.measure):
        yield "a comparison with a baseline takes no prompt"
    if use_case.fields and not use_case.prompt:
        yield "fields are filled in by the vision model, so they need a prompt"
    taken = {*_RESERVED, *(name for fields in _TRIGGER_FIELDS.values() for name in fields)}
    for field in use_case.fields:
        if field.name in taken:
            yield f"the field name {field.name} is taken"
        if field.choices and field.type != "string":
            yield f"the field {field.name} can have choices only as a string"
        taken.add(field.name)
    yield from rule_faults(use_case, rule_of(use_case))


def rule_faults(use_case: UseCase, rule: Rule) -> Iterator[str]:
    for group, condition in conditions_of(rule):
        try:
            _check(use_case, condition)
        except ValueError as error:
            yield f"rule.{group}, {condition.field} {condition.op}: {error}"


def monitor_faults(watched: Watched) -> Iterator[str]:
    monitor, trigger = watched.monitor, watched.use_case.trigger
    if monitor.scenario and trigger.type != "events":
        yield "scenario is only for a use case whose trigger is events"
    if monitor.measure and is_drift(monitor.measure) != is_drift(trigger.measure):
        yield "measure must be baseline:NAME if the use case compares with a baseline, and only then"
    elif monitor.measure and (not trigger.measure or RECORDING in (trigger.measure.lower(), monitor.measure.lower())):
        yield "measure can only take the place of another metric"
    plans = {"plan": {name: plan.data for name, plan in watched.plans.items()}}
    for _, condition in conditions_of(rule_of(watched.use_case)):
        facts = _sample_facts(watched.use_case) | plans
        source = condition.value_from or ""
        if "plan" not in (condition.field.partition(".")[0], source.partition(".")[0]) or condition.op == "exists":
            continue
        actual, expected = look_up(facts, condition.field), look_up(facts, source) if source else literal_of(condition)
        try:
            if actual is not None and expected is not None:
                compare(condition.field, actual, condition.op, expected)
        except ValueError as error:
            yield f"{source or condition.field}: {error}"


def plan_paths(use_case: UseCase) -> list[str]:
    named = (path for _, each in conditions_of(rule_of(use_case)) for path in (each.field, each.value_from))
    return list(dict.fromkeys(path for path in named if path and path.startswith("plan.")))


def unasked_fields(use_case: UseCase) -> list[str]:
    """The required ones that the prompt does not name."""
    words = set(re.findall(r"\w+", (use_case.prompt or "").lower()))
    words |= {"desc"} if "description" in words else set()
    return [each.name for each in (*STANDARD_FIELDS, *use_case.fields) if each.required and each.name not in words]


def _sample_facts(use_case: UseCase) -> dict[str, Any]:
    """A value of the right type for everything that a rule of this use case can name."""
    measure = (use_case.trigger.measure or "").lower()
    fields = _TRIGGER_FIELDS[RECORDING if measure == RECORDING else "measure" if measure else use_case.trigger.type]
    if is_drift(measure):
        fields = SAMPLE_FIELDS
    if use_case.prompt:
        fields = fields | {each.name: _SAMPLES[each.type] for each in (*STANDARD_FIELDS, *use_case.fields)}
        fields["severity"] = "info"
    return fields | {"time": datetime.fromtimestamp(0, UTC), "monitor": _MONITOR, "previous": fields}


def _check(use_case: UseCase, condition: Condition) -> None:
    facts, literal = _sample_facts(use_case), literal_of(condition)
    for path in filter(None, (condition.field, condition.value_from)):
        if not path.startswith("plan.") and isinstance(look_up(facts, path), dict | None):
            own = ", ".join(
                [*facts["previous"], "time", "time.weekday", "time.date", *(f"monitor.{k}" for k in _MONITOR)]
            )
            raise ValueError(f"there is no field {path}; it has {own}, previous.FIELD and plan.NAME.KEY")
    if condition.value is not None and condition.values is not None:
        raise ValueError("give value or values, not both")
    if (literal in (None, []) and not condition.value_from) != (condition.op == "exists"):
        raise ValueError("exists takes no value" if condition.op == "exists" else "it needs a value or value_from")
    if literal is None or condition.field.startswith("plan."):
        return
    compare(condition.field, look_up(facts, condition.field), condition.op, literal)
    known = {"kind": get_args(Kind), "class": CLASSES, "classes": CLASSES, "colours": COLOURS}
    choices = (known | {each.name: each.choices for each in use_case.fields}).get(condition.field.rpartition(".")[2])
    for value in listed(literal) if choices else ():
        if value.strip().casefold() not in map(str.casefold, choices or ()):
            raise ValueError(f"{value!r} is not one of {', '.join(choices or ())}")
