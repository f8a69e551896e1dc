"""Sets how long a disk keeps video, and tells what a shorter time deletes."""

import math
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from functools import partial

from edgemcp.camera.device.clock import camera_now
from edgemcp.camera.recording.recordings import Recording, oldest_recording_start, recordings_between
from edgemcp.camera.recording.storage import read_disks
from edgemcp.camera.writing.change import not_applied, previewing, read_back
from edgemcp.camera.writing.plan import Step
from edgemcp.camera.writing.steps import Send, write_in_turn
from edgemcp.common.json import Json, without_none
from edgemcp.errors import Code, EdgeError
from edgemcp.vapix.client import Camera
from edgemcp.vapix.dialects.xml_api import XmlApi
from edgemcp.vapix.shapes import number, records

MOST_DAYS = 7000

_ERRORS = {20: Code.INVALID_ARGUMENT, 40: Code.NOT_SUPPORTED, 50: Code.NOT_FOUND}
_MAX_AGE = XmlApi("/axis-cgi/disks/properties/setcleanupmaxage.cgi", errors=_ERRORS)
_POLICY = XmlApi("/axis-cgi/disks/properties/setcleanuppolicy.cgi", errors=_ERRORS)


@dataclass(frozen=True)
class Retention:
    days: int
    """0 is no limit."""
    cleanup_policy: str
    """`fifo`, or `none`, under which `days` has no effect."""

    @property
    def days_kept(self) -> float:
        return self.days if self.days and self.cleanup_policy == "fifo" else math.inf

    def with_days(self, days: int) -> "Retention":
        """With the clean-up switched on if the limit needs it."""
        return Retention(days, "fifo" if days else self.cleanup_policy)


async def read_retention(camera: Camera, disk: str) -> Retention:
    listed = [each for each in await read_disks(camera) if each["diskid"] == disk]
    if not listed:
        raise EdgeError(Code.NOT_FOUND, f"There is no disk {disk!r}.")
    found = records(listed, "cleanupmaxage", "cleanuppolicy")[0]
    return Retention(int(number(found["cleanupmaxage"], "cleanupmaxage")), found["cleanuppolicy"])


async def write_retention(camera: Camera, disk: str, before: Retention, wanted: Retention) -> Json:
    """A shorter time deletes video. The plan and the result then say how much, under `deletes`."""
    camera.name_subject(f"disk {disk}")
    does, deletes = await describe_retention(camera, disk, before, wanted)
    writes: dict[str, Send] = {}
    if wanted.days != before.days:
        writes["the days"] = partial(_send, camera, _MAX_AGE, disk, maxage=wanted.days)
    if wanted.cleanup_policy != before.cleanup_policy:
        writes["the clean-up policy"] = partial(_send, camera, _POLICY, disk, cleanuppolicy=wanted.cleanup_policy)
    # The clean-up goes on last and off first, so that it never runs with a limit that nobody asked for.
    if wanted.cleanup_policy != "fifo":
        writes = dict(reversed(writes.items()))
    facts = {"before": asdict(before)} | without_none(deletes=deletes)
    with previewing(**facts, would_be=asdict(wanted), steps=[Step(does, "", asdict(before), asdict(wanted))]):
        await write_in_turn(writes)
    after = await read_back(partial(read_retention, camera, disk), wanted.__eq__, 0)
    if after != wanted:
        raise not_applied(asdict(before), asdict(after))
    return facts | {"after": asdict(after), "verified": True}


async def describe_retention(
    camera: Camera, disk: str, before: Retention, wanted: Retention
) -> tuple[str, Json | None]:
    """Returns what the change does in words, and the video that it deletes."""
    is_shorter = wanted.days_kept < before.days_kept
    deletes = await video_older_than(camera, disk, wanted.days) if is_shorter else None
    does = "Set how many days video is kept; 0 is no limit."
    if is_shorter:
        does += f" {_in_words(deletes, wanted.days)}"
    elif wanted.days_kept > before.days_kept:
        does += " Video that was deleted does not come back."
    return does, deletes


async def video_older_than(camera: Camera, disk: str, days: int) -> Json | None:
    """At most how much video a limit of so many days deletes today. None if it deletes none.

    It counts whole calendar days, so that the figures that a person approves do not change by the minute.
    """
    now = await camera_now(camera)
    end = _midnight(datetime.fromtimestamp(now.timestamp() - days * 86400, now.tzinfo)) + timedelta(days=1)
    oldest = await oldest_recording_start(camera, disk)
    if oldest is None or oldest >= end:
        return None
    start = _midnight(oldest.astimezone(now.tzinfo))
    try:
        hours = _hours([each for each in await recordings_between(camera, start, end) if each.disk == disk], start, end)
    except EdgeError as error:
        if error.code is not Code.INVALID_ARGUMENT:
            raise
        hours = None  # There are too many recordings to list.
    return {"hours_at_most": hours, "first_day": f"{start:%Y-%m-%d}", "last_day": f"{end - timedelta(days=1):%Y-%m-%d}"}


def _hours(recordings: list[Recording], start: datetime, end: datetime) -> float | None:
    if not all(each.end_known for each in recordings):
        return None
    # The clean-up keeps shortening the oldest continuous recording of each view, so that one counts from midnight.
    oldest = {each.source: each for each in reversed(recordings) if each.kind == "continuous"}.values()
    seconds = 0.0
    for each in recordings:
        since = _midnight(each.start.astimezone(start.tzinfo)) if each in oldest else each.start
        seconds += max(min(each.end, end).timestamp() - since.timestamp(), 0)
    return math.ceil(seconds / 360) / 10


def _midnight(moment: datetime) -> datetime:
    return moment.replace(hour=0, minute=0, second=0, microsecond=0, fold=0)


def _in_words(deletes: Json | None, days: int) -> str:
    if deletes is None:
        return f"No video on the disk is older than {days} days yet."
    hours = deletes["hours_at_most"]
    amount = "an unknown amount" if hours is None else f"up to {hours:g} hours"
    period = f"recorded from {deletes['first_day']} to {deletes['last_day']}"
    return f"This deletes {amount} of video, {period}. Deleted video does not come back."


async def _send(camera: Camera, api: XmlApi, disk: str, **setting: str | int) -> None:
    await api.write(camera, {"schemaversion": 1, "diskid": disk, **setting}, expect="GeneralSuccess")
