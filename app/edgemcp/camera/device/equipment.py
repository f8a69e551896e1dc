"""What a camera has, as far as it says. Whatever could not be read is unknown, and rules nothing out."""

import asyncio
from collections.abc import Awaitable
from dataclasses import dataclass

from edgemcp.camera.analytics.counters import read_occupancy
from edgemcp.camera.device.apps import read_apps
from edgemcp.camera.parts import attempt
from edgemcp.errors import Code, EdgeError
from edgemcp.vapix.client import Camera
from edgemcp.vapix.dialects.rest_api import discover_rest
from edgemcp.vapix.discovery import read_api_list
from edgemcp.vapix.parameters.param_cgi import list_parameters, read_group, within

SURVEY_SECONDS = 3
"""A tool list must not wait for a camera that hangs."""
COUNTER_3D = "a3dpc"
"""The 3D people counter announces nothing, so it is asked, and then counts as an API of this name."""

Names = frozenset[str] | None

# A fixed camera announces these for a digital PTZ that is switched off.
_PTZ_SIGNS = ("PTZ.", "GuardTour.", "ptz-", "guard-tour", "recorded-guard-tour")


@dataclass(frozen=True)
class Equipment:
    apis: Names = None
    properties: Names = None
    rest: Names = None
    apps: Names = None
    """In lower case."""


async def is_ptz_enabled(camera: Camera) -> bool | None:
    """Says whether any view area can be moved. Returns None if the camera states neither of its two switches."""
    state = (await list_parameters(camera, "PTZ.ImageSource", "PTZ.Various")).values
    sensors = [value == "true" for name, value in state.items() if within(name, "PTZ.ImageSource.*.PTZEnabled")]
    views = [value != "true" for name, value in state.items() if within(name, "PTZ.Various.*.Locked")]
    return all(any(switches) for switches in (sensors, views) if switches) if sensors or views else None


async def equipment_of(camera: Camera) -> Equipment:
    """Remembered for some minutes, also where parts are unknown: those only leave more tools listed."""
    if not (camera.is_configured or camera.is_local):
        return Equipment()
    return await camera.remember("equipment", lambda: _survey(camera))


async def _survey(camera: Camera) -> Equipment:
    reads = (_apis(camera), _properties(camera), _rest(camera), _apps(camera), _ptz(camera))
    apis, properties, rest, apps, ptz = await asyncio.gather(*map(_or_unknown, reads))
    if ptz == frozenset():
        apis, properties = (_without_ptz(names) for names in (apis, properties))
    # A 404 for the REST list means "none" only from a camera that otherwise answers.
    return Equipment(apis, properties, rest if rest or apis else None, apps)


def _without_ptz(names: Names) -> Names:
    return names and frozenset(name for name in names if not name.startswith(_PTZ_SIGNS))


async def _or_unknown(read: Awaitable[list[str]]) -> Names:
    try:
        return frozenset(await asyncio.wait_for(read, SURVEY_SECONDS))
    except (EdgeError, TimeoutError):
        return None


async def _apis(camera: Camera) -> list[str]:
    announced, counter = await asyncio.gather(read_api_list(camera), attempt(read_occupancy(camera)))
    lacks_counter = isinstance(counter, EdgeError) and counter.code is Code.NOT_SUPPORTED
    return [api["id"] for api in announced] + ([] if lacks_counter else [COUNTER_3D])


async def _properties(camera: Camera) -> list[str]:
    return [name for name, value in (await read_group(camera, "Properties")).items() if value != "no"]


async def _rest(camera: Camera) -> list[str]:
    try:
        return list(await discover_rest(camera))
    except EdgeError as error:
        if error.code is not Code.NOT_SUPPORTED:
            raise
        return []


async def _apps(camera: Camera) -> list[str]:
    return [app["Name"].lower() for app in await read_apps(camera)]


async def _ptz(camera: Camera) -> list[str]:
    return [] if await is_ptz_enabled(camera) is False else ["enabled"]
