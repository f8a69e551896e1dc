"""Whether the storage works, and whether the video goes anywhere."""

from collections.abc import Awaitable

from edgemcp.camera.device.clock import camera_now
from edgemcp.camera.health.findings import Finding, Grade, unknowns
from edgemcp.camera.recording.disks import MEANINGS, Disk, State, days_since, with_wear
from edgemcp.camera.recording.recordings import nearest_recording, ongoing_recordings
from edgemcp.camera.recording.storage import read_continuous_profiles
from edgemcp.common.times import format_time
from edgemcp.vapix.client import Camera
from edgemcp.vapix.dialects.json_api import COMMON_ERRORS, JsonApi
from edgemcp.vapix.shapes import records

STREAM_STATUS = JsonApi("/axis-cgi/streamstatus.cgi", errors=COMMON_ERRORS)
_REMEDIES = {
    State.FAILED: (Grade.PROBLEM, "Check or format it under System > Storage, or replace it."),
    State.NOT_MOUNTED: (Grade.PROBLEM, "Mount it under System > Storage; it may need its passphrase or formatting."),
    State.READ_ONLY: (Grade.PROBLEM, "Remove its write protection, or replace it."),
    State.FULL: (Grade.PROBLEM, "Switch on automatic clean-up, delete recordings, or fit a larger one."),
    State.WORN: (Grade.WARNING, "Replace it soon."),
    State.HEALTHY: (Grade.OK, None),
}


async def check_storage(camera: Camera, states: Awaitable[list[Disk]]) -> list[Finding]:
    disks, problems = await with_wear(camera, await states)
    findings = []
    for disk in disks:
        if disk.is_present:
            grade, step = _REMEDIES[disk.state]
            wear = "" if disk.wear_percent is None else f" Its wear is {disk.wear_percent} %."
            findings.append(Finding("storage", grade, f"{disk.diskid}: {MEANINGS[disk.state]}{wear}", step))
    none = Finding("storage", Grade.OK, "There is no SD card or connected share, as is usual with a VMS or recorder.")
    return (findings or [none]) + unknowns("storage", problems)


async def check_recording(camera: Camera, states: Awaitable[list[Disk]]) -> list[Finding]:
    if local := await check_local_recording(camera, states):
        return [local]
    if summary := await describe_outgoing_video(camera):
        return [Finding("recording", Grade.OK, summary)]
    summary = "Nothing was recorded locally in the last day, and no other host receives video over RTSP."
    return [Finding("recording", Grade.WARNING, summary, "Check the VMS or recorder, or the camera's action rules.")]


async def describe_outgoing_video(camera: Camera) -> str | None:
    """None if no other host receives video."""
    streams = records((await STREAM_STATUS.read(camera, "getAllStreams", expect="streams"))["streams"])
    addresses = {
        str(stream.get("destination_address", "an unknown client"))
        for stream in streams
        if stream.get("media") == "video" and stream.get("direction") != "incoming" and stream.get("state") != "paused"
    }
    if clients := sorted(address for address in addresses if not address.startswith(("127.", "::1", "::ffff:127."))):
        return f"Video is streamed to {', '.join(clients)}. Whether it is recorded there cannot be seen from here."
    return None


async def check_local_recording(camera: Camera, states: Awaitable[list[Disk]]) -> Finding | None:
    """None if the camera is not recording, is not meant to, and has not lately."""
    # Only a camera without the storage APIs has no status for any disk.
    if not any(disk.status for disk in await states):
        return None
    now = await camera_now(camera)
    profiles = await read_continuous_profiles(camera)
    ongoing = await ongoing_recordings(camera)
    # A camera with one channel may name no source.
    running = {(each.disk, (each.source or "1").lower()) for each in ongoing if each.kind == "continuous"}
    if stalled := [each for each in profiles if (each.disk, each.source.lower()) not in running]:
        which = ", ".join(f"view {each.source} to {each.disk}" for each in stalled)
        step = "Check the disk, and set up the recording again."
        return Finding("recording", Grade.PROBLEM, f"Continuous recording is set up but not running: {which}.", step)
    if ongoing:
        where = ", ".join(sorted({recording.disk for recording in ongoing}))
        return Finding("recording", Grade.OK, f"It is recording {'continuously ' if running else ''}to {where}.")
    last = await nearest_recording(camera, now, None, later=False)
    if last and days_since(last.end, now) < 1:
        return Finding("recording", Grade.OK, f"It last recorded at {format_time(last.end)}.")
    return None
