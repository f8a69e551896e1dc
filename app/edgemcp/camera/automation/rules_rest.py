"""Action rules over REST, where a rule holds its action and passwords are never shown."""

from edgemcp.camera.automation.rule_model import Action, Rule, RuleEvent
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


async def read_rules(camera: Camera) -> list[Rule]:
    return [_Rule.of(item).typed() for item in await _API.read_items(camera, "rules", key="id")]
