"""The SOAP action service. It cannot edit, enable or disable a rule."""

import re
from collections.abc import Callable, Iterable
from xml.etree.ElementTree import Element

from edgemcp.simulator.apis.action_rules import (
    INVALID_ARGUMENTS,
    ActionRules,
    Configuration,
    EventFilter,
    Rule,
    RuleError,
)
from edgemcp.simulator.apis.action_templates import RECIPIENTS
from edgemcp.simulator.device import Api
from edgemcp.simulator.soap import NAMESPACES, FaultError
from edgemcp.simulator.wire import element

_TOPIC_DIALECT = "http://docs.oasis-open.org/wsn/t-1/TopicExpression/Concrete"
_CONTENT_DIALECT = "http://www.onvif.org/ver10/tev/messageContentFilter/ItemFilter"
_BOOLEANS = {"true": True, "1": True, "false": False, "0": False}


class SoapActionRules(Api):
    @property
    def _store(self) -> ActionRules:
        return self.device.api(ActionRules)

    def answer(self, call: Element, body: bytes) -> Element:
        """Runs an operation. `body` is the whole request, which declares the prefixes of the topics."""
        store, name = self._store, call.tag.partition("}")[2]
        operations: dict[str, Callable[[], Element | None]] = {
            "GetActionTemplates": self._templates,
            "GetRecipientTemplates": _recipient_templates,
            "GetActionConfigurations": self._configurations,
            "GetActionRules": self._rules,
            "AddActionConfiguration": lambda: element(
                "aa:ConfigurationID", store.add_configuration(_read_configuration(call))
            ),
            "AddActionRule": lambda: element("aa:RuleID", store.add_rule(_read_rule(call, body))),
            "RemoveActionConfiguration": lambda: store.remove_configuration(_text(call, "aa:ConfigurationID")),
            "RemoveActionRule": lambda: store.remove_rule(_text(call, "aa:RuleID")),
        }
        if name not in operations:
            raise FaultError("ter:ActionNotSupported", "Optional action not implemented")
        try:
            content = operations[name]()
        except RuleError as error:
            raise self._fault(error, call) from None
        return element(f"aa:{name}Response", *([] if content is None else [content]))

    def _fault(self, error: RuleError, call: Element) -> FaultError:
        if error.fault == INVALID_ARGUMENTS:
            return FaultError(INVALID_ARGUMENTS, "Invalid argument", element("SOAP-ENV:Text", str(error)))
        detail = element(f"{error.fault}Fault")
        if error.fault == "aa:ActionConfigurationIsInUse":
            users = (
                element("aa:ActionRule", element("aa:ActionRuleID", number), element("aa:ActionRuleName", rule.name))
                for number, rule in self._store.users(_text(call, "aa:ConfigurationID")).items()
            )
            detail.append(element("aa:UsedByActionRules", *users))
        return FaultError(None, str(error), detail)

    def _templates(self) -> Element:
        templates = (
            element(
                "aa:ActionTemplate",
                element("aa:TemplateToken", each.token),
                *([element("aa:RecipientTemplate", each.recipient)] if each.recipient else []),
                _declared(each.parameters),
            )
            for each in self._store.templates.values()
        )
        return element("aa:ActionTemplates", *templates)

    def _configurations(self) -> Element:
        configurations = self._store.state.configurations.items()
        return element("aa:ActionConfigurations", *(_configuration(*each) for each in configurations))

    def _rules(self) -> Element:
        return element("aa:ActionRules", *(_rule(*each) for each in self._store.state.rules.items()))


def _violation(tag: str) -> RuleError:
    name = tag.partition(":")[2]
    return RuleError(INVALID_ARGUMENTS, f"Validation constraint violation: occurrence violation in element {name}")


def _child(node: Element, tag: str) -> Element:
    if (found := node.find(tag, NAMESPACES)) is None:
        raise _violation(tag)
    return found


def _text(node: Element, tag: str) -> str:
    return (_child(node, tag).text or "").strip()


def _read_configuration(call: Element) -> Configuration:
    node = _child(call, "aa:NewActionConfiguration")
    parameters = _child(node, "aa:Parameters").findall("aa:Parameter", NAMESPACES)
    if not all({"Name", "Value"} <= each.attrib.keys() for each in parameters):
        raise _violation("aa:Parameter")
    values = {each.attrib["Name"]: each.attrib["Value"] for each in parameters}
    return Configuration(node.findtext("aa:Name", "", NAMESPACES), _text(node, "aa:TemplateToken"), values)


def _read_rule(call: Element, body: bytes) -> Rule:
    node = _child(call, "aa:NewActionRule")
    start, conditions = node.find("aa:StartEvent", NAMESPACES), node.findall("aa:Conditions/aa:Condition", NAMESPACES)
    if not conditions and node.find("aa:Conditions", NAMESPACES) is not None:
        raise _violation("aa:Conditions")
    if (enabled := _BOOLEANS.get(_text(node, "aa:Enabled"))) is None:
        raise _violation("aa:Enabled")
    return Rule(
        name=node.findtext("aa:Name", "", NAMESPACES),
        enabled=enabled,
        action=_text(node, "aa:PrimaryAction"),
        start=None if start is None else _read_event(start, body),
        conditions=tuple(_read_event(each, body) for each in conditions),
        timeout=node.findtext("aa:ActivationTimeout", None, NAMESPACES),
    )


def _read_event(node: Element, body: bytes) -> EventFilter:
    topic = _text(node, "wsnt:TopicExpression")
    if any(f"xmlns:{prefix}=".encode() not in body for prefix in re.findall(r"(\w+):", topic)):
        raise RuleError("wsnt:InvalidTopicExpression", f"failed to parse topic expression '{topic}'")
    return EventFilter(topic, node.findtext("wsnt:MessageContent", None, NAMESPACES))


def _declared(names: Iterable[str]) -> Element:
    return element("aa:Parameters", *(element("aa:Parameter", Type="xsd:string", Name=name) for name in names))


def _recipient_templates() -> Element:
    templates = (
        element("aa:RecipientTemplate", element("aa:TemplateToken", token), _declared(names))
        for token, names in RECIPIENTS.items()
    )
    return element("aa:RecipientTemplates", *templates)


def _rule(number: str, rule: Rule) -> Element:
    conditions = [_event("aa:Condition", condition) for condition in rule.conditions]
    return element(
        "aa:ActionRule",
        element("aa:RuleID", number),
        element("aa:Name", rule.name),
        element("aa:Enabled", str(rule.enabled).lower()),
        *([_event("aa:StartEvent", rule.start)] if rule.start else []),
        *([element("aa:Conditions", *conditions)] if conditions else []),
        *([element("aa:ActivationTimeout", rule.timeout)] if rule.timeout else []),
        element("aa:PrimaryAction", rule.action),
    )


def _event(tag: str, event: EventFilter) -> Element:
    node = element(tag, element("wsnt:TopicExpression", event.topic, Dialect=_TOPIC_DIALECT))
    if content := event.stored_content:
        node.append(element("wsnt:MessageContent", content, Dialect=_CONTENT_DIALECT))
    return node


def _configuration(number: str, configuration: Configuration) -> Element:
    parameters = (element("aa:Parameter", Value=value, Name=name) for name, value in configuration.parameters.items())
    return element(
        "aa:ActionConfiguration",
        element("aa:ConfigurationID", number),
        element("aa:Name", configuration.name),
        element("aa:TemplateToken", configuration.template),
        element("aa:Parameters", *parameters),
    )
