"""The camera's settings, held against common hardening advice."""

import re
from asyncio import ensure_future
from collections.abc import Awaitable

from edgemcp.camera.device.apps import read_apps
from edgemcp.camera.device.certificates import read_web_server
from edgemcp.camera.device.timekeeping import read_ntp
from edgemcp.camera.health.findings import Finding, Grade, Report, run_checks, unknown
from edgemcp.camera.parts import or_else
from edgemcp.camera.recording.disks import CARD
from edgemcp.camera.recording.storage import read_disks
from edgemcp.errors import Code, EdgeError
from edgemcp.vapix.client import Camera
from edgemcp.vapix.dialects.rest_api import RestApi
from edgemcp.vapix.dialects.xml_api import XmlApi
from edgemcp.vapix.parameters.param_cgi import Listing, list_parameters
from edgemcp.vapix.shapes import flag, misshapen

_FIREWALL = RestApi("firewall", 1)
_APP_POLICY = XmlApi("/axis-cgi/applications/config.cgi", "POST")

# Check: the parameter, the value wanted, the value not wanted, and the advice.
_SWITCHES = {
    "ssh": ("Network.SSH.Enabled", "no", "yes", "Switch SSH off unless you are troubleshooting."),
    "anonymous_viewing": ("System.BoaProtViewer", "password", "anonymous", "Require a login to view video."),
    "anonymous_rtsp": ("Network.RTSP.ProtViewer", "password", "anonymous", "Require a login for RTSP."),
    "anonymous_ptz": ("PTZ.BoaProtPTZOperator", "password", "anonymous", "Require a login to steer the camera."),
    "upnp": ("Network.UPnP.Enabled", "no", "yes", "Switch UPnP off."),
    "bonjour": ("Network.Bonjour.Enabled", "no", "yes", "Switch Bonjour off once the camera is installed."),
    "zeroconf": ("Network.ZeroConf.Enabled", "no", "yes", "Switch the link-local address off."),
    "ws_discovery": ("WebService.DiscoveryMode.Discoverable", "no", "yes", "Switch it off unless a VMS needs it."),
    "password_throttling": (
        "System.PreventDoSAttack.ActivatePasswordThrottling",
        "on",
        "off",
        "Switch on the protection against brute-force attacks.",
    ),
    "web_interface": ("System.WebInterfaceDisabled", "yes", "no", "Disable it if a VMS manages the camera."),
}
_POLICIES = [f"System.BoaGroupPolicy.{role}" for role in ("admin", "operator", "viewer")]
_SNMP = [f"SNMP.{name}" for name in ("Enabled", "V1", "V2c")]
_SYSLOG = "API.RemoteSyslog1"
_FILTER = "Network.Filter.Enabled"
# By name, since the whole SNMP group would bring the communities along.
_NAMES = [*(row[0] for row in _SWITCHES.values()), "HTTPS.Enabled", *_POLICIES, *_SNMP, _SYSLOG, _FILTER]


async def check_hardening(camera: Camera) -> Report:
    listing = ensure_future(list_parameters(camera, *_NAMES))
    findings = await run_checks(
        **{check: _switch(check, listing) for check in _SWITCHES},
        https_only=_https(camera, listing),
        snmp=_snmp(listing),
        remote_syslog=_syslog(listing),
        firewall=or_else(_firewall(camera), lambda: _address_filter(listing)),
        unsigned_apps_allowed=_app_policy(camera),
        app_signatures=_signatures(camera),
        sd_card_encryption=_encryption(camera),
        ntp=_ntp(camera),
    )
    return Report(findings)


def _judged(check: str, summary: str, advice: str, *, is_good: bool) -> list[Finding]:
    return [Finding(check, Grade.OK, summary) if is_good else Finding(check, Grade.WARNING, summary, advice)]


async def _values(listing: Awaitable[Listing], *names: str) -> list[str]:
    values = (await listing).values
    if lacking := [name for name in names if name not in values]:
        raise EdgeError(Code.NOT_SUPPORTED, f"The camera has no parameter {', '.join(lacking)}.")
    return [values[name] for name in names]


async def _switch(check: str, listing: Awaitable[Listing]) -> list[Finding]:
    name, wanted, unwanted, advice = _SWITCHES[check]
    (value,) = await _values(listing, name)
    if value.lower() not in (wanted, unwanted):
        raise misshapen(f"{name} is {value!r}")
    return _judged(check, f"{name} is {value}.", advice, is_good=value.lower() == wanted)


async def _https(camera: Camera, listing: Awaitable[Listing]) -> list[Finding]:
    async def from_web_server() -> list[str]:
        policies = (await read_web_server(camera)).iterfind("{*}ConnectionPolicies/*")
        return [(policy.text or "").strip() for policy in policies]

    (enabled,) = await _values(listing, "HTTPS.Enabled")
    advice = "Allow only HTTPS, once every client uses it."
    if not flag(enabled, "HTTPS.Enabled"):
        return _judged("https_only", "HTTPS is off.", advice, is_good=False)
    policies = {policy.lower() for policy in await or_else(_values(listing, *_POLICIES), from_web_server)}
    if not policies or not policies <= {"http", "https", "both", "httpandhttps"}:
        raise misshapen(f"the connection policy is {sorted(policies)}")
    only = policies == {"https"}
    return _judged("https_only", "Only HTTPS is allowed." if only else "Plain HTTP is allowed.", advice, is_good=only)


async def _snmp(listing: Awaitable[Listing]) -> list[Finding]:
    enabled, *old = map(flag, await _values(listing, *_SNMP), _SNMP)
    summary = f"SNMP is on, {'with v1 or v2c' if any(old) else 'without v1 and v2c'}." if enabled else "SNMP is off."
    return _judged("snmp", summary, "Use only v3, or switch SNMP off.", is_good=not (enabled and any(old)))


async def _syslog(listing: Awaitable[Listing]) -> list[Finding]:
    (enabled,) = await _values(listing, f"{_SYSLOG}.Enabled")
    servers = [
        await _values(listing, name, f"{name.removesuffix('Address')}Protocol")
        for name, address in (await listing).values.items()
        if re.fullmatch(rf"{_SYSLOG}\.Server\d+\.Address", name) and address.strip()
    ]
    advice = "Send logs to a server, and only over TLS."
    if not flag(enabled, f"{_SYSLOG}.Enabled") or not servers:
        return _judged("remote_syslog", "No remote syslog server is in use.", advice, is_good=False)
    summary = f"Logs go to {' and '.join(f'{address} over {protocol}' for address, protocol in servers)}."
    return _judged("remote_syslog", summary, advice, is_good=all(protocol == "TLS" for _, protocol in servers))


async def _firewall(camera: Camera) -> list[Finding]:
    advice = "Allow the hosts that need the camera, and drop all others by default."
    if not flag(str(await _FIREWALL.read(camera, "activated")), "activated"):
        return _judged("firewall", "The firewall is off.", advice, is_good=False)
    policy = await _FIREWALL.read(camera, "conf", "rules", "activeDefaultPolicy")
    if policy not in ("ACCEPT", "DROP"):
        raise misshapen(f"the firewall's default policy is {policy!r}")
    return _judged("firewall", f"The firewall is on; its default is {policy}.", advice, is_good=policy == "DROP")


async def _address_filter(listing: Awaitable[Listing]) -> list[Finding]:
    """What older firmware has in place of the firewall."""
    (enabled,) = await _values(listing, _FILTER)
    if flag(enabled, _FILTER):
        return [unknown("firewall", "The IP address filter is on, but its rules were not checked.")]
    return _judged("firewall", "The IP address filter is off.", "Allow only the hosts that need it.", is_good=False)


async def _app_policy(camera: Camera) -> list[Finding]:
    query = {"action": "get", "name": "AllowUnsigned"}
    found = await _APP_POLICY.read(camera, query, expect="param[@name='AllowUnsigned']")
    allowed = flag(found.get("value"), "AllowUnsigned")
    summary = f"Unsigned apps {'can' if allowed else 'cannot'} be installed."
    return _judged("unsigned_apps_allowed", summary, "Disallow them under System > Apps.", is_good=not allowed)


async def _signatures(camera: Camera) -> list[Finding]:
    apps = {app["Name"]: app.get("SignatureStatus") for app in await read_apps(camera)}
    doubtful = [name for name, status in apps.items() if status not in ("Signed", None)]
    if not doubtful and None in apps.values():
        return [unknown("app_signatures", "The camera does not say which apps are signed.")]
    summary = f"Not known to be signed: {', '.join(doubtful)}." if doubtful else "No app lacks a signature."
    return _judged("app_signatures", summary, "Remove those that you do not trust.", is_good=not doubtful)


async def _encryption(camera: Camera) -> list[Finding]:
    disks = await read_disks(camera)
    cards = [disk for disk in disks if disk["diskid"].startswith(CARD) and disk["status"] != "disconnected"]
    plain = [card["diskid"] for card in cards if not flag(card.get("diskencrypted"), "diskencrypted")]
    summary = f"Not encrypted: {', '.join(plain)}." if plain else "It is encrypted." if cards else "There is no card."
    return _judged("sd_card_encryption", summary, "Encrypt it, which erases its recordings.", is_good=not plain)


async def _ntp(camera: Camera) -> list[Finding]:
    ntp = await read_ntp(camera)
    advice = "Synchronise with two or more servers."
    if not ntp.enabled:
        return _judged("ntp", "NTP is off.", advice, is_good=False)
    if ntp.synced is None:
        return [unknown("ntp", "NTP is on, but the camera does not say whether it has synchronised.")]
    summary = f"NTP has {'' if ntp.synced else 'not '}synchronised. Servers: {', '.join(ntp.servers) or 'none'}."
    return _judged("ntp", summary, advice, is_good=ntp.synced and len(ntp.servers) > 1)
