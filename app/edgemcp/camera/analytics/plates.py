"""The readings of AXIS License Plate Verifier, stored and live, in one form."""

import re
from datetime import datetime, tzinfo
from typing import Any

from edgemcp.camera.analytics.scenarios import APP_TOPICS
from edgemcp.camera.events.model import Event
from edgemcp.camera.parts import attempt
from edgemcp.common.times import format_time
from edgemcp.errors import Code, EdgeError
from edgemcp.vapix.client import Camera
from edgemcp.vapix.dialects.counter_api import CounterApi
from edgemcp.vapix.dialects.xml_api import XmlApi, child_texts
from edgemcp.vapix.shapes import flag, misshapen, records

PACKAGE = "fflprapp"
_EVENTS = ("AllPlates", "New", "Update", "Lost")
PLATE_TOPICS = tuple(f"{APP_TOPICS}/ALPV.{leaf}" for leaf in _EVENTS)
"""Each can be switched off, and one reading comes on several."""

_SEARCH = XmlApi(f"/local/{PACKAGE}/events.cgi")
_SWITCHES = CounterApi(f"/local/{PACKAGE}/vapix_events.cgi")
_NO_COUNTRY = "XX"
_DIRECTIONS = {"2": "in", "3": "out"}
# Our name for each value that is only handed on.
_STORED = {
    "CAR_ID": "car_id",
    "COUNTRY": "country",
    "CAR_M_TYPE": "vehicle_type",
    "CAR_COLOR": "vehicle_color",
    "ACT_PARAM": "action",
    "LP_DESCRIPTION": "description",
}
_LIVE = {
    "carMoveDirection": "direction",
    "carID": "car_id",
    "carState": "car_state",
    "country": "country",
    "lpConfidence": "confidence",
    "vehicleType": "vehicle_type",
    "vehicleColor": "vehicle_color",
    "vehicleMake": "vehicle_make",
    "vehicleModel": "vehicle_model",
    "action": "action",
    "listName": "list",
    "listMode": "list_mode",
    "listDescription": "description",
}

Reading = dict[str, Any]


async def announces_plates(camera: Camera) -> bool:
    """Whether an event that every car raises is switched on. Versions without the switches always send one."""
    reply = await attempt(_SWITCHES.read(camera, expect="events_list"))
    if isinstance(reply, EdgeError):
        if reply.code is Code.NOT_SUPPORTED:
            return True
        raise reply
    switches = {name: value for entry in records(reply["events_list"]) for name, value in entry.items()}
    # Update comes only when a reading changes.
    return any(flag(str(switches.get(name)), name) for name in _EVENTS if name != "Update")


async def read_stored_plates(camera: Camera, since: datetime, limit: int) -> list[Reading]:
    """Newest first, in the zone of `since`."""
    query = {"timestampfrom": max(int(since.timestamp() * 1e6), 0), "limit": limit}
    events = await _SEARCH.read(camera, query, expect="events")
    readings = [_stored(child_texts(event), since.tzinfo) for event in events.iterfind("event")]
    if all("time" in reading for reading in readings):
        readings.sort(key=lambda reading: datetime.fromisoformat(reading["time"]), reverse=True)
    return readings


def _stored(record: dict[str, str], zone: tzinfo | None) -> Reading:
    if not (record.keys() & {"LPR", "LPR_UTF8"}):
        raise misshapen("a stored reading has no plate")
    time = _epoch(record.get("TS", ""), zone) or _local(record.get("MOD_TS", ""), zone)
    images = {
        name: found[1]
        for name, member in (("plate_image", "LP_BMP"), ("scene_image", "ROI_BMP"))
        if (found := re.search(r"\bname=([^&]+)", record.get(member, "")))
    }
    own = {
        "plate": record.get("LPR_UTF8") or record.get("LPR"),
        "time": time and format_time(time),
        "time_as_stored": None if time else record.get("MOD_TS"),
        "direction": _DIRECTIONS.get(record.get("DIRECTION", ""), "unknown"),
        "list": record.get("ACT_PARAM") if record.get("LP_LIST_MODE", "0") != "0" else None,
    }
    return _filled(own | {name: record.get(member) for member, name in _STORED.items()} | images)


def merge_live_plates(events: list[Event], zone: tzinfo | None) -> list[Reading]:
    """One reading a car. A later one corrects an earlier one, and `lost` is the last word."""
    cars: dict[str, Reading] = {}
    for event in sorted(events, key=lambda event: event.data.get("carState") == "lost"):
        data = event.data
        if "text" not in data:
            raise misshapen("a plate event has no text")
        time = _epoch(data.get("capture_timestamp", ""), zone) or (event.time and event.time.astimezone(zone))
        own = {"plate": data["text"], "time": time and format_time(time)}
        members = {name: data.get(member) for member, name in _LIVE.items()}
        cars[data.get("carID") or data["text"]] = _filled(own | members)
    return list(cars.values())


def _filled(reading: Reading) -> Reading:
    return {name: value for name, value in reading.items() if value and (name, value) != ("country", _NO_COUNTRY)}


def _epoch(text: str, zone: tzinfo | None) -> datetime | None:
    """Milliseconds or microseconds, which the number of digits tells apart."""
    return datetime.fromtimestamp(int(text[:10]), zone) if re.fullmatch(r"[0-9]{13}([0-9]{3})?", text) else None


def _local(text: str, zone: tzinfo | None) -> datetime | None:
    """As in `2026-03-02 10:14:50 CET`. None if the camera's zone had another name at that time."""
    clock, _, abbreviation = text.rpartition(" ")
    try:
        moments = [datetime.fromisoformat(clock).replace(tzinfo=zone, fold=fold) for fold in (0, 1)]
    except ValueError:
        return None
    return next((moment for moment in moments if moment.tzname() == abbreviation), None)
