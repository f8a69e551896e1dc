"""Sets the camera's time zone and its clock."""

from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial

from edgemcp.camera.device.clock import TIME_CGI, TIME_REST, camera_now
from edgemcp.camera.device.time_zones import ZoneSetting, read_zone_setting, send_zone_setting
from edgemcp.camera.device.timekeeping import read_ntp
from edgemcp.camera.parts import attempt
from edgemcp.camera.writing.change import not_applied, previewing, read_back
from edgemcp.camera.writing.plan import Step
from edgemcp.camera.writing.steps import Send, write_in_turn
from edgemcp.common.json import Json, without_none
from edgemcp.common.times import format_time
from edgemcp.errors import Code, EdgeError
from edgemcp.storage import clock
from edgemcp.vapix.client import Camera

FIRST_YEAR, LAST_YEAR = 1970, 2069
SAME_CLOCK_SECONDS = 5
"""A camera takes and tells whole seconds, and each request takes a while."""

_SET_ZONE = "Set the time zone. Schedules follow the new local time."
_SET_CLOCK = "Set the clock. Video that then seems older than its disk's retention is deleted."


@dataclass(frozen=True)
class ClockSetting:
    """A running clock."""

    lead: float
    """How many seconds it is ahead of `reference_time`."""
    words: str
    """What a plan calls it. They must not change as time passes, or an approval would never fit."""


@dataclass(frozen=True)
class TimeState:
    zone: ZoneSetting
    now: datetime
    lead: float
    """As in `ClockSetting`."""

    def shows(self, lead: float) -> bool:
        return abs(self.lead - lead) <= SAME_CLOCK_SECONDS


def reference_time(camera: Camera) -> float:
    """Seconds on a clock that setting the camera's does not move. On the camera itself that is its uptime."""
    return clock.elapsed() if camera.is_local else clock.host_time()


def clock_at(camera: Camera, moment: datetime) -> ClockSetting:
    """The clock that shows this moment now."""
    if not FIRST_YEAR <= moment.year <= LAST_YEAR or moment.timestamp() < 0:
        raise EdgeError(Code.INVALID_ARGUMENT, f"A camera's clock takes the years {FIRST_YEAR} to {LAST_YEAR}.")
    return ClockSetting(moment.timestamp() - reference_time(camera), format_time(moment))


def clock_of_host(camera: Camera) -> ClockSetting:
    if camera.is_local:
        message = "EdgeMCP runs on this camera, so it has no other clock to take the time from."
        raise EdgeError(Code.INVALID_ARGUMENT, message, "Give the date and time, or set up NTP.")
    return ClockSetting(0, "the time of the computer that EdgeMCP runs on")


async def read_time_state(camera: Camera) -> TimeState:
    zone, now = await read_zone_setting(camera), await camera_now(camera)
    return TimeState(zone, now, now.timestamp() + 0.5 - reference_time(camera))  # The camera drops the fraction.


async def write_time(
    camera: Camera, before: TimeState, zone: ZoneSetting | None = None, new_clock: ClockSetting | None = None
) -> Json:
    """Sets the zone and then the clock, and reads both back. What is None stays as it is."""
    over_rest = await _has_rest(camera)
    warning = await _ntp_warning(camera) if new_clock else None
    steps: list[Step] = []
    writes: dict[str, Send] = {}
    if zone and zone != before.zone:
        replaced = dict.fromkeys(before.zone.as_json())
        steps.append(Step(_SET_ZONE, "", before.zone.as_json(), replaced | zone.as_json()))
        writes["the time zone"] = partial(send_zone_setting, camera, zone, over_rest=over_rest)
    if new_clock:
        steps.append(Step(f"{_SET_CLOCK} {warning or ''}".strip(), "", after={"time": new_clock.words}))
        writes["the clock"] = partial(_send_clock, camera, new_clock, over_rest=over_rest)

    def shown(state: TimeState) -> Json:
        return state.zone.as_json() | ({"time": format_time(state.now)} if new_clock else {})

    def is_applied(state: TimeState) -> bool:
        return zone in (None, state.zone) and (new_clock is None or state.shows(new_clock.lead))

    with previewing(before=shown(before), steps=steps, **without_none(warning=warning)):
        await write_in_turn(writes)
    after = await read_back(partial(read_time_state, camera), is_applied, 0)
    if not is_applied(after):
        raise not_applied(shown(before), shown(after), warning)
    result = {"before": shown(before), "after": shown(after), "verified": True, "camera_time": format_time(after.now)}
    return result | without_none(warning=warning)


async def _has_rest(camera: Camera) -> bool:
    """Found by a read, so that a write goes out only once."""
    answer = await attempt(TIME_REST.read_object(camera, expect="time"))
    if isinstance(answer, EdgeError) and answer.code is not Code.NOT_SUPPORTED:
        raise answer
    return not isinstance(answer, EdgeError)


async def _send_clock(camera: Camera, setting: ClockSetting, *, over_rest: bool) -> None:
    moment = f"{datetime.fromtimestamp(round(reference_time(camera) + setting.lead), UTC):%Y-%m-%dT%H:%M:%SZ}"
    if over_rest:
        await TIME_REST.set(camera, "time", "dateTime", data=moment)
    else:
        await TIME_CGI.write(camera, "setDateTime", {"dateTime": moment})


async def _ntp_warning(camera: Camera) -> str | None:
    ntp = await attempt(read_ntp(camera))
    if isinstance(ntp, EdgeError):
        if ntp.code is not Code.NOT_SUPPORTED:
            raise ntp
        return "The camera does not tell whether NTP is on. If it is, NTP will override this time."
    if not ntp.enabled:
        return None
    if not ntp.servers:
        return "NTP is on but has no server. It will override this time once it gets one."
    return f"NTP is on, and will override this time when it next reaches {', '.join(ntp.servers)}."
