"""An event, from either of the forms in which a camera sends it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Self
from xml.etree.ElementTree import Element

from pydantic import Field

from edgemcp.vapix.shapes import Shape, misshapen, within_calendar

SUBTREE = "//."
"""Ends a topic filter that takes all below it too. By itself it takes every event."""

_EPOCH = datetime.fromtimestamp(0, UTC)
_Items = dict[str, str | bool | int | float] | None


class _Message(Shape):
    source: _Items = None
    key: _Items = None
    data: _Items = None


class _Notification(Shape):
    topic: str = Field(min_length=1)
    timestamp: float | None = Field(default=None, ge=0, lt=2**47)
    message: _Message | None = None


class _Params(Shape):
    notification: _Notification


def bare(topic: str) -> str:
    """A topic without its prefixes, which the documentation and the devices place differently."""
    return re.sub(r"(^|/)[^/:]*:", r"\1", topic)


@dataclass(frozen=True)
class Event:
    """A new subscription first gets the present value of every stateful topic, which is no new occurrence."""

    topic: str
    time: datetime | None = None
    """By the camera's clock."""
    source: Mapping[str, str] = field(default_factory=dict)
    key: Mapping[str, str] = field(default_factory=dict)
    data: Mapping[str, str] = field(default_factory=dict)
    operation: str | None = None
    """Initialized, Changed or Deleted, for a stateful topic. The WebSocket does not say."""

    @cached_property
    def path(self) -> str:
        return bare(self.topic)

    @property
    def instance(self) -> tuple[str, frozenset[tuple[str, str]], frozenset[tuple[str, str]]]:
        """Equal for events about the same thing, such as one port."""
        return self.path, frozenset(self.source.items()), frozenset(self.key.items())

    def matches(self, topic_filter: str) -> bool:
        root = bare(topic_filter.removesuffix(SUBTREE))
        return self.path == root or (topic_filter.endswith(SUBTREE) and (not root or self.path.startswith(f"{root}/")))

    @classmethod
    def from_json(cls, params: object) -> Self:
        """From the `params` of `events:notify`."""
        notification = _Params.of(params).notification
        message, milliseconds = notification.message or _Message(), notification.timestamp
        source, key, data = (
            {name: str(value) for name, value in (items or {}).items()}
            for items in (message.source, message.key, message.data)
        )
        time = None if milliseconds is None else _EPOCH + timedelta(milliseconds=milliseconds)
        return cls(notification.topic, time, source, key, data)

    @classmethod
    def from_xml(cls, notification: Element) -> Self:
        """From a `wsnt:NotificationMessage`."""
        topic, message = notification.findtext("{*}Topic", "").strip(), notification.find("{*}Message/{*}Message")
        if not topic or message is None:
            raise misshapen("an event lacks its topic or its message")
        source, key, data = (
            {item.get("Name", ""): item.get("Value", "") for item in message.iterfind(f"{{*}}{part}/{{*}}SimpleItem")}
            for part in ("Source", "Key", "Data")
        )
        return cls(topic, _utc(message.get("UtcTime")), source, key, data, message.get("PropertyOperation"))


def _utc(text: str | None) -> datetime | None:
    try:
        time = within_calendar(datetime.fromisoformat(text)) if text else None
    except ValueError:
        raise misshapen(f"an event's UtcTime is {text!r}") from None
    return time and time.replace(tzinfo=time.tzinfo or UTC)
