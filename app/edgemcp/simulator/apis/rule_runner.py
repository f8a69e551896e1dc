"""Decides when the actions of the enabled rules start and stop."""

import asyncio
import math
import time
from dataclasses import dataclass

from edgemcp.simulator.apis.action_rules import ActionRules, EventFilter, Rule, RuleListener
from edgemcp.simulator.apis.event_bus import EventBus, EventListener
from edgemcp.simulator.apis.event_schedules import INTERVAL_TOPIC, PULSE_TOPIC, EventSchedules
from edgemcp.simulator.apis.rule_actions import RuleActions, Stop
from edgemcp.simulator.device import Api
from edgemcp.simulator.topics import Notification

_SHORTEST_WAIT_SECONDS = 0.02


@dataclass
class _Progress:
    rule: Rule
    is_fulfilled: bool = False
    last_run: float = -math.inf
    stop: Stop | None = None

    def end_action(self) -> None:
        stop, self.stop = self.stop, None
        if stop:
            stop()


class RuleRunner(Api, EventListener, RuleListener):
    def install(self) -> None:
        self._progress: dict[str, _Progress] = {}
        self._is_acting = False
        self._is_following_clock = False

    def hear(self, notification: Notification) -> None:
        if self._is_acting:
            # An action's own event waits, so that rules that set each other off cannot hang the camera.
            asyncio.get_running_loop().call_later(_SHORTEST_WAIT_SECONDS, self.hear, notification)
        elif self._is_installed and self._has_rule_on(notification.topic):
            self._review(notification)

    def rules_changed(self) -> None:
        self._review(None)
        if not self._is_following_clock:
            self._follow_clock()

    @property
    def _is_installed(self) -> bool:
        """False after a factory default, for the timers that are left."""
        return self.device.api(RuleRunner) is self

    def _enabled(self) -> dict[str, Rule]:
        return {number: rule for number, rule in self.device.api(ActionRules).state.rules.items() if rule.enabled}

    def _has_rule_on(self, topic: str) -> bool:
        events = (event for rule in self._enabled().values() for event in (rule.start, *rule.conditions) if event)
        return any(EventFilter(event.topic).accepts(Notification(topic, {})) for event in events)

    def _follow_clock(self) -> None:
        """Polls the schedules while a rule uses one, since the clock and the zone can be set at any time."""
        if not self.device.has(EventSchedules):
            return
        schedules, was_following = self.device.api(EventSchedules), self._is_following_clock
        self._is_following_clock = self._is_installed and any(map(self._has_rule_on, (INTERVAL_TOPIC, PULSE_TOPIC)))
        schedules.is_announcing = self._is_following_clock
        if not self._is_following_clock:
            return
        asyncio.get_running_loop().call_later(max(1 / self.device.speed, _SHORTEST_WAIT_SECONDS), self._follow_clock)
        if was_following:
            schedules.announce_changes()
        else:
            schedules.note_present()

    def _review(self, event: Notification | None) -> None:
        rules, states = self._enabled(), self.device.api(EventBus).present_states()
        if event and event.operation:
            states = [event, *(each for each in states if (each.topic, each.source) != (event.topic, event.source))]
        self._is_acting = True
        try:
            for number, progress in list(self._progress.items()):
                if rules.get(number) != progress.rule:
                    self._progress.pop(number).end_action()
            for number, rule in rules.items():
                self._advance(self._progress.setdefault(number, _Progress(rule)), states, event)
        finally:
            self._is_acting = False

    def _advance(self, progress: _Progress, states: list[Notification], event: Notification | None) -> None:
        rule, was_fulfilled, now = progress.rule, progress.is_fulfilled, time.monotonic()
        progress.is_fulfilled = all(any(map(condition.accepts, states)) for condition in rule.conditions)
        if not progress.is_fulfilled:
            progress.end_action()
            return
        is_due = event is not None and rule.start.accepts(event) if rule.start else not was_fulfilled
        if is_due and not progress.stop and now - progress.last_run >= rule.timeout_seconds / self.device.speed:
            action = self.device.api(ActionRules).state.configurations[rule.action]
            progress.last_run, progress.stop = now, self.device.api(RuleActions).start(rule.name, action)
