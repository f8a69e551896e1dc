"""The operator's settings and the file that holds them."""

import hashlib
import hmac
import json
import logging
import os
import tempfile
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from edgemcp.access import Level
from edgemcp.address import parse_origin
from edgemcp.errors import Code, EdgeError

log = logging.getLogger(__name__)

FORMAT_VERSION = 1
SHORTEST_TOKEN = 16


def _address(text: str) -> str:
    try:
        if text.strip():
            parse_origin(text)
    except EdgeError as error:
        raise ValueError(error.message) from error
    return text.strip()


def _hash(token: str) -> str:
    return token and hashlib.sha256(token.encode(errors="replace")).hexdigest()


class Settings(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, frozen=True, extra="allow", str_max_length=1000)

    vapix_host: Annotated[str, AfterValidator(_address)] = ""
    vapix_user: Annotated[str, Field(pattern=r"^[^:\x00-\x1f]*$")] = ""
    vapix_pass: Annotated[str, Field(repr=False)] = ""
    access_level: Level = Level.OPERATE
    direct_port_enabled: bool = False
    direct_port: Annotated[int, Field(ge=1, le=65535)] = 8000
    bearer_token_hash: Annotated[str, Field(pattern=r"^[0-9a-f]*$")] = ""
    allowed_hosts: Annotated[list[Annotated[str, AfterValidator(_address)]], Field(max_length=50)] = []
    theme: Literal["light", "dark"] = "light"

    def public(self) -> dict[str, Any]:
        shown = set(type(self).model_fields) - {"vapix_pass", "bearer_token_hash"}
        flags = {"hasVapixPass": bool(self.vapix_pass), "hasBearerToken": bool(self.bearer_token_hash)}
        return self.model_dump(mode="json", by_alias=True, include=shown) | flags

    def accepts_token(self, token: str) -> bool:
        return bool(token) and hmac.compare_digest(_hash(token), self.bearer_token_hash)

    def changed(self, changes: dict[str, Any]) -> "Settings":
        """These settings with what an administrator sent. Raises if any of it is wrong."""
        known = {*self.public(), "vapixPass", "bearerToken"}
        if unknown := sorted(changes.keys() - known):
            raise EdgeError(Code.INVALID_ARGUMENT, f"Unknown setting: {', '.join(unknown)}.")
        # An empty secret keeps the stored one, and the has... flags only report, so a form can post back what it got.
        changes = {
            key: value
            for key, value in changes.items()
            if not key.startswith("has") and not (key in ("vapixPass", "bearerToken") and value == "")
        }
        if "bearerToken" in changes:
            changes["bearerTokenHash"] = _hash(_checked_token(changes.pop("bearerToken")))
        new = _validated(self.model_dump(mode="json", by_alias=True) | changes)
        if new.vapix_host != self.vapix_host and "vapixPass" not in changes:
            # Otherwise the next request would hand the stored password to whoever was named.
            return new.model_copy(update={"vapix_pass": ""})
        return new


def _checked_token(token: object) -> str:
    if isinstance(token, str) and len(token) >= SHORTEST_TOKEN and all("!" <= letter <= "~" for letter in token):
        return token
    raise EdgeError(Code.INVALID_ARGUMENT, f"bearerToken: at least {SHORTEST_TOKEN} ASCII characters, no spaces.")


def _validated(values: object) -> Settings:
    if isinstance(values, dict) and isinstance(values.get("directPort"), bool):
        raise EdgeError(Code.INVALID_ARGUMENT, "directPort: Input should be a number from 1 to 65535.")
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}" for problem in error.errors())
        raise EdgeError(Code.INVALID_ARGUMENT, "; ".join(problems)) from None


def _parse(content: bytes) -> Settings:
    values = json.loads(content)
    if not isinstance(values, dict):
        raise EdgeError(Code.INVALID_ARGUMENT, "it is not a JSON object")
    if (version := values.pop("formatVersion", FORMAT_VERSION)) != FORMAT_VERSION:
        raise EdgeError(Code.INVALID_ARGUMENT, f"its format version {version!r} is from a later release")
    # The Node server's file has no version, and holds the token itself.
    if token := values.pop("bearerToken", None):
        values["bearerTokenHash"] = _hash(str(token))
    return _validated({key: value for key, value in values.items() if value is not None})


class SettingsStore:
    """settings.json. A change by another process or an editor is seen at the next use."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "settings.json"
        self.problem: str | None = None
        self._settings = Settings()
        self._stamp: object = None

    @property
    def current(self) -> Settings:
        try:
            status = self.path.stat()
            if (stamp := (status.st_ino, status.st_mtime_ns, status.st_size)) != self._stamp:
                self._stamp = stamp
                self._settings, self.problem = _parse(self.path.read_bytes()), None
        except FileNotFoundError:
            self._settings, self._stamp, self.problem = Settings(), None, None
        except (OSError, ValueError, RecursionError, EdgeError) as error:
            problem = f"settings.json cannot be used ({error}). Until settings are saved again, access is read-only."
            if problem != self.problem:
                log.warning(problem)
            self._settings, self.problem = _validated({"accessLevel": Level.READONLY}), problem
        return self._settings

    def save(self, settings: Settings) -> None:
        """Replace the file atomically. A damaged one is kept beside it."""
        content = {"formatVersion": FORMAT_VERSION} | settings.model_dump(mode="json", by_alias=True)
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        handle, draft = tempfile.mkstemp(dir=self.path.parent, prefix=".settings-")
        try:
            with os.fdopen(handle, "w", encoding="ascii") as file:
                json.dump(content, file, indent=2)
                file.flush()
                os.fsync(file.fileno())
            if self.problem:
                os.link(self.path, self.path.with_name(f"settings.damaged{Path(draft).name.removeprefix('.settings')}"))
            Path(draft).replace(self.path)
        finally:
            Path(draft).unlink(missing_ok=True)
