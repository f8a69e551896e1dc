"""Finds Axis devices by mDNS, and writes them as an inventory. Nothing but mDNS is sent, so no login can leak."""

import asyncio
from dataclasses import dataclass
from ipaddress import ip_address

import yaml
from yarl import URL
from zeroconf import ServiceStateChange, Zeroconf
from zeroconf.asyncio import AsyncServiceBrowser, AsyncServiceInfo, AsyncZeroconf

from edgemcp.errors import Code, EdgeError

# A device announces several. The first that it has gives its address.
SERVICES = {"_vapix-https._tcp.local.": "https", "_vapix-http._tcp.local.": "http", "_axis-video._tcp.local.": "http"}
MOST_ANNOUNCEMENTS = 6000
PASSWORD_VARIABLE = "CAMERA_PASSWORD"  # noqa: S105 - its name
_RESOLVE_MS = 3000
_HEAD = f"""\
# Found by mDNS. Any device on the network can announce itself, and the fleet sends its login to every address here.
# So remove what you do not know, give each camera a name, and set {PASSWORD_VARIABLE} or put it in the secrets file.
"""


@dataclass(frozen=True)
class Found:
    name: str
    url: URL


@dataclass(frozen=True)
class Discovery:
    devices: list[Found]
    unresolved: list[str]
    """The names of those that were announced and gave no address."""


async def discover(seconds: float, interface: str | None) -> Discovery:
    """Listens for so many seconds, on the interface with this IPv4 address or else on all."""
    announced: dict[str, AsyncServiceInfo] = {}

    def note(zeroconf: Zeroconf, service_type: str, name: str, state_change: ServiceStateChange) -> None:  # noqa: ARG001
        if state_change is not ServiceStateChange.Removed and len(announced) <= MOST_ANNOUNCEMENTS:
            announced[name] = AsyncServiceInfo(service_type, name)

    try:
        listener = AsyncZeroconf(interfaces=[interface]) if interface else AsyncZeroconf()
    except (OSError, RuntimeError) as error:
        raise EdgeError(Code.NOT_CONFIGURED, f"mDNS cannot be used: {error}.", "Check --interface.") from error
    async with listener:
        async with AsyncServiceBrowser(listener.zeroconf, list(SERVICES), handlers=[note]):
            await asyncio.sleep(seconds)
        if len(announced) > MOST_ANNOUNCEMENTS:
            raise EdgeError(Code.BAD_REPLY, f"There are over {MOST_ANNOUNCEMENTS} announcements.", "Give --interface.")
        await asyncio.gather(*(each.async_request(listener.zeroconf, _RESOLVE_MS) for each in announced.values()))
    return _one_each(list(announced.values()))


def _one_each(announced: list[AsyncServiceInfo]) -> Discovery:
    by_host: dict[str | None, Found] = {}
    for each in sorted(announced, key=lambda each: (list(SERVICES).index(each.type), each.name)):
        # A camera also has a link-local address, which a PC can seldom reach.
        addresses = sorted(map(ip_address, each.parsed_addresses()), key=lambda one: (one.is_link_local, one.version))
        if addresses and each.port:
            url = URL.build(scheme=SERVICES[each.type], host=str(addresses[0]), port=each.port)
            by_host.setdefault(each.server_key, Found(_name_of(each), url))
    unresolved = {_name_of(each) for each in announced} - {each.name for each in by_host.values()}
    unresolved -= {_name_of(each) for each in announced if each.server_key in by_host}
    return Discovery(
        sorted(by_host.values(), key=lambda each: (each.name.casefold(), str(each.url))), sorted(unresolved)
    )


def _name_of(announced: AsyncServiceInfo) -> str:
    """The name comes from the network, so it may hold anything."""
    return (
        " ".join("".join(letter if letter.isprintable() else " " for letter in announced.get_name()).split())
        or "Camera"
    )


def as_inventory(devices: list[Found], user: str) -> str:
    names, cameras = set[str](), []
    for device in devices:
        name, number = device.name, 1
        while name.casefold() in names:
            name = f"{device.name} ({(number := number + 1)})"
        names.add(name.casefold())
        cameras.append({"name": name, "url": str(device.url), "user": user, "password_env": PASSWORD_VARIABLE})
    return _HEAD + yaml.safe_dump({"cameras": cameras}, sort_keys=False, allow_unicode=True)
