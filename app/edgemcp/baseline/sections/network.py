"""The stored network settings. They are only compared. What DHCP gives and the link's state change by themselves."""

from typing import Any

from edgemcp.baseline.section import Items, Section
from edgemcp.camera.device.network import read_network
from edgemcp.common.json import Json, to_text
from edgemcp.common.redaction import masked_url
from edgemcp.vapix.client import Camera
from edgemcp.vapix.shapes import records

# Our name for each setting, and its path in the reply.
_SYSTEM = {
    "host_name_from_dhcp": "hostname.useDhcpHostname",
    "static_host_name": "hostname.staticHostname",
    "dns_from_dhcp": "resolver.useDhcpResolverInfo",
    "static_name_servers": "resolver.staticNameServers",
    "static_search_domains": "resolver.staticSearchDomains",
    "static_domain": "resolver.staticDomainName",
    "no_proxy_for": "globalProxies.noProxy",
}
_PROXIES = {"http_proxy": "globalProxies.httpProxy", "https_proxy": "globalProxies.httpsProxy"}
_INTERFACE = {
    "mac_address": "macAddress",
    "static_state": "staticState",
    "link_mode": "wired.linkMode",
    "ieee_802_1x": "wired.8021X.enabled",
    "ieee_802_1x_mode": "wired.8021X.mode",
    "ipv4": "IPv4.enabled",
    "ipv4_mode": "IPv4.configurationMode",
    "ipv4_link_local": "IPv4.linkLocalMode",
    "static_addresses": "IPv4.staticAddressConfigurations",
    "static_router": "IPv4.staticDefaultRouter",
    "static_if_dhcp_fails": "IPv4.useStaticDHCPFallback",
    "ipv6": "IPv6.enabled",
}


async def _read(camera: Camera) -> Items:
    network = await read_network(camera)
    proxies = {name: masked_url(url) or "" for name, url in _settings(network.get("system"), _PROXIES).items()}
    interfaces = {str(each["name"]): _settings(each, _INTERFACE) for each in records(network["devices"], "name")}
    return {"system": _settings(network.get("system"), _SYSTEM) | proxies} | interfaces


def _settings(data: object, paths: dict[str, str]) -> Json:
    found = {}
    for name, path in paths.items():
        value = data
        for part in path.split("."):
            value = value.get(part) if isinstance(value, dict) else None
        if value is not None:
            found[name] = _as_text(value)
    return found


def _as_text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_as_text, value))
    if isinstance(value, dict):
        return f"{value.get('address')}/{value.get('prefixLength')}"
    return value if isinstance(value, str) else to_text(value)


SECTION = Section("network", dict[str, str], _read)
