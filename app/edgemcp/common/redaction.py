"""Keeps secrets out of results, errors and the log."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import Any

from pydantic import BaseModel

MASK = "***"
SHORTEST_TRACEABLE = 8
"""A shorter secret is not searched for in ordinary text, where "pass" or "root" would garble true values."""

# Tokens that are no secret: ONVIF's ids, and a web server setting.
_IDS = ("source", "configuration", "template", "profile", "preset", "relay", "input", "output", "job", "httpserver")
_SENSITIVE = (
    r"(?:password|passwd|passphrase|pwd|(?<![a-z])pass|(?-i:Pass)|secret|community|credentials?|authorization"
    r"|(?:private|shared|access|stream|api|secret|license|licence)[_-]?key|psk|(?<![a-z])sas"
    rf"|token{''.join(f'(?<!{kind}token)' for kind in _IDS)})"
)
# Parameters in which apps keep whole configurations, stream keys included.
_APP_SECRETS = r"camstreamer\.(?:streamlist|signature)|camoverlay\.services"
_SECRET_NAME = re.compile(rf"(?:{_SENSITIVE}s?|{_APP_SECRETS})\d*$", re.IGNORECASE)
_IN_TEXT = (
    re.compile(r"(://[^/\s:@]{0,200}:)[^/\s]{1,200}(?=@)"),
    re.compile(r"((?i:authorization)\W{1,4}(?:Basic|Bearer) )\S+"),
    re.compile(rf"""({_SENSITIVE}["']?[ \t]{{0,40}}[=:][ \t]?")(?:[^"\\\n]|\\.)+""", re.IGNORECASE),
    re.compile(rf"""({_SENSITIVE}=)[^\s&"<]+""", re.IGNORECASE),
)
_SIGNS = re.compile(r"@|pass|pwd|secret|commun|credent|author|key|psk|sas|token")
"""Each of those needs one of these, which is many times quicker to look for."""
_BARE_LOGIN = re.compile(r"^([^/\s:@]{1,200}:)[^/\s]{1,200}(?=@)")
"""A proxy's address may lack its scheme."""
_AFTER_HOST = re.compile(r"(?<![:/])([/?#]).+", re.DOTALL)
"""A webhook's path or query is often its token."""
# Forms in configuration files and command lines. In prose they would garble true values.
_SETTING = re.compile(r"^([ \t]{0,40}([\w.-][\w .-]{0,80}+)[=:][ \t]{0,40}+)(?!\")[^\r\n]+", re.MULTILINE)
_SECRET_ATTRIBUTE = rf'name="[\w.-]{{0,80}}?{_SENSITIVE}"'
_IN_DUMP = (
    re.compile(rf"({_SENSITIVE}>)[^<\s][^<\n]{{0,4000}}+(?=</)", re.IGNORECASE),
    re.compile(rf'({_SECRET_ATTRIBUTE} value=")[^"\n]+', re.IGNORECASE),
    re.compile(rf'(value=")[^"\n]++(?=" {_SECRET_ATTRIBUTE})', re.IGNORECASE),
    re.compile(rf"( --?[\w-]{{0,40}}?{_SENSITIVE} )[^\s-]\S*", re.IGNORECASE),
    re.compile(r"((?i:proxy)[=: \t\"]{1,40}[^\s:/@]{1,200}:)[^/\s]{1,200}(?=@)"),
    re.compile(r"(BEGIN [A-Z ]{0,20}PRIVATE KEY-----\s)[A-Za-z0-9+/=\s]+"),
)


@lru_cache(maxsize=8192)
def is_secret_name(name: str) -> bool:
    return _SECRET_NAME.search(name[-40:]) is not None


def redact_text(text: str, secrets: Collection[str] = ()) -> str:
    for secret in secrets:
        if len(secret) >= SHORTEST_TRACEABLE:
            text = text.replace(secret, MASK)
    if ("=" in text or ":" in text) and _SIGNS.search(text.casefold()):
        for pattern in _IN_TEXT:
            text = pattern.sub(rf"\g<1>{MASK}", text)
    return text


def redact_dump(text: str, secrets: Collection[str] = ()) -> str:
    """For a dump of settings, such as the server report."""
    text = _SETTING.sub(lambda line: line[1] + MASK if is_secret_name(line[2].rstrip()) else line[0], text)
    for pattern in _IN_DUMP:
        text = pattern.sub(rf"\g<1>{MASK}", text)
    return redact_text(text, secrets)


def redact(value: Any, secrets: Collection[str] = (), name: str = "") -> Any:
    """A copy of a JSON value, with text masked that has a secret's name, shape or one of these values."""
    if isinstance(value, dict):
        return {key: redact(member, secrets, str(key)) for key, member in value.items()}
    if isinstance(value, list | tuple):
        return [redact(item, secrets, name) for item in value]
    if isinstance(value, str) and value:
        if name.lower().endswith("proxy"):
            value = _BARE_LOGIN.sub(rf"\g<1>{MASK}", value)
        if name.lower() == "webhookurl":
            value = _AFTER_HOST.sub(rf"\g<1>{MASK}", value)
        return MASK if is_secret_name(name) else redact_text(value, secrets)
    return value


def secrets_in(value: Any, name: str = "") -> Iterator[str]:
    """The texts under secret names, which a camera may repeat in an error."""
    if isinstance(value, dict | BaseModel):
        for key, member in dict(value).items():
            yield from secrets_in(member, str(key))
    elif isinstance(value, list):
        for item in value:
            yield from secrets_in(item, name)
    elif isinstance(value, str) and is_secret_name(name):
        yield value
