"""The certificate store, and the certificate that the web server uses."""

from datetime import UTC, datetime, timedelta
from functools import lru_cache
from xml.etree.ElementTree import Element

from edgemcp.simulator.rest import RestApi
from edgemcp.simulator.wire import element

_ISSUER = "Simulated CA"


class Certificates(RestApi):
    """Its state holds the expiry of each certificate by alias; the PEM is made from that."""

    rest_id = "cert"
    item_keys = ("alias",)

    def install(self) -> None:
        today = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
        never = datetime(9999, 12, 31, 23, 59, 59, tzinfo=UTC)
        self.state = {
            "certificates": {"Axis device ID ECC-P256 (802.1AR)": never, "Web server": today + timedelta(days=200)},
            "ca_certificates": {_ISSUER: today + timedelta(days=3000)},
            "https": "Web server",
        }

    def tree(self) -> object:
        return {
            kind: [{"alias": alias, "certificate": _pem(alias, end)} | more for alias, end in self.state[kind].items()]
            for kind, more in (("certificates", {"keystore": "SE0"}), ("ca_certificates", {}))
        }

    def web_server(self) -> Element:
        policy = {"http": "Http", "https": "Https", "both": "HttpAndHttps"}
        admin = policy[self.device.parameters.values.get("System.BoaGroupPolicy.admin", "both")]
        return element(
            "aweb:Configuration",
            element("aweb:Tls", "true" if self.device.parameters["HTTPS.Enabled"] == "yes" else "false"),
            element("aweb:ConnectionPolicies", element("aweb:Admin", admin)),
            element("aweb:CertificateSet", element("acert:Certificates", element("acert:Id", self.state["https"]))),
        )


@lru_cache(maxsize=32)
def _pem(subject: str, end: datetime) -> str:
    # Slow to import, and few calls need it.
    from cryptography import x509  # noqa: PLC0415
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey  # noqa: PLC0415
    from cryptography.hazmat.primitives.serialization import Encoding  # noqa: PLC0415

    key = Ed25519PrivateKey.generate()
    issuer, name = (x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, text)]) for text in (_ISSUER, subject))
    start = datetime(2020, 1, 1, tzinfo=UTC)
    builder = x509.CertificateBuilder(issuer, name, key.public_key(), x509.random_serial_number(), start, end)
    return builder.sign(key, None).public_bytes(Encoding.PEM).decode()
