"""Action rules and their actions, which the SOAP endpoint serves. Like a camera's, they hold passwords in clear."""

from typing import Any
from xml.etree.ElementTree import Element

from edgemcp.simulator.device import Api
from edgemcp.simulator.profiles import EVERYTHING
from edgemcp.simulator.wire import element


def _factory_rules() -> list[dict[str, Any]]:
    recording = {
        "stream_options": "camera=1",
        "pre_duration": "5000",
        "post_duration": "30000",
        "storage_id": "SD_DISK",
    }
    recipient = {"upload_url": "https://alarms.example.net/hook/sim-hook-secret", "login": "yard"}
    secrets = {"password": "sim-rule-password", "proxy_password": "", "http_headers": "X-Auth: sim-header-secret"}
    return [
        {
            "name": "Door opened",
            "enabled": True,
            "start": None,
            "conditions": [("tns1:Device/tnsaxis:IO/Port", 'boolean(//SimpleItem[@Name="state" and @Value="1"])')],
            "template": "com.axis.action.unlimited.recording.storage",
            "parameters": recording,
        },
        {
            "name": "Report tampering",
            "enabled": False,
            "start": ("tns1:VideoSource/tnsaxis:Tampering", None),
            "conditions": [],
            "template": "com.axis.action.fixed.notification.http",
            "parameters": recipient | secrets | {"method": "POST", "message": "Tampering at the yard"},
        },
    ]


class ActionRules(Api):
    def install(self) -> None:
        self.state = _factory_rules() if self.device.profile.name in EVERYTHING else []

    def rules(self) -> Element:
        return element("aa:ActionRules", *(_rule(number, rule) for number, rule in enumerate(self.state, 1)))

    def configurations(self) -> Element:
        actions = (_configuration(number, rule) for number, rule in enumerate(self.state, 1))
        return element("aa:ActionConfigurations", *actions)


def _rule(number: int, rule: dict[str, Any]) -> Element:
    conditions = [_event("aa:Condition", *condition) for condition in rule["conditions"]]
    return element(
        "aa:ActionRule",
        element("aa:RuleID", str(number)),
        element("aa:Name", rule["name"]),
        element("aa:Enabled", str(rule["enabled"]).lower()),
        *([_event("aa:StartEvent", *rule["start"])] if rule["start"] else []),
        *([element("aa:Conditions", *conditions)] if conditions else []),
        element("aa:PrimaryAction", str(number + 10)),
    )


def _event(tag: str, topic: str, content: str | None) -> Element:
    filters = [element("wsnt:MessageContent", content)] if content else []
    return element(tag, element("wsnt:TopicExpression", topic), *filters)


def _configuration(number: int, rule: dict[str, Any]) -> Element:
    parameters = (element("aa:Parameter", Value=value, Name=name) for name, value in rule["parameters"].items())
    return element(
        "aa:ActionConfiguration",
        element("aa:ConfigurationID", str(number + 10)),
        element("aa:Name", rule["name"]),
        element("aa:TemplateToken", rule["template"]),
        element("aa:Parameters", *parameters),
    )
