"""Time synchronisation."""

from typing import Annotated, Literal

from pydantic import StrictInt

from edgemcp.camera.device.timekeeping import NTP
from edgemcp.camera.writing.change import change
from edgemcp.common.json import Json, without_none
from edgemcp.tools import FULL, READONLY, Code, Context, EdgeError, Needs, Result, arg, tool
from edgemcp.vapix.shapes import Shape, records, texts

TOOLSET = "network"

_NEEDS = Needs(api="ntp")
_SERVER_LISTS = ("staticServers", "staticNTSKEServers")
_SETTINGS = ("enabled", "NTSEnabled", "serversSource", *_SERVER_LISTS, "minpoll", "maxpoll")


class _Bounds(Shape):
    minpoll: StrictInt = 0
    maxpoll: StrictInt = 24
    max_supported_static_servers: StrictInt | None = None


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
    changes = _settings(changes | without_none(minpoll=minpoll, maxpoll=maxpoll))
    if not changes:
        raise EdgeError(Code.INVALID_ARGUMENT, "Name at least one setting to change.")
    client: Json = {}

    async def read() -> Json:
        data = await NTP.read(ctx.camera, "getNTPInfo", expect="client")
        client.update(records([data["client"]], "enabled")[0])
        return _settings(client)

    async def write(before: Json) -> None:
        _check(client, changes)
        certificates = without_none(NTSKEServerCACerts=client.get("NTSKEServerCACerts"))
        await NTP.write(ctx.camera, "setNTPClientConfiguration", before | changes | certificates)

    result = await change(read, write, changes)
    return result | without_none(note=_why_unused(client, changes))


def _settings(client: Json) -> Json:
    """An empty name stands for no server."""
    named = {name: texts(client[name], name) for name in _SERVER_LISTS if name in client}
    lists = {name: [host.strip() for host in hosts if host.strip()] for name, hosts in named.items()}
    return {name: client[name] for name in _SETTINGS if name in client} | lists


def _check(client: Json, changes: Json) -> None:
    if lacking := [name for name in changes if name not in client]:
        raise EdgeError(Code.NOT_SUPPORTED, f"This camera's NTP client has no setting {', '.join(lacking)}.")
    wanted = _Bounds.of(client | changes)
    if wanted.minpoll > wanted.maxpoll:
        raise EdgeError(Code.INVALID_ARGUMENT, f"minpoll {wanted.minpoll} exceeds maxpoll {wanted.maxpoll}.")
    most = wanted.max_supported_static_servers
    for name in _SERVER_LISTS:
        if most is not None and len(changes.get(name, ())) > most:
            raise EdgeError(Code.INVALID_ARGUMENT, f"{name} takes at most {most} servers on this camera.")


def _why_unused(client: Json, changes: Json) -> str | None:
    """Where what was stored does not set the clock as the caller will expect."""
    in_use = "staticNTSKEServers" if client.get("NTSEnabled") else "staticServers"
    named = [name for name in _SERVER_LISTS if changes.get(name)]
    if not client["enabled"]:
        return "The servers are not in use: enabled is false." if named else None
    if named and in_use not in named:
        return f"{named[0]} is not in use: as NTSEnabled stands, the camera uses {in_use}."
    if in_use == "staticServers" and client.get("serversSource") == "DHCP":
        return "With serversSource DHCP, staticServers is used only if DHCP names no server." if named else None
    return None if any(client.get(in_use, ())) else f"{in_use} is empty, so the clock cannot synchronise."
