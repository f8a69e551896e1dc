"""Action rules over SOAP, where a rule and its action are stored apart and neither can be edited."""

from collections.abc import Mapping
from dataclasses import replace
from xml.etree.ElementTree import Element

from edgemcp.camera.automation.rule_model import Action, Rule, RuleEvent
from edgemcp.vapix.client import Camera
from edgemcp.vapix.dialects.soap import call_soap
from edgemcp.vapix.shapes import flag, misshapen

_NAMESPACE = "http://www.axis.com/vapix/ws/action1"


async def read_rules(camera: Camera) -> list[Rule]:
    rules = await read_rules_without_actions(camera)
    return with_actions(rules, await read_actions(camera)) if rules else []


async def read_rules_without_actions(camera: Camera) -> list[Rule]:
    return [_rule(node) for node in await _list(camera, "ActionRule")]


def with_actions(rules: list[Rule], actions: Mapping[str, Action]) -> list[Rule]:
    return [replace(rule, action=actions.get(rule.configuration_id or "")) for rule in rules]


async def read_actions(camera: Camera) -> dict[str, Action]:
    """By configuration id."""
    actions = {}
    for node in await _list(camera, "ActionConfiguration"):
        values = {each.get("Name", ""): each.get("Value", "") for each in node.iterfind("{*}Parameters/{*}Parameter")}
        if number := _text(node, "ConfigurationID"):
            actions[number] = Action(_text(node, "TemplateToken") or "", values, _text(node, "Name"))
    return actions


async def _list(camera: Camera, kind: str) -> list[Element]:
    found = (await call_soap(camera, _NAMESPACE, f"Get{kind}s")).element.find(f"{{*}}{kind}s")
    if found is None:
        raise misshapen(f"it has no {kind}s")
    return found.findall(f"{{*}}{kind}")


def _rule(node: Element) -> Rule:
    if not (number := _text(node, "RuleID")):
        raise misshapen("a rule has no id")
    start = node.find("{*}StartEvent")
    return Rule(
        id=number,
        name=_text(node, "Name") or "",
        enabled=flag(_text(node, "Enabled"), "Enabled"),
        start=None if start is None else _event(start),
        conditions=tuple(map(_event, node.iterfind("{*}Conditions/{*}Condition"))),
        action=None,
        timeout=_text(node, "ActivationTimeout"),
        configuration_id=_text(node, "PrimaryAction") or "",
        failover_id=_text(node, "FailoverAction"),
    )


def _event(node: Element) -> RuleEvent:
    return RuleEvent(_text(node, "TopicExpression") or "", _text(node, "MessageContent"))


def _text(node: Element, child: str) -> str | None:
    return node.findtext(f"{{*}}{child}", "").strip() or None
