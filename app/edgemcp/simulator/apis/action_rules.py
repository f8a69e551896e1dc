"""The action rules and configurations that SOAP and REST share. Like a camera's, they hold passwords in clear."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from edgemcp.simulator.apis.action_templates import templates_of
from edgemcp.simulator.apis.event_bus import EventBus
from edgemcp.simulator.device import Api
from edgemcp.simulator.profiles import EVERYTHING
from edgemcp.simulator.topics import Notification, parse_filter

_TERM = re.compile(r'@Name="([^"]*)" and @Value="([^"]*)"')
_DURATION = re.compile(r"P(?:0Y)?(?:0M)?(?:(\d{1,9})D)?T(?:(\d{1,9})H)?(?:(\d{1,9})M)?(?:(\d{1,9}(?:\.\d+)?)S)?")
INVALID_ARGUMENTS = "ter:InvalidArgs"


class RuleError(Exception):
    """A refusal. `fault` is the SOAP name of its cause."""

    def __init__(self, fault: str, reason: str = "") -> None:
        super().__init__(reason)
        self.fault = fault


@dataclass(frozen=True)
class EventFilter:
    topic: str
    content: str | None = None

    def accepts(self, notification: Notification) -> bool:
        accepts = parse_filter(self.topic, self.content)
        return accepts is not None and accepts(notification)

    @property
    def stored_content(self) -> str | None:
        """The message filter as it reads back: a camera changes the order of its terms."""
        if self.content is None or " or " in self.content:
            return self.content
        return " and ".join(reversed(re.split(r"(?<=\)) and ", self.content)))


@dataclass
class Configuration:
    name: str
    template: str
    parameters: dict[str, str]


@dataclass(frozen=True)
class Rule:
    name: str
    enabled: bool
    action: str
    """The id of its configuration."""
    start: EventFilter | None = None
    conditions: tuple[EventFilter, ...] = ()
    timeout: str | None = None

    @property
    def timeout_seconds(self) -> float:
        """The least time between two runs."""
        if not (found := _DURATION.fullmatch(self.timeout or "PT0S")):
            raise RuleError(INVALID_ARGUMENTS, "Validation constraint violation: invalid value in ActivationTimeout")
        return sum(float(count or 0) * unit for count, unit in zip(found.groups(), (86400, 3600, 60, 1), strict=True))


@dataclass
class Stored:
    rules: dict[str, Rule] = field(default_factory=dict)
    configurations: dict[str, Configuration] = field(default_factory=dict)
    last_rule: int = 0
    last_configuration: int = 10
    """Ahead of the rules' ids, so that a client that mixes them up fails."""


class RuleListener(ABC):
    """Mixed into an `Api` that is told when a rule is added, changed or removed."""

    @abstractmethod
    def rules_changed(self) -> None: ...


class ActionRules(Api):
    state: Stored

    def install(self) -> None:
        self.templates = templates_of(self.device.profile.name)
        self.state = Stored()
        if self.device.profile.name in EVERYTHING:
            self._install_examples()

    def check_configuration(self, configuration: Configuration) -> None:
        if (template := self.templates.get(configuration.template)) is None:
            reason = f"action template with id '{configuration.template}' not found"
            raise RuleError("aa:ActionTemplateNotFound", reason)
        needed, sent = {*template.parameters, *template.recipient_parameters}, set(configuration.parameters)
        for problem, names in (("missing", needed - sent), ("unknown", sent - needed)):
            if names:
                raise RuleError("aa:ParametersMissmatch", f"Configuration parameter {problem}: {min(names)}")

    def add_configuration(self, configuration: Configuration) -> str:
        self.check_configuration(configuration)
        self.state.last_configuration += 1
        number = str(self.state.last_configuration)
        self.state.configurations[number] = configuration
        return number

    def users(self, configuration: str) -> dict[str, Rule]:
        return {number: rule for number, rule in self.state.rules.items() if rule.action == configuration}

    def remove_configuration(self, number: str) -> None:
        if self.users(number):
            raise RuleError("aa:ActionConfigurationIsInUse", "action configuration is in use")
        if self.state.configurations.pop(number, None) is None:
            raise RuleError("aa:ActionConfigurationNotFound")

    def check_rule(self, rule: Rule, configuration: Configuration) -> None:
        if not rule.start and not rule.conditions:
            raise RuleError(INVALID_ARGUMENTS, "A rule needs a start event or a condition")
        if self.templates[configuration.template].is_unlimited and not rule.conditions:
            raise RuleError(INVALID_ARGUMENTS, "An unlimited action needs a condition")
        _ = rule.timeout_seconds
        for event in filter(None, (rule.start, *rule.conditions)):
            if parse_filter(event.topic, None) is None:
                raise RuleError("wsnt:InvalidTopicExpression", f"failed to parse topic expression '{event.topic}'")
            if parse_filter(event.topic, event.content) is None:
                raise RuleError("wsnt:InvalidMessageContentExpression", "around character 1: syntax error")
        for condition in rule.conditions:
            if (count := self._count_instances(condition)) != 1:
                reason = "matched more than one property event" if count else "could not match any property events"
                raise RuleError("aa:InvalidConditionFilter", reason)

    def add_rule(self, rule: Rule) -> str:
        if (configuration := self.state.configurations.get(rule.action)) is None:
            reason = f"Unknown action configuration '{rule.action}' specified for primary action"
            raise RuleError("aa:ActionConfigurationNotFound", reason)
        self.check_rule(rule, configuration)
        self.state.last_rule += 1
        number = str(self.state.last_rule)
        self.store_rule(number, rule)
        return number

    def store_rule(self, number: str, rule: Rule) -> None:
        self.state.rules[number] = rule
        self._announce_change()

    def remove_rule(self, number: str) -> None:
        """Removes the rule and leaves its configuration behind."""
        if self.state.rules.pop(number, None) is None:
            raise RuleError("aa:ActionRuleNotFound", f"No action rule with id '{number}' exists")
        self._announce_change()

    def _announce_change(self) -> None:
        for api in self.device.apis.values():
            if isinstance(api, RuleListener):
                api.rules_changed()

    def _count_instances(self, condition: EventFilter) -> int:
        """How many instances of stateful events could fulfil the condition."""
        terms = dict(_TERM.findall(condition.content or ""))
        return sum(
            condition.accepts(Notification(topic.path, {name: terms.get(name, "") for name in topic.data}, source))
            for topic in self.device.api(EventBus).declared()
            for source, _ in topic.states
        )

    def _install_examples(self) -> None:
        recording = {"stream_options": "camera=1", "storage_id": "SD_DISK"}
        recording |= {"pre_duration": "5000", "post_duration": "30000"}
        record = Configuration("Door opened", "com.axis.action.unlimited.recording.storage", recording)
        http = self.templates["com.axis.action.fixed.notification.http"]
        message = dict.fromkeys((*http.parameters, *http.recipient_parameters), "")
        message |= {"upload_url": "https://alarms.example.net/hook/sim-hook-secret", "login": "yard"}
        message |= {"password": "sim-rule-password", "http_headers": "X-Auth: sim-header-secret"}
        message |= {"method": "POST", "message": "Tampering at the yard"}
        report = Configuration("Report tampering", http.token, message)
        door = EventFilter("tns1:Device/tnsaxis:IO/Port", 'boolean(//SimpleItem[@Name="state" and @Value="1"])')
        tampering = EventFilter("tns1:VideoSource/tnsaxis:Tampering")
        light = {"source": "1", "level": "100", "fade_in": "0", "fade_out": "0", "frequency": "0", "duration": "30"}
        lamp = Configuration("Yard lamp", "com.axis.action.fixed.light", light)
        terms = 'boolean(//SimpleItem[@Name="port" and @Value="64"])'
        terms += ' and boolean(//SimpleItem[@Name="active" and @Value="1"])'
        button = EventFilter("tns1:Device/tnsaxis:IO/VirtualInput", terms)
        self.state.rules = {
            "1": Rule(record.name, enabled=True, action=self.add_configuration(record), conditions=(door,)),
            "2": Rule(report.name, enabled=False, action=self.add_configuration(report), start=tampering),
            "3": Rule(lamp.name, enabled=True, action=self.add_configuration(lamp), conditions=(button,)),
        }
        self.state.last_rule = len(self.state.rules)
