"""What firmware without the JSON APIs says about itself, in the keys of those APIs."""

import re
from datetime import UTC, datetime, timedelta, timezone

from edgemcp.common.json import Json, without_none
from edgemcp.errors import Code, EdgeError
from edgemcp.vapix.client import Camera
from edgemcp.vapix.dialects.text_api import TextApi
from edgemcp.vapix.exchange import Reply
from edgemcp.vapix.parameters.param_cgi import list_parameters, members, read_group
from edgemcp.vapix.shapes import flag, misshapen, number

_IDENTITY = {
    "Brand": ("Brand", "ProdFullName", "ProdNbr", "ProdShortName", "ProdType", "ProdVariant", "WebURL"),
    "Properties.System": ("Architecture", "HardwareID", "SerialNumber", "Soc"),
    "Properties.Firmware": ("BuildDate", "Version"),
}
_DATE = TextApi("/axis-cgi/date.cgi")
_OFFSET_STEP = timedelta(minutes=15)
_LARGEST_OFFSET = timedelta(hours=14)
_SAME_READING = timedelta(minutes=1)


async def read_legacy_identity(camera: Camera) -> dict[str, str]:
    values = (await list_parameters(camera, *_IDENTITY)).values
    if "Brand.ProdNbr" not in values:
        raise EdgeError(Code.NOT_SUPPORTED, "The camera has no parameter Brand.ProdNbr.")
    return {
        name: value
        for group, names in _IDENTITY.items()
        for name, value in members(values, group).items()
        if name in names
    }


async def read_legacy_firmware(camera: Camera) -> Json:
    if not (version := (await read_group(camera, "Properties.Firmware")).get("Version")):
        raise misshapen("it names no firmware version")
    return {"activeFirmwareVersion": version}


async def read_legacy_time(camera: Camera) -> Json:
    now = _local_time(await _DATE.call(camera, {"action": "get"}))
    settings = members((await list_parameters(camera, "Time")).values, "Time")
    return without_none(
        dateTime=f"{now.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}",
        localDateTime=now.isoformat(),
        posixTimeZone=settings.get("POSIXTimeZone") or None,
        dstEnabled=flag(settings["DST.Enabled"], "Time.DST.Enabled") if "DST.Enabled" in settings else None,
    )


def _local_time(reply: Reply) -> datetime:
    """Reads date.cgi's local time. It has no offset, so that is its distance from the Date header, which is UTC."""
    try:
        shown = datetime.strptime(reply.text.strip(), "%b %d, %Y %H:%M:%S").replace(tzinfo=UTC)
    except ValueError:
        raise reply.unrecognised("a date and time") from None
    if reply.served_at is None:
        raise misshapen("it has no Date header, so the clock's offset is unknown")
    distance = shown - reply.served_at
    offset = round(distance / _OFFSET_STEP) * _OFFSET_STEP
    if abs(offset) > _LARGEST_OFFSET or abs(distance - offset) > _SAME_READING:
        raise misshapen("its time and its Date header do not differ by a time zone's offset")
    return reply.served_at.astimezone(timezone(offset))


async def read_legacy_profiles(camera: Camera) -> Json:
    values = await read_group(camera, "StreamProfile")
    profiles: dict[int, Json] = {}
    for name, value in values.items():
        if found := re.fullmatch(r"S(\d{1,9})\.(Name|Description|Parameters)", name):
            profiles.setdefault(int(found[1]), {})[found[2].lower()] = value
    most = number(values["MaxGroups"], "StreamProfile.MaxGroups") if "MaxGroups" in values else None
    return without_none(streamProfile=[profiles[index] for index in sorted(profiles)], maxProfiles=most)
