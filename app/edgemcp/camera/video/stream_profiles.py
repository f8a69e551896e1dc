"""Reads and writes stream profiles."""

from typing import Literal

from edgemcp.camera.device.legacy import read_legacy_profiles
from edgemcp.camera.parts import or_else
from edgemcp.camera.writing.change import change
from edgemcp.common.json import Json
from edgemcp.errors import Code
from edgemcp.vapix.client import Camera
from edgemcp.vapix.dialects.json_api import JsonApi
from edgemcp.vapix.shapes import records

_PROFILES = JsonApi(
    "/axis-cgi/streamprofile.cgi",
    errors={2000: Code.NOT_SUPPORTED, 2002: Code.INVALID_ARGUMENT, 2004: Code.INVALID_ARGUMENT, 2006: Code.NOT_FOUND},
)
_MEMBERS = ("name", "description", "parameters")


async def read_profiles(camera: Camera) -> tuple[Json, dict[str, Json]]:
    """The reply's data, and its profiles by name."""
    data = await list_profiles(camera)
    return data, by_name(data)


async def list_profiles(camera: Camera) -> Json:
    reply = await _PROFILES.call(camera, "list", {"params": {"streamProfileName": []}})
    data = reply.json.get("data")
    if not isinstance(data, dict) or not data.keys() & {"streamProfile", "maxProfiles"}:
        raise reply.unrecognised("data.streamProfile")
    return {"streamProfile": []} | data  # A camera without profiles may leave out the list.


def by_name(data: Json) -> dict[str, Json]:
    return {profile["name"]: profile for profile in records(data["streamProfile"], "name")}


async def read_named(camera: Camera, names: list[str]) -> Json:
    _, profiles = await read_profiles(camera)
    return {"profiles": [profile_settings(profiles[name]) for name in names if name in profiles]}


def profile_settings(profile: Json) -> Json:
    return {member: profile[member] for member in _MEMBERS if member in profile}


async def list_on_any_firmware(camera: Camera) -> Json:
    return await or_else(list_profiles(camera), lambda: read_legacy_profiles(camera))


async def send_profiles(camera: Camera, method: Literal["create", "update"], profiles: list[Json]) -> None:
    await _PROFILES.write(camera, method, {"streamProfile": profiles})


async def remove_profiles(camera: Camera, names: list[str]) -> Json:
    return await change(
        lambda: read_named(camera, names),
        lambda _: _PROFILES.write(camera, "remove", {"streamProfileName": [{"name": name} for name in names]}),
        {"profiles": []},
    )
