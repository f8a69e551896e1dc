"""Time synchronisation."""

from typing import Annotated, Literal

from edgemcp.camera.device.ntp_settings import ntp_settings, write_ntp
from edgemcp.camera.device.timekeeping import NTP
from edgemcp.common.json import without_none
from edgemcp.tools import FULL, READONLY, Code, Context, EdgeError, Needs, Result, arg, tool

TOOLSET = "network"

_NEEDS = Needs(api="ntp")


@tool(READONLY, evidence="device", needs=_NEEDS)
async def ntp_get_info(ctx: Context) -> Result:
    """The NTP time servers, and whether the clock has synchronised since start-up (synced). timeOffset is in
    milliseconds and counts only when synced; timeToNextSync is in seconds.
    """
    return await NTP.read(ctx.camera, "getNTPInfo", expect="client")


@tool(
    FULL,
    evidence="doc",
    needs=_NEEDS,
    idempotent=True,
    open_world=True,
    subject="the NTP client",
    example={"staticServers": ["192.0.2.2"]},
)
async def ntp_set_client_configuration(
    ctx: Context,
    enabled: Annotated[bool | None, arg("Keep the clock by NTP.")] = None,
    NTSEnabled: Annotated[bool | None, arg("Use Network Time Security, and so only staticNTSKEServers.")] = None,
    serversSource: Annotated[Literal["DHCP", "static"] | None, arg("DHCP falls back to staticServers.")] = None,
    staticServers: Annotated[list[str] | None, arg("Host names or addresses; replaces the stored list.")] = None,
    staticNTSKEServers: Annotated[list[str] | None, arg("NTS servers; replaces the stored list.")] = None,
    minpoll: Annotated[int | None, arg("Shortest interval, 2^n seconds.", ge=0, le=24)] = None,
    maxpoll: Annotated[int | None, arg("Longest interval, 2^n seconds.", ge=0, le=24)] = None,
) -> Result:
    """Set the NTP time servers, or switch time synchronisation on or off, as when the clock is wrong. What is not named
    is kept. ntp_get_info tells later whether the clock has synchronised.
    """
    changes = without_none(enabled=enabled, NTSEnabled=NTSEnabled, serversSource=serversSource)
    changes |= without_none(staticServers=staticServers, staticNTSKEServers=staticNTSKEServers)
    changes = ntp_settings(changes | without_none(minpoll=minpoll, maxpoll=maxpoll))
    if not changes:
        raise EdgeError(Code.INVALID_ARGUMENT, "Name at least one setting to change.")
    return await write_ntp(ctx.camera, changes)
