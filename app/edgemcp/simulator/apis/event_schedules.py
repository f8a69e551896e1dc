"""The schedules that action rules use, in REST and in SOAP, and their events."""

import uuid
from datetime import datetime, timedelta
from typing import Any
from xml.etree.ElementTree import Element

from aiohttp import web

from edgemcp.simulator.apis.clock import Clock
from edgemcp.simulator.apis.event_bus import EventBus, EventSource
from edgemcp.simulator.json_cgi import ErrorCodes, Params
from edgemcp.simulator.recurrence import Recurrence
from edgemcp.simulator.rest import Operations, RestApi, created, text
from edgemcp.simulator.topics import Notification, Topic
from edgemcp.simulator.wire import element

SOAP_OPERATIONS = ("GetScheduledEvents", "AddScheduledEvent", "RemoveScheduledEvent")
_SOAP_CODES = ErrorCodes(version=0, bad_json=0, method=0, missing=0, invalid=0)  # A fault has no number.
_ICAL = "http://www.axis.com/vapix/ws/ical1"
_WORKDAYS = "RRULE:FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"
_BUILT_IN = {
    "weekdays": ("Weekdays", f"DTSTART:19700105T000000\nDTEND:19700105T235959\n{_WORKDAYS}"),
    "weekends": ("Weekends", "DTSTART:19700103T000000\nDTEND:19700103T235959\nRRULE:FREQ=WEEKLY;BYDAY=SA,SU"),
    "office_hours": ("Office Hours", f"DTSTART:19700101T080000\nDTEND:19700101T180000\n{_WORKDAYS}"),
    "after_hours": ("After Hours", f"DTSTART:19700101T180000\nDTEND:19700102T080000\n{_WORKDAYS}"),
}
INTERVAL_TOPIC = "tns1:UserAlarm/tnsaxis:Recurring/Interval"
PULSE_TOPIC = "tns1:UserAlarm/tnsaxis:Recurring/Pulse"


def _timing(data: Params) -> dict[str, str]:
    schedule = data.get("schedule", str)
    try:
        is_pulse = Recurrence.parse(schedule).is_pulse
    except ValueError:
        raise data.invalid("schedule") from None
    return {"schedule": schedule, "scheduleType": "PULSE" if is_pulse else "INTERVAL"}


class EventSchedules(RestApi, EventSource):
    rest_id = "event-schedules"
    major = 2
    beta_in = frozenset({"q1656"})
    is_announcing = False
    """True while a rule uses a schedule. Until then no subscriber hears of them, so no test depends on the hour."""

    def install(self) -> None:
        schedules = [
            {"id": f"com.axis.schedules.{key}", "name": name, "schedule": schedule, "scheduleType": "INTERVAL"}
            for key, (name, schedule) in _BUILT_IN.items()
        ]
        self.state = {"schedules": schedules}

    def topics(self) -> list[Topic]:
        schedules = self._recurrences()
        states = [({"id": key}, state) for key, state in self._interval_states(self._local_time()).items()]
        intervals = Topic(INTERVAL_TOPIC, "Scheduled event", ("active",), states, is_silent=not self.is_announcing)
        topics = [intervals] if states else []
        if any(each.is_pulse for each in schedules.values()):
            topics.append(Topic(PULSE_TOPIC, "Recurring pulse", (), source=("id",)))
        return topics

    def note_present(self) -> None:
        """Sets the moment from which `announce_changes` counts."""
        self._noted_at = self._local_time()
        self._noted_states = self._interval_states(self._noted_at)

    def announce_changes(self) -> None:
        """Sends the events of the intervals that began, ended or were removed, and of the pulses that came."""
        bus, since, before = self.device.api(EventBus), self._noted_at, self._noted_states
        self.note_present()
        for key, state in (dict.fromkeys(before, "0") | self._noted_states).items():
            if state != before.get(key, "0"):
                bus.publish(Notification(INTERVAL_TOPIC, {"active": state}, {"id": key}, self.device.now(), "Changed"))
        passed = min(self._noted_at - since, timedelta(seconds=5))  # Pulses that the clock jumped over are lost.
        for key, each in self._recurrences().items():
            if each.is_pulse and each.begins_within(passed, self._noted_at):
                bus.fire(PULSE_TOPIC, {}, {"id": key})

    def _interval_states(self, at: datetime) -> dict[str, str]:
        return {key: str(int(each.is_active(at))) for key, each in self._recurrences().items() if not each.is_pulse}

    def _local_time(self) -> datetime:
        return self.device.api(Clock).local(self.device.now()).replace(tzinfo=None)

    def _recurrences(self) -> dict[str, Recurrence]:
        return {item["id"]: Recurrence.parse(item["schedule"]) for item in self.state["schedules"]}

    def operations(self) -> Operations:
        return {
            "POST schedules": self._add,
            "PATCH schedules/*": self._update,
            "DELETE schedules/*": lambda _, key: self.remove_item("schedules", key),
        }

    def _add(self, body: Params) -> web.Response:
        data = body.object("data")
        key = text(data, "id", r".+") if "id" in data else str(uuid.uuid4())
        item = {"id": key, "name": data.get("name", str), **_timing(data)}
        self.add_item("schedules", item)
        return created(item)

    def _update(self, body: Params, key: str) -> None:
        item, data = self.item("schedules", key), body.object("data")
        for name in data.values.keys() - {"name", "schedule"}:
            raise data.invalid(name)
        changes: dict[str, Any] = {"name": data.get("name", str)} if "name" in data else {}
        item |= changes | (_timing(data) if "schedule" in data else {})

    def soap(self, operation: str, call: Element) -> list[Element]:
        """The content of the reply to one of `SOAP_OPERATIONS`. A `CgiError` stands for a fault."""
        if operation == "GetScheduledEvents":
            return [element("aev:ScheduledEvents", *map(_as_xml, self.state["schedules"]))]
        if operation == "RemoveScheduledEvent":
            self.remove_item("schedules", call.findtext("{*}EventID", ""))
            return []
        paths = {"id": "{*}EventID", "name": "{*}Name", "schedule": f"{{*}}Schedule/{{*}}ICalendar[@Dialect='{_ICAL}']"}
        found = {name: call.findtext(f"{{*}}NewScheduledEvent/{path}") for name, path in paths.items()}
        self._add(Params({"data": {name: value for name, value in found.items() if value is not None}}, _SOAP_CODES))
        return [element("aev:EventID", self.state["schedules"][-1]["id"])]


def _as_xml(item: dict[str, str]) -> Element:
    times = element("aev:Schedule", element("aev:ICalendar", item["schedule"], Dialect=_ICAL))
    return element("aev:ScheduledEvent", element("aev:EventID", item["id"]), element("aev:Name", item["name"]), times)
