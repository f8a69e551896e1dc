"""What in a camera's values is secret or identifies someone, and what a capture says in its place."""

import re
from collections.abc import Callable, Collection
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address

from edgemcp.common.redaction import MASK, is_secret_name, redact_text

_SHORTEST_WORD = 4
"""A shorter name is replaced in its own field only."""
_SAYS_NOTHING = re.compile(r"\**|yes|no|true|false|on|off|none|null|undefined", re.IGNORECASE)
# They identify nobody, and replacing them would garble the camera's own wording.
_COMMON_NAME = re.compile(
    r"root|admin|operator|viewer|anonymous|user|camera|axis|device|video|mqtt|onvif|localhost|localdomain",
    re.IGNORECASE,
)
_COMMON_SECRET = re.compile(rf"{_COMMON_NAME.pattern}|public|private|read|write|pass")

# By the end of a field's dotted name, which starts with the request's path.
_FIELDS = {
    "secret": r"key|(?:access)?key_?id|\.auth|signature|mkac(?:kn|ak)|ws_initial_message|output\.?parameters|headers",
    "serial": r"serial_?(?:number|nbr|no)?|engineid",
    "user": r"user(?:_?name)?s?|login|identity|owner|account_?name",
    "host": r"host(?:_?name)?s?|domain(?:_?name)?s?|servers?(?:list)?|address(?:es)?|dnsname|proxy|common_?name",
    "name": r"ssid|\.share|bucket|azure\.container|contact|(?:lp_|list)description|geolocation/get\.cgi\.text",
    # A plate is the item `text` of an event.
    "plate": r"\.lpr(?:_\w+)?|/services\.text|plate(?:_?(?:text|number|ascii|utf8|unicode))?s?",
    "latitude": r"\.lat|latitude",
    "longitude": r"\.lng|\.lon|longitude",
    "version": r"version|firmware|release",
}
_FIELD = re.compile("|".join(rf"(?P<{kind}>(?:{names})\d*$)" for kind, names in _FIELDS.items()), re.IGNORECASE)

_DOMAIN = r"(?:[a-z0-9][a-z0-9-]{0,62}\.){1,8}"
_ENDINGS = "com|net|org|edu|gov|io|cloud|biz|tv|eu|uk|de|fr|se|nl|cz|ch|ca|jp|local|lan|internal|corp"
_SHAPES = {
    "url": r"\b[a-zA-Z][a-zA-Z0-9+]{1,9}://[^\s\"'<>]+",
    "email": rf"(?i:(?<![\w.+-])[\w.+-]{{1,64}}@{_DOMAIN}[a-z]{{2,}})",
    "uuid": r"(?i:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})",
    # Without separators, a MAC address is known by Axis's prefixes.
    "mac": r"(?i:(?<![0-9a-f])[0-9a-f]{2}(?:(?::[0-9a-f]{2}){5}|(?:-[0-9a-f]{2}){5})(?![0-9a-f])"
    r"|(?:00408c|accc8e|b8a44f|e82725)[0-9a-f]{6})",
    "ip": r"(?<![\d.])\d{1,3}(?:\.\d{1,3}){3}(?!\.?\d)"
    r"|(?i:(?<!\w)(?:[0-9a-f]{1,4}:(?=[0-9a-f]{0,4}:)|::)[0-9a-f:]{1,40}(?![\w:]|\.\d))",
    "domain": rf"(?<![\w.-]){_DOMAIN}(?:{_ENDINGS})(?![\w-]|\.\w)",
}
_URL = re.compile(r"(?P<scheme>[^:]+://)(?P<login>[^/]*@)?(?P<host>\[[^]]*\]|[^/:?#]*)(?P<port>:\d+)?(?P<rest>.*)")
_STANDARDS = re.compile(r"(?:www\.|docs\.|schemas\.)?(?:axis\.com|(?:onvif|w3|oasis-open|xmlsoap|json-schema)\.org)")
_PLAIN_PATHS = ("", "/", "/onvif/services", "/vapix/services")
_PLATE_PICTURE = re.compile(r"(?<=action=getImage&name=)[^&\s]+")
_SHAPE = re.compile("|".join(f"(?P<{kind}>{shape})" for kind, shape in _SHAPES.items()))


@lru_cache(maxsize=8192)
def _kind_of(name: str) -> str | None:
    found = _FIELD.search(name[-60:])
    return "secret" if is_secret_name(name) else found.lastgroup if found else None


def hides_number(name: str) -> bool:
    return _kind_of(name) in ("secret", "serial", "latitude", "longitude")


class StandIns:
    """Gives the same original the same stand-in. What `field` has seen, `text` replaces wherever it stands."""

    def __init__(self, secrets: Collection[str] = ()) -> None:
        self._secrets = set(secrets)
        self._numbers: dict[str, dict[str, int]] = {}
        self._words: dict[str, str] = {}
        self._serials: set[str] = set()
        self._pattern: re.Pattern[str] | None = None

    def field(self, name: str, value: str) -> str | None:
        """The stand-in for a value that its name gives away; None where the name says nothing."""
        if _SAYS_NOTHING.fullmatch(value) or value.startswith("com.axis."):
            return value
        for picture in _PLATE_PICTURE.findall(value):  # Its name holds the plate.
            self._trace(picture, f"0/picture{self._number('picture', picture)}.jpg")
        kind = _kind_of(name)
        replace: dict[str | None, Callable[[str], str]] = {
            "secret": self._secret,
            "serial": self._serial,
            "user": lambda users: re.sub(r'[^,"]+', lambda user: self._user(user[0]), users),
            "host": lambda hosts: re.sub(r"[^\s,;]+", lambda host: self._endpoint(host[0]), hosts),
            "name": self._name,
            "plate": lambda plate: self._trace(plate, f"PLATE{self._number('plate', plate.replace(' ', ''))}"),
            # The count of digits before the point tells the unit.
            "latitude": lambda _: "00.0000",
            "longitude": lambda _: "000.0000",
        }
        if kind == "version" and re.fullmatch(r"[\d.]+", value):  # 9.80.2.2 is no address.
            return value
        return replace[kind](value) if kind in replace else None

    def text(self, text: str) -> str:
        if self._pattern is None:
            words = "|".join(map(re.escape, sorted(self._words, key=len, reverse=True))) or "(?!)"
            serials = "|".join(map(re.escape, self._serials)) or "(?!)"
            shapes = _SHAPES | {"serial": f"(?i:{serials})", "word": rf"(?<![^\W_])(?:{words})(?![^\W_])"}
            self._pattern = re.compile("|".join(f"(?P<{kind}>{shape})" for kind, shape in shapes.items()))
        return self._pattern.sub(self._replace, redact_text(text, self._secrets))

    def shapes(self, text: str) -> str:
        """For the name of a member, which a user who happens to be called the same must not change."""
        return _SHAPE.sub(self._replace, text)

    def _replace(self, found: re.Match[str]) -> str:
        replace: dict[str | None, Callable[[str], str]] = {
            "url": self._url,
            "email": lambda email: f"user{self._number('user', email)}@example.invalid",
            "uuid": lambda uuid: f"00000000-0000-4000-8000-{self._number('uuid', uuid):012x}",
            "mac": self._serial,
            "serial": self._serial,
            "ip": lambda address: self._address(address) or address,
            "domain": self._host,
            "word": self._words.__getitem__,
        }
        return replace[found.lastgroup](found[0])

    def _number(self, kind: str, original: str) -> int:
        numbers = self._numbers.setdefault(kind, {})
        return numbers.setdefault(original.lower(), len(numbers) + 1)

    def _trace(self, original: str, stand_in: str) -> str:
        if len(original) >= _SHORTEST_WORD and not original.isdecimal() and original not in self._words:
            self._words[original], self._pattern = stand_in, None
        return stand_in

    def _secret(self, secret: str) -> str:
        if _COMMON_SECRET.fullmatch(secret):
            return MASK
        self._secrets.add(secret)
        return self._trace(secret, MASK)

    def _user(self, user: str) -> str:
        if _COMMON_NAME.fullmatch(user) or user.isdecimal():  # An overlay's identity is a number.
            return user
        return self._trace(user, f"user{self._number('user', user)}")

    def _name(self, name: str) -> str:
        """A share that is called "recordings" must not take that word out of every other reply."""
        stand_in = f"name{self._number('name', name)}"
        return stand_in if name.isalpha() and name.islower() else self._trace(name, stand_in)

    def _serial(self, serial: str) -> str:
        """An Axis serial number is the MAC address, so both get the same digits, each in its own notation."""
        bare = re.sub("[:-]", "", serial)
        if len(bare) >= 8 and bare.lower() not in self._serials:
            self._serials |= {bare.lower(), serial.lower()}
            self._pattern = None
        digits = f"020000{self._number('serial', bare):06X}"
        if len(bare) == 12 and len(serial) == 17:
            digits = serial[2].join(re.findall("..", digits))
        return digits.lower() if serial.islower() else digits

    def _address(self, text: str) -> str | None:
        """None if it is no IP address. Link-local, multicast and IPv6 addresses may derive from the MAC address."""
        try:
            address = ip_address(text)
        except ValueError:
            return None
        if address.is_loopback or address.is_unspecified:
            return text
        if isinstance(address, IPv6Address):
            first = IPv6Address("fe80::" if address.is_link_local else "2001:db8::")
            return str(first + self._number("ip", str(address)))
        if address.is_link_local or address.is_global or address.is_multicast:
            network = "169.254.0.0" if address.is_link_local else "239.0.0.0" if address.is_multicast else "198.18.0.0"
            return str(IPv4Address(network) + self._number("ip", text))
        return text

    def _host(self, host: str) -> str:
        if address := self._address(host.strip("[]")):
            return f"[{address}]" if host.startswith("[") else address
        if _COMMON_NAME.fullmatch(host) or _STANDARDS.fullmatch(host) or not re.search("[a-zA-Z]", host):
            return host
        return self._trace(host, f"host{self._number('host', host)}.invalid")

    def _endpoint(self, text: str) -> str:
        """What stands in a field for hosts: also a URL, a MAC address, a network, or a host with its port."""
        if found := re.fullmatch(r"([\w.-]+)(:\d+)?", text):
            return self._host(found[1]) + (found[2] or "")
        return self.text(text)

    def _url(self, url: str) -> str:
        """Stream keys and the tokens of webhooks are in the path."""
        parts = _URL.fullmatch(url)
        if parts is None or (_STANDARDS.fullmatch(parts["host"]) and not parts["login"]):
            return url
        login = f"user:{MASK}@" if parts["login"] else ""
        rest = parts["rest"] if parts["rest"] in _PLAIN_PATHS else f"/{MASK}"
        return f"{parts['scheme']}{login}{self._host(parts['host'])}{parts['port'] or ''}{rest}"
