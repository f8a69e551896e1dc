"""Event topics, their notifications, and the filters that select them."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial

Items = Mapping[str, str]
Filter = Callable[["Notification"], bool]

_TOPIC_FILTER = re.compile(r"//\.|[\w:.-]+(/[\w:.-]+)*(//\.?)?")
_CONDITION = re.compile(r'boolean\(//SimpleItem\[@Name="([^"]*)" and @Value="([^"]*)"\]\)')


@dataclass(frozen=True)
class Notification:
    topic: str
    data: Items
    source: Items = field(default_factory=dict)
    time: datetime = field(default_factory=partial(datetime.now, UTC))
    operation: str | None = None
    """Initialized or Changed, on a stateful topic."""


@dataclass(frozen=True)
class Topic:
    path: str
    nice_name: str
    data: Sequence[str]
    """The names of its data items. On a stateful topic the first holds the state."""
    states: Sequence[tuple[Items, str]] = ()
    """The source and the state of each instance, until another is fired. A topic of pulses has none."""
    source: Sequence[str] = ()
    """The names of a pulse's source items."""
    is_silent: bool = False
    """Whether a new subscriber goes without its present states."""


def alarm(path: str, nice_name: str, source: Items | None = None) -> Topic:
    """A stateful topic with one instance, which is not `active` at first."""
    return Topic(path, nice_name, ("active",), [(source or {}, "0")])


def parse_filter(topics: object, content: object) -> Filter | None:
    """None if either part is malformed, or both are absent."""
    if topics is None and content is None:
        return None
    branches = str("//." if topics is None else topics).split("|")
    alternatives = [] if content is None else [re.split(r"(?<=\)) and ", part) for part in str(content).split(" or ")]
    conditions = [[_CONDITION.fullmatch(term) for term in terms] for terms in alternatives]
    if not all(map(_TOPIC_FILTER.fullmatch, branches)) or not all(map(all, conditions)):
        return None

    def accepts(notification: Notification) -> bool:
        items = {*notification.source.items(), *notification.data.items()}
        fits = not conditions or any(all(term and term.groups() in items for term in terms) for terms in conditions)
        return fits and any(_covers(branch, notification.topic) for branch in branches)

    return accepts


def _covers(branch: str, topic: str) -> bool:
    root, subtree, _ = branch.partition("//")
    return topic == root or (bool(subtree) and (not root or topic.startswith(f"{root}/")))
