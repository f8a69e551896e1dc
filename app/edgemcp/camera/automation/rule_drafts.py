"""Turns a trigger, a schedule and actions into the camera's rules, by reading only."""

from collections.abc import Sequence
from dataclasses import dataclass

from edgemcp.camera.automation.rule_actions import WantedAction, plan_action
from edgemcp.camera.automation.rule_model import Rule
from edgemcp.camera.automation.rule_triggers import Trigger, schedule_condition
from edgemcp.camera.automation.rules import RuleStore
from edgemcp.common.json import Json
from edgemcp.errors import Code, EdgeError


@dataclass(frozen=True)
class Draft:
    rule: Rule
    summary: Json
    """In the user's terms, with every default filled in."""


async def draft_rules(
    store: RuleStore, name: str, trigger: Trigger, schedule: str | None, actions: Sequence[WantedAction]
) -> list[Draft]:
    """One rule for each action, since a camera's rule has only one."""
    name = name.strip()
    names = _names(name, [action.type for action in actions])
    if taken := [rule for each in (name, *names) for rule in store.made_under(each)]:
        message = f'There is already a rule "{taken[0].name}" (id {taken[0].id}).'
        raise EdgeError(Code.INVALID_ARGUMENT, message, "Choose another name, or remove that rule first.")
    start, conditions = (None, [trigger.event]) if trigger.lasts else (trigger.event, [])
    when = {"when": trigger.words, "schedule": "always"}
    if schedule:
        condition, when["schedule"] = await schedule_condition(store.camera, schedule)
        conditions.append(condition)
    templates, drafts = await store.read_templates(), []
    for own_name, wanted in zip(names, actions, strict=True):
        planned = await plan_action(store.camera, wanted, templates, rule_name=name, trigger_lasts=trigger.lasts)
        rule = Rule("", own_name, enabled=True, start=start, conditions=tuple(conditions), action=planned.action)
        drafts.append(Draft(rule, when | planned.summary))
    return drafts


def _names(name: str, types: Sequence[str]) -> list[str]:
    if len(types) == 1:
        return [name]
    numbers = [f" {types[:place].count(each)}" if types.count(each) > 1 else "" for place, each in enumerate(types, 1)]
    return [f"{name} ({each}{number})" for each, number in zip(types, numbers, strict=True)]
