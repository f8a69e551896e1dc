"""The camera's certificates. It gives no expiry, so that is read from each PEM."""

from dataclasses import dataclass
from datetime import datetime
from xml.etree.ElementTree import Element

from edgemcp.camera.parts import attempt, unavailable
from edgemcp.common.json import Json
from edgemcp.errors import EdgeError
from edgemcp.vapix.client import Camera
from edgemcp.vapix.dialects.rest_api import RestApi
from edgemcp.vapix.dialects.soap import call_soap
from edgemcp.vapix.shapes import misshapen

EXPIRING_DAYS = 30

_STORE = RestApi("cert", 1)


@dataclass(frozen=True)
class Certificate:
    alias: str
    subject: str
    issuer: str
    valid_from: datetime
    expires: datetime
    used_for_https: bool | None
    """None if that could not be read."""

    def days_left(self, now: datetime) -> int:
        return int((self.expires.timestamp() - now.timestamp()) // 86400)

    def status(self, now: datetime) -> str:
        if self.days_left(now) < 0:
            return "expired"
        if now < self.valid_from:
            return "not_yet_valid"
        return "expiring" if self.days_left(now) < EXPIRING_DAYS else "valid"


async def read_web_server(camera: Camera) -> Element:
    answer = await call_soap(camera, "http://www.axis.com/vapix/ws/webserver", "GetWebServerTlsConfiguration")
    if (configuration := answer.element.find("{*}Configuration")) is None:
        raise misshapen("it has no web server configuration")
    return configuration


async def read_certificates(
    camera: Camera, *, authorities: bool = False
) -> tuple[list[Certificate], list[dict[str, str]]]:
    """The camera's own or the authorities that it trusts, the first to expire first; and what is unavailable."""
    items = await _STORE.read_items(camera, "ca_certificates" if authorities else "certificates", key="alias")
    in_use = [] if authorities else await attempt(_https_aliases(camera))
    problems = [unavailable("used_for_https", in_use)] if isinstance(in_use, EdgeError) else []
    certificates = []
    for item in items:
        try:
            certificates.append(_parse(item, None if isinstance(in_use, EdgeError) else item["alias"] in in_use))
        except EdgeError as error:
            problems.append(unavailable(f"certificate {item['alias']}", error))
    if items and not certificates:
        raise misshapen("none of its certificates can be read")
    return sorted(certificates, key=lambda certificate: certificate.expires), problems


async def _https_aliases(camera: Camera) -> list[str]:
    if (chosen := (await read_web_server(camera)).find("{*}CertificateSet")) is None:
        raise misshapen("it names no certificate set")
    return [(node.text or "").strip() for node in chosen.iterfind("{*}Certificates/{*}Id")]


def _parse(item: Json, used_for_https: bool | None) -> Certificate:
    from cryptography import x509  # noqa: PLC0415 (large, and few calls need it)

    try:
        parsed = x509.load_pem_x509_certificate(str(item.get("certificate")).encode())
        names = parsed.subject.rfc4514_string(), parsed.issuer.rfc4514_string()
    except (ValueError, x509.InvalidVersion):
        raise misshapen(f"{item['alias']!r} is not a certificate in PEM") from None
    return Certificate(item["alias"], *names, parsed.not_valid_before_utc, parsed.not_valid_after_utc, used_for_https)
