"""The camera's event system. An API declares events by being an `EventSource`; anyone may `fire` them."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace

from edgemcp.simulator.device import Api
from edgemcp.simulator.topics import Filter, Items, Notification, Topic

Deliver = Callable[[Notification], None]

_OWN_TOPICS = (
    Topic("tns1:Device/tnsaxis:Status/SystemReady", "System ready", ("ready",), [({}, "1")]),
    Topic("tns1:VideoSource/tnsaxis:Tampering", "Camera tampering", ("tampering",), source=("channel",)),
)


class EventSource(ABC):
    """Mixed into an `Api`. An application's topics exist only while it runs."""

    @abstractmethod
    def topics(self) -> list[Topic]: ...


class EventListener(ABC):
    """Mixed into an `Api` that hears every event, after the subscribers."""

    @abstractmethod
    def hear(self, notification: Notification) -> None: ...


class EventBus(Api):
    state: dict[tuple[str, frozenset[tuple[str, str]]], Notification]
    """The latest that was fired for each instance of a stateful topic."""

    def install(self) -> None:
        self.state = {}
        self.subscribers: list[tuple[Filter, Deliver]] = []
        self._started = self.device.now()

    def declared(self) -> list[Topic]:
        sources = [api for api in self.device.apis.values() if isinstance(api, EventSource)]
        running = [source for source in sources if getattr(source, "is_running", True)]
        return [*_OWN_TOPICS, *(topic for source in running for topic in source.topics())]

    def present_states(self) -> list[Notification]:
        return [
            self.state.get((topic.path, frozenset(source.items())))
            or Notification(topic.path, {topic.data[0]: state}, source, self._started)
            for topic in self.declared()
            for source, state in topic.states
        ]

    def fire(self, topic: str, data: Items, source: Items | None = None) -> None:
        """On a topic that is declared stateful, later subscribers get it too. Any other is a pulse."""
        notification = Notification(topic, data, source or {}, self.device.now())
        if any(each.path == topic and each.states for each in self.declared()):
            notification = replace(notification, operation="Changed")
            self.state[topic, frozenset(notification.source.items())] = notification
        self.publish(notification)

    def publish(self, notification: Notification) -> None:
        """Only passes the event on, for a source that keeps its states itself."""
        for accepts, deliver in list(self.subscribers):
            if accepts(notification):
                deliver(notification)
        for api in self.device.apis.values():
            if isinstance(api, EventListener):
                api.hear(notification)

    def subscribe(self, accepts: Filter, deliver: Deliver) -> Callable[[], None]:
        """Delivers the present states at once. Returns what ends the subscription."""
        silent = {topic.path for topic in self.declared() if topic.is_silent}
        for notification in filter(accepts, self.present_states()):
            if notification.topic not in silent:
                deliver(replace(notification, operation="Initialized"))
        self.subscribers.append(subscriber := (accepts, deliver))
        return lambda: self.subscribers.remove(subscriber)
