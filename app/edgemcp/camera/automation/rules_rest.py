"""Action rules over REST, where a rule holds its action and passwords are never shown."""

from edgemcp.camera.automation.rule_model import Action, Rule, RuleEvent, Template
from edgemcp.common.json import Json, without_none
from edgemcp.vapix.client import Camera
from edgemcp.vapix.dialects.rest_api import RestApi
from edgemcp.vapix.shapes import Shape

_API = RestApi("action-rules", 2)


class _Event(Shape):
    topic_expression: str
    message_content: str | None = None

    def typed(self) -> RuleEvent:
        return RuleEvent(self.topic_expression, self.message_content or None)


class _Activation(Shape):
    start_event: _Event | None = None
    condition: list[_Event] | None = None
    timeout: str | None = None


class _Parameter(Shape):
    name: str
    value: str | None = None


class _Action(Shape):
    template: str
    action_parameters: list[_Parameter] | None = None
    recipient_parameters: list[_Parameter] | None = None


class _Rule(Shape):
    id: str | int
    name: str | None = None
    enabled: bool
    activation_config: _Activation
    action_config: _Action

    def typed(self) -> Rule:
        when, action = self.activation_config, self.action_config
        parameters = [*(action.action_parameters or ()), *(action.recipient_parameters or ())]
        return Rule(
            id=str(self.id),
            name=self.name or "",
            enabled=self.enabled,
            start=when.start_event.typed() if when.start_event else None,
            conditions=tuple(condition.typed() for condition in when.condition or ()),
            action=Action(action.template, {each.name: each.value or "" for each in parameters}),
            timeout=when.timeout or None,
        )


class _Template(Shape):
    id: str
    parameters: list[_Parameter] | None = None
    recipient_template: object = None


async def read_rules(camera: Camera) -> list[Rule]:
    return [_Rule.of(item).typed() for item in await _API.read_items(camera, "rules", key="id")]


async def read_templates(camera: Camera) -> dict[str, Template]:
    found = map(_Template.of, await _API.read_items(camera, "templates", "actions", key="id"))
    return {
        each.id: Template(tuple(item.name for item in each.parameters or ()), bool(each.recipient_template))
        for each in found
    }


async def add_rule(camera: Camera, rule: Rule, action: Action) -> None:
    """Only for an action without a recipient."""
    when = without_none(
        startEvent=_event(rule.start) if rule.start else None,
        condition=[_event(each) for each in rule.conditions] or None,
        timeout=rule.timeout,
    )
    parameters = [{"name": name, "value": value} for name, value in action.parameters.items()]
    what = {"template": action.template, "actionParameters": parameters}
    data = {"name": rule.name, "enabled": rule.enabled, "activationConfig": when, "actionConfig": what}
    await _API.post(camera, "rules", data=data)


async def set_enabled(camera: Camera, rule_id: str, *, enabled: bool) -> None:
    """Sends nothing else, since a masked password that is written back becomes the password."""
    await _API.set(camera, "rules", rule_id, data={"enabled": enabled})


async def remove_rule(camera: Camera, rule_id: str) -> None:
    """Its action goes with it."""
    await _API.remove(camera, "rules", rule_id)


def _event(event: RuleEvent) -> Json:
    return without_none(topicExpression=event.topic.removesuffix("//."), messageContent=event.filter)
