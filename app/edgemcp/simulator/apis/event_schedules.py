"""The REST API for the schedules that action rules use."""

import re
import uuid
from typing import Any

from aiohttp import web

from edgemcp.simulator.json_cgi import Params
from edgemcp.simulator.rest import Operations, RestApi, created, text

_WORKDAYS = "RRULE:FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"
_BUILT_IN = {
    "weekdays": ("Weekdays", f"DTSTART:19700105T000000\nDTEND:19700105T235959\n{_WORKDAYS}"),
    "weekends": ("Weekends", "DTSTART:19700103T000000\nDTEND:19700103T235959\nRRULE:FREQ=WEEKLY;BYDAY=SA,SU"),
    "office_hours": ("Office Hours", f"DTSTART:19700101T080000\nDTEND:19700101T180000\n{_WORKDAYS}"),
    "after_hours": ("After Hours", f"DTSTART:19700101T180000\nDTEND:19700102T080000\n{_WORKDAYS}"),
}
_LINE = re.compile(r"(DTSTART|DTEND):(\d{8}T\d{6})|(RRULE):(FREQ=[A-Z]+(?:;[A-Z]+=[\w,+-]+)*)")


def _timing(data: Params) -> dict[str, str]:
    schedule = data.get("schedule", str)
    lines = schedule.split("\n")
    parts = dict(line.split(":") for line in lines if _LINE.fullmatch(line))
    if len(parts) != len(lines) or "DTSTART" not in parts:
        raise data.invalid("schedule")
    is_pulse = parts.get("DTEND", parts["DTSTART"]) == parts["DTSTART"]
    return {"schedule": schedule, "scheduleType": "PULSE" if is_pulse else "INTERVAL"}


class EventSchedules(RestApi):
    rest_id = "event-schedules"
    major = 2
    beta_in = frozenset({"q1656"})

    def install(self) -> None:
        schedules = [
            {"id": f"com.axis.schedules.{key}", "name": name, "schedule": schedule, "scheduleType": "INTERVAL"}
            for key, (name, schedule) in _BUILT_IN.items()
        ]
        self.state = {"schedules": schedules}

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
