"""An action rule, the same from either of the camera's two APIs, and what it refers to."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field

from edgemcp.camera.events.model import bare
from edgemcp.common.json import Json, without_none
from edgemcp.common.redaction import Masking, is_secret_name, mask_urls
from edgemcp.errors import Code, EdgeError

SCHEDULE_TOPIC = "tns1:UserAlarm/tnsaxis:Recurring/Interval"
INPUT_TOPIC = "tns1:Device/tnsaxis:IO/Port"

_TERM = re.compile(r"""SimpleItem\[([^"'\]]*(?:(?:"[^"]*"|'[^']*')[^"'\]]*)*)\]""")
_ATTRIBUTE = re.compile(r"""@(Name|Value)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_SCENARIO = re.compile(r"CameraApplicationPlatform/ObjectAnalytics/Device\d+Scenario(\d{1,9})")
_PORT_TOPICS = ("Device/IO/Port", "Device/IO/OutputPort", "Device/IO/SupervisedPort")
# Free text that is sent to another system, and so often holds its key.
_MAY_HOLD_SECRETS = re.compile(r"private_key|headers|^(body|parameters|custom_params|payload)$", re.IGNORECASE)
_MASKING = Masking(
    hides=lambda name, _value: is_secret_name(name) or bool(_MAY_HOLD_SECRETS.search(name)),
    other_text=lambda _name, text: mask_urls(text),  # A webhook's path is its key.
)


@dataclass(frozen=True)
class RuleEvent:
    """A rule's start event, or one of its conditions."""

    topic: str
    filter: str | None = None

    @classmethod
    def matching(cls, topic: str, terms: Mapping[str, str]) -> "RuleEvent":
        """The event whose items have these values. The filter language cannot escape a quotation mark."""
        if quoted := [text for text in (*terms, *terms.values()) if '"' in text]:
            raise EdgeError(Code.INVALID_ARGUMENT, f"A rule's filter cannot hold the quotation mark in {quoted[0]!r}.")
        tests = (f'boolean(//SimpleItem[@Name="{name}" and @Value="{value}"])' for name, value in terms.items())
        return cls(topic, " and ".join(tests) or None)

    @property
    def path(self) -> str:
        """The topic without its prefixes, and without the `//.` that some firmware appends."""
        return bare(self.topic.removesuffix("//."))

    @property
    def terms(self) -> dict[str, str]:
        """The values that the filter asks for. The camera reorders them, so filters are compared by these."""
        found = (
            {key: double or single for key, double, single in _ATTRIBUTE.findall(term)}
            for term in _TERM.findall(self.filter or "")
        )
        return {term["Name"]: term["Value"] for term in found if term.keys() == {"Name", "Value"}}

    @property
    def scenario_id(self) -> int | None:
        return int(found[1]) if (found := _SCENARIO.match(self.path)) else None

    @property
    def schedule_id(self) -> str | None:
        return self.terms.get("id") if self.path.startswith("UserAlarm/Recurring/") else None

    @property
    def port(self) -> int | None:
        """Counted from 1."""
        return _port(self.terms.get("port", "")) if self.path in _PORT_TOPICS else None

    def shown(self) -> Json:
        return without_none(topic=self.topic or None, filter=self.filter)


@dataclass(frozen=True)
class Template:
    """A kind of action that the camera offers."""

    parameters: tuple[str, ...]
    has_recipient: bool


@dataclass(frozen=True)
class Action:
    template: str
    parameters: Mapping[str, str] = field(repr=False)
    """With those of its recipient. Over SOAP they hold passwords in clear."""
    name: str | None = None

    @property
    def kind(self) -> str:
        """The template without its prefix and its `fixed` or `unlimited`, such as `io.toggle`."""
        return re.sub(r"^com\.axis\.action\.(fixed|unlimited)\.", "", self.template)

    @property
    def settings(self) -> dict[str, str]:
        """The parameters that are in use."""
        return {name: value for name, value in self.parameters.items() if value}

    @property
    def may_hold_secret(self) -> bool:
        return bool(_MASKING.apply(self.settings) != self.settings)

    def shown(self) -> Json:
        return without_none(name=self.name, template=self.template or None, settings=_MASKING.apply(self.settings))


@dataclass(frozen=True)
class Rule:
    id: str
    """Empty until the camera has it."""
    name: str
    enabled: bool
    start: RuleEvent | None
    conditions: tuple[RuleEvent, ...]
    action: Action | None
    """None if the camera does not list the action that the rule names."""
    timeout: str | None = None
    """The least time between two runs, such as PT10S."""
    configuration_id: str | None = None
    """Only over SOAP, where an action is stored apart from its rule."""
    failover_id: str | None = None
    """Only over SOAP: the action that runs when the first one fails."""

    @property
    def events(self) -> tuple[RuleEvent, ...]:
        return (self.start, *self.conditions) if self.start else self.conditions

    @property
    def scenario_ids(self) -> set[int]:
        """The Object Analytics scenarios that it names. A rule on any scenario names none."""
        return {event.scenario_id for event in self.events if event.scenario_id is not None}

    @property
    def schedule_ids(self) -> set[str]:
        return {event.schedule_id for event in self.events if event.schedule_id is not None}

    @property
    def ports(self) -> set[int]:
        """The I/O ports that it watches or switches, counted from 1."""
        switched = _port(self._parameter("io.toggle", "port") or "")
        return {port for port in (switched, *(event.port for event in self.events)) if port is not None}

    @property
    def preset(self) -> str | None:
        """The name of the PTZ preset that its action goes to."""
        return self.action.parameters.get("preset_name") or None if self.action else None

    @property
    def preset_view(self) -> int:
        """The view area whose preset that is."""
        channel = self.action.parameters.get("channel", "") if self.action else ""
        return max(int(channel), 1) if channel.isdecimal() else 1

    @property
    def clip(self) -> str | None:
        """The location of the audio clip that it plays."""
        return self._parameter("play.audioclip", "location")

    @property
    def digest(self) -> str:
        """Equal for rules of one name that do the same on the same events. A copy has it too, under a new id."""
        start = self.start and (self.start.path, self.start.terms)
        conditions = sorted((event.path, sorted(event.terms.items())) for event in self.conditions)
        action = self.action and (self.action.template, self.action.settings)
        return hashlib.sha256(json.dumps([self.name, start, conditions, action], sort_keys=True).encode()).hexdigest()

    def shown(self) -> Json:
        """With its secrets masked."""
        return without_none(
            id=self.id or None,
            name=self.name or None,
            enabled=self.enabled,
            start_event=self.start and self.start.shown(),
            conditions=[event.shown() for event in self.conditions],
            activation_timeout=self.timeout,
            action=self.action and self.action.shown(),
        )

    def stored(self) -> Json:
        """All of it, unmasked, for `from_stored`."""
        return asdict(self) | {"conditions": [asdict(event) for event in self.conditions]}

    @classmethod
    def from_stored(cls, data: Json) -> "Rule":
        parts: Json = {
            "start": data["start"] and RuleEvent(**data["start"]),
            "conditions": tuple(RuleEvent(**event) for event in data["conditions"]),
            "action": data["action"] and Action(**data["action"]),
        }
        return cls(**data | parts)

    def _parameter(self, kind: str, name: str) -> str | None:
        return self.action.parameters.get(name) or None if self.action and self.action.kind == kind else None


def _port(index: str) -> int | None:
    return int(index) + 1 if re.fullmatch(r"[0-9]{1,4}", index) else None
