"""The time zone and the NTP client. The clock's reading is no setting."""

from functools import partial
from typing import Literal

from pydantic import ConfigDict, with_config
from typing_extensions import TypedDict

from edgemcp.baseline.section import Edit, Items, LeftAlone, Section
from edgemcp.baseline.sections.planning import change_step, differing, or_refusal, read_supported, require_known
from edgemcp.camera.device.clock import zone_named
from edgemcp.camera.device.ntp_settings import check_ntp, ntp_settings, read_ntp_client, write_ntp
from edgemcp.camera.device.set_time import read_time_state, write_time
from edgemcp.camera.device.time_zones import ZoneSetting, find_zone, read_zone_setting
from edgemcp.camera.writing.plan import Step
from edgemcp.common.json import Json
from edgemcp.errors import Code, EdgeError
from edgemcp.vapix.client import Camera

_KINDS_OF_ZONE = ("time_zone", "posix_time_zone", "time_zone_from_dhcp")


@with_config(ConfigDict(extra="forbid"))
class TimeSettings(TypedDict, total=False):
    """The first four belong to the item `zone`, and the others to `ntp`."""

    time_zone: str
    posix_time_zone: str
    dst_enabled: bool
    time_zone_from_dhcp: bool
    enabled: bool
    NTSEnabled: bool
    serversSource: Literal["DHCP", "static"]
    staticServers: list[str]
    staticNTSKEServers: list[str]
    minpoll: int
    maxpoll: int


async def _read(camera: Camera) -> Items:
    async def zone() -> Items:
        return {"zone": (await read_zone_setting(camera)).as_json()}

    async def ntp() -> Items:
        return {"ntp": ntp_settings(await read_ntp_client(camera))}

    return await read_supported(zone, ntp)


async def _plan(camera: Camera, present: Items, wanted: Items) -> list[Edit | LeftAlone]:
    planners = {"zone": _zone_edit, "ntp": _ntp_edit}
    return [
        await or_refusal(item, planners[item](camera, present[item], settings))
        if item in present
        else LeftAlone(item, f"This camera has no time setting {item!r}.")
        for item, settings in wanted.items()
        if differing(present.get(item, {}), settings)
    ]


async def _zone_edit(camera: Camera, old: Json, new: Json) -> Edit:
    require_known(new, *_KINDS_OF_ZONE, "dst_enabled")
    if sum(bool(new.get(kind)) for kind in _KINDS_OF_ZONE) != 1:
        raise EdgeError(Code.INVALID_ARGUMENT, f"Give exactly one of {', '.join(_KINDS_OF_ZONE)}.")
    if new.get("time_zone"):
        zone = ZoneSetting(await find_zone(camera, new["time_zone"]))
    elif rule := new.get("posix_time_zone"):
        if zone_named(rule) is None:
            raise EdgeError(Code.INVALID_ARGUMENT, f"{rule!r} is not a POSIX time zone rule.")
        zone = ZoneSetting(posix_time_zone=rule, dst_enabled=(old | new).get("dst_enabled", True))
    else:
        zone = ZoneSetting(time_zone_from_dhcp=True)

    async def apply() -> Json:
        return await write_time(camera, await read_time_state(camera), zone)

    does = "Set the time zone. Schedules follow the new local time."
    return Edit("zone", Step(does, "the time zone", old, dict.fromkeys(old) | zone.as_json()), apply, "time_zone.set")


async def _ntp_edit(camera: Camera, old: Json, new: Json) -> Edit:
    require_known(changes := differing(old, new), *old)
    check_ntp(await read_ntp_client(camera), changes := ntp_settings(changes))
    step = change_step("Change time synchronisation.", "the NTP client", old, changes)
    return Edit("ntp", step, partial(write_ntp, camera, changes), "ntp.set")


SECTION = Section("time", TimeSettings, _read, _plan, portable=dict)
