"""Action rules over SOAP, where a rule and its action are stored apart and neither can be edited."""

from collections.abc import Mapping
from dataclasses import replace
from xml.etree.ElementTree import Element

from edgemcp.camera.automation.rule_model import Action, Rule, RuleEvent, Template
from edgemcp.vapix.client import Camera
from edgemcp.vapix.dialects.soap import SoapArguments, call_soap, text_element
from edgemcp.vapix.shapes import flag, misshapen

_NAMESPACE = "http://www.axis.com/vapix/ws/action1"
_NOTIFICATION = "{http://docs.oasis-open.org/wsn/b-2}"
_TOPIC_ATTRIBUTES = {
    "Dialect": "http://docs.oasis-open.org/wsn/t-1/TopicExpression/Concrete",
    # The prefixes stand in the topic's text, where the XML library does not look for them.
    "xmlns:tns1": "http://www.onvif.org/ver10/topics",
    "xmlns:tnsaxis": "http://www.axis.com/2009/event/topics",
}
_FILTER_DIALECT = "http://www.onvif.org/ver10/tev/messageContentFilter/ItemFilter"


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


async def read_templates(camera: Camera) -> dict[str, Template]:
    return {
        _text(node, "TemplateToken") or "": Template(
            tuple(each.get("Name", "") for each in node.iterfind("{*}Parameters/{*}Parameter")),
            has_recipient=bool(_text(node, "RecipientTemplate")),
        )
        for node in await _list(camera, "ActionTemplate")
    }


async def add_action(camera: Camera, name: str, action: Action) -> str:
    """Returns its configuration id."""
    values = [Element(f"{{{_NAMESPACE}}}Parameter", Name=key, Value=value) for key, value in action.parameters.items()]
    new: SoapArguments = [("Name", name), ("TemplateToken", action.template), ("Parameters", values)]
    return await _add(camera, "ActionConfiguration", new, "ConfigurationID")


async def add_rule(camera: Camera, rule: Rule) -> str:
    """Adds a rule for an action that is stored already, so no password is sent. Returns its id."""
    conditions = [("Condition", _event_elements(event)) for event in rule.conditions]
    members: dict[str, str | SoapArguments | None] = {
        "Name": rule.name,
        "Enabled": str(rule.enabled).lower(),
        "StartEvent": _event_elements(rule.start) if rule.start else None,
        "Conditions": conditions or None,  # The camera refuses an empty list.
        "ActivationTimeout": rule.timeout,
        "PrimaryAction": rule.configuration_id,
        "FailoverAction": rule.failover_id,
    }
    return await _add(camera, "ActionRule", [(k, v) for k, v in members.items() if v is not None], "RuleID")


async def remove_rule(camera: Camera, rule_id: str) -> None:
    """Its action stays behind."""
    await call_soap(camera, _NAMESPACE, "RemoveActionRule", [("RuleID", rule_id)], write=True)


async def remove_action(camera: Camera, configuration_id: str) -> None:
    await call_soap(
        camera, _NAMESPACE, "RemoveActionConfiguration", [("ConfigurationID", configuration_id)], write=True
    )


async def read_unused_actions(camera: Camera) -> dict[str, Action]:
    rules = await read_rules_without_actions(camera)
    used = {number for rule in rules for number in (rule.configuration_id, rule.failover_id)}
    return {number: action for number, action in (await read_actions(camera)).items() if number not in used}


async def _add(camera: Camera, kind: str, new: SoapArguments, id_name: str) -> str:
    answer = await call_soap(camera, _NAMESPACE, f"Add{kind}", [(f"New{kind}", new)], write=True)
    if not (number := _text(answer.element, id_name)):
        raise misshapen(f"it has no {id_name}")
    return number


def _event_elements(event: RuleEvent) -> list[Element]:
    topic = text_element(f"{_NOTIFICATION}TopicExpression", event.topic.removesuffix("//."))
    topic.attrib.update(_TOPIC_ATTRIBUTES)
    if not event.filter:
        return [topic]
    content = text_element(f"{_NOTIFICATION}MessageContent", event.filter)
    content.set("Dialect", _FILTER_DIALECT)
    return [topic, content]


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
