"""The REST API for action rules. `device.remove_api(RestActionRules)` leaves a camera with SOAP only."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from aiohttp import web

from edgemcp.simulator.apis.action_rules import ActionRules, Configuration, EventFilter, Rule, RuleError
from edgemcp.simulator.apis.action_templates import RECIPIENTS
from edgemcp.simulator.json_cgi import CgiError, Params
from edgemcp.simulator.profiles import EVERYTHING
from edgemcp.simulator.rest import INTERNAL, NO_ITEM, Operations, RestApi, created
from edgemcp.simulator.rest_items import checked, invalid

_MEMBERS = {"name": str, "enabled": bool, "activationConfig": dict, "actionConfig": dict}


class RestActionRules(RestApi):
    profiles = EVERYTHING | {"factory"}
    rest_id = "action-rules"
    major = 2

    @property
    def _store(self) -> ActionRules:
        return self.device.api(ActionRules)

    def tree(self) -> object:
        actions = [
            {
                "id": each.token,
                "actionType": "UNLIMITED" if each.is_unlimited else "FIXED",
                "parameters": [{"name": name} for name in each.parameters],
                "recipientTemplate": each.recipient,
            }
            for each in self._store.templates.values()
        ]
        recipients = [
            {"id": key, "parameters": [{"name": name} for name in names]} for key, names in RECIPIENTS.items()
        ]
        rules = [self._describe(number) for number in self._store.state.rules]
        return {"recipients": [], "rules": rules, "templates": {"actions": actions, "recipients": recipients}}

    def operations(self) -> Operations:
        return {
            "POST rules": self._add,
            "PATCH rules/*": lambda body, number: self._update(body.object("data"), number),
            "PATCH rules/*/*": lambda body, number, name: self._update(
                Params({name: body.values["data"]}, body.codes), number
            ),
            "DELETE rules/*": self._remove,
        }

    def _describe(self, number: str) -> object:
        rule = self._store.state.rules[number]
        action = self._store.state.configurations[rule.action]
        template = self._store.templates[action.template]
        return {
            "id": number,
            "name": rule.name,
            "enabled": rule.enabled,
            "activationConfig": {
                "startEvent": _event(rule.start) if rule.start else None,
                "condition": [_event(each) for each in rule.conditions] or None,
                "timeout": rule.timeout,
            },
            "actionConfig": {
                "template": action.template,
                "actionParameters": _pairs(action, template.parameters),
                "recipientId": None,
                "recipientParameters": _pairs(action, template.recipient_parameters) or None,
            },
        }

    def _rule(self, number: str) -> Rule:
        if number not in self._store.state.rules:
            raise CgiError(NO_ITEM, f"Item does not exist: {number}")
        return self._store.state.rules[number]

    def _add(self, body: Params) -> web.Response:
        data, store = body.object("data"), self._store
        values = checked(data, _MEMBERS, *_MEMBERS)
        rule = _with_activation(Rule(values["name"], values["enabled"], ""), data)
        action = _read_action(data, rule.name)
        with _rest_errors():
            store.check_configuration(action)
            store.check_rule(rule, action)
        return created(self._describe(store.add_rule(replace(rule, action=store.add_configuration(action)))))

    def _update(self, data: Params, number: str) -> None:
        old, store, values = self._rule(number), self._store, checked(data, _MEMBERS)
        rule = replace(old, name=values.get("name", old.name), enabled=values.get("enabled", old.enabled))
        rule = _with_activation(rule, data) if "activationConfig" in data else rule
        action = _read_action(data, rule.name) if "actionConfig" in data else store.state.configurations[old.action]
        with _rest_errors():
            if "activationConfig" in data or "actionConfig" in data:
                store.check_configuration(action)
                store.check_rule(rule, action)
        if "actionConfig" in data:
            rule = replace(rule, action=store.add_configuration(action))
        store.store_rule(number, rule)
        self._remove_if_unused(old.action)

    def _remove(self, _: Params, number: str) -> None:
        action = self._rule(number).action
        self._store.remove_rule(number)
        self._remove_if_unused(action)

    def _remove_if_unused(self, action: str) -> None:
        if not self._store.users(action):
            self._store.remove_configuration(action)


@contextmanager
def _rest_errors() -> Iterator[None]:
    """A camera does not say which parameter is missing or unknown."""
    try:
        yield
    except RuleError as error:
        if error.fault == "aa:ParametersMissmatch":
            raise CgiError(INTERNAL, "Internal error") from None
        raise invalid(str(error)) from None


def _without_nulls(data: Params) -> Params:
    return Params({name: value for name, value in data.values.items() if value is not None}, data.codes)


def _with_activation(rule: Rule, data: Params) -> Rule:
    parts = _without_nulls(data.object("activationConfig"))
    checked(parts, {"startEvent": dict, "condition": list, "timeout": ".+"})
    return replace(
        rule,
        start=_read_event(parts.object("startEvent")) if "startEvent" in parts else None,
        conditions=tuple(map(_read_event, parts.objects("condition"))) if "condition" in parts else (),
        timeout=parts.values.get("timeout"),
    )


def _read_event(data: Params) -> EventFilter:
    values = checked(_without_nulls(data), {"topicExpression": str, "messageContent": str}, "topicExpression")
    return EventFilter(values["topicExpression"], values.get("messageContent"))


def _read_action(data: Params, name: str) -> Configuration:
    parts = _without_nulls(data.object("actionConfig"))
    members = {"template": str, "actionParameters": list, "recipientParameters": list}
    template = checked(parts, members, "template", "actionParameters")["template"]
    pairs = [pair for key in ("actionParameters", "recipientParameters") if key in parts for pair in parts.objects(key)]
    return Configuration(name, template, {pair.get("name", str): pair.get("value", str) for pair in pairs})


def _event(event: EventFilter) -> object:
    return {"topicExpression": event.topic, "messageContent": event.stored_content}


def _pairs(action: Configuration, names: Iterable[str]) -> list[dict[str, str]]:
    values = {name: action.parameters[name] for name in names}
    return [
        {"name": name, "value": "**Redacted**" if value and name.endswith("password") else value}
        for name, value in values.items()
    ]
