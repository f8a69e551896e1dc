"""The camera's side of Digest and Basic login."""

import base64
import hashlib
import secrets
from dataclasses import dataclass, field
from urllib.request import parse_http_list, parse_keqv_list

from aiohttp import web

from edgemcp.simulator.wire import html_reply

SCHEMES = ("MD5", "MD5-sess", "SHA-256", "SHA-256-sess", "Basic")
_REALM = "AXIS_SIMULATOR"


@dataclass
class Login:
    user: str = "root"
    password: str = "demo-camera-password"  # noqa: S105 - the simulator's published login
    schemes: tuple[str, ...] | None = None
    """The challenges offered, in order. By default those of AXIS OS: Digest MD5 over HTTP, Basic over HTTPS."""
    nonce_per_challenge: bool = False
    """Every challenge voids the nonce before it."""
    failures: int = 0
    """How many requests brought wrong credentials."""
    nonce: str = field(default_factory=secrets.token_hex)

    def refusal(self, request: web.Request) -> web.Response | None:
        """The 401 for this request, or None if it is logged in."""
        scheme, _, credentials = request.headers.get("Authorization", "").partition(" ")
        if scheme == "Basic" and "Basic" in self._offered(request):
            if credentials == base64.b64encode(f"{self.user}:{self.password}".encode()).decode():
                return None
        elif scheme == "Digest":
            fields = parse_keqv_list([pair for pair in parse_http_list(credentials) if pair.partition("=")[2]])
            if self._is_right_digest(request, fields):
                return None if fields["nonce"] == self.nonce else self.challenge(request, stale=True)
        self.failures += bool(scheme)
        return self.challenge(request)

    def challenge(self, request: web.Request, *, stale: bool = False) -> web.Response:
        if self.nonce_per_challenge:
            self.nonce = secrets.token_hex()
        response = html_reply(401, "401 Unauthorized")
        for scheme in self._offered(request):
            digest = f'Digest realm="{_REALM}", nonce="{self.nonce}", algorithm={scheme}, qop="auth"'
            header = f'Basic realm="{_REALM}"' if scheme == "Basic" else digest + (", stale=true" if stale else "")
            response.headers.add("WWW-Authenticate", header)
        return response

    def _offered(self, request: web.Request) -> tuple[str, ...]:
        return self.schemes or (("Basic",) if request.secure else ("MD5",))

    def _is_right_digest(self, request: web.Request, fields: dict[str, str]) -> bool:
        algorithm = fields.get("algorithm", "MD5")
        if algorithm not in self._offered(request) or not fields.keys() >= {"nonce", "nc", "cnonce", "response"}:
            return False

        def digest(*parts: str) -> str:
            name = "md5" if algorithm.startswith("MD5") else "sha256"
            return hashlib.new(name, ":".join(parts).encode()).hexdigest()

        secret = digest(self.user, _REALM, self.password)
        if algorithm.endswith("-sess"):
            secret = digest(secret, fields["nonce"], fields["cnonce"])
        target = digest(request.method, request.raw_path)
        expected = digest(secret, fields["nonce"], fields["nc"], fields["cnonce"], "auth", target)
        return fields.get("username") == self.user and fields["response"] == expected
