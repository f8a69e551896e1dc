"""Agent keys. A key is shown once and only its hash is stored; it is random enough to need no slow hash."""

import hmac
import ipaddress
import secrets
import sqlite3
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Annotated, Any

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, StrictBool, StringConstraints, field_validator
from pydantic.alias_generators import to_camel

from edgemcp.access import Grant, Level
from edgemcp.common.times import format_local
from edgemcp.errors import Code, EdgeError
from edgemcp.net.address import ip_address
from edgemcp.settings import hash_token, validated
from edgemcp.storage.clock import Clock
from edgemcp.storage.database import Database

MAX_KEYS = 100
BEARER_TOKEN = "bearerToken"  # noqa: S105 - a name
"""The key that the setting of that name stands for."""
_USE_NOTED_EVERY = 60


class KeyPolicy(BaseModel):
    """What an administrator says about a key."""

    model_config = ConfigDict(alias_generator=to_camel, extra="forbid", frozen=True)

    name: Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[^\x00-\x1f]+$", max_length=64)]
    level: Level = Level.READONLY
    tools: Annotated[tuple[str, ...], Field(max_length=500)] = ()
    """Tools and toolsets; none means all."""
    networks: Annotated[tuple[str, ...], Field(max_length=50)] = ()
    expires: AwareDatetime | None = None
    withhold_images: StrictBool = False
    devices: Annotated[tuple[str, ...], Field(max_length=2000)] = ()
    tags: Annotated[tuple[str, ...], Field(max_length=100)] = ()
    """In a fleet, the cameras with these names or tags; with neither, all."""

    @field_validator("networks")
    @classmethod
    def _ranges(cls, networks: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(str(ipaddress.ip_network(network.strip(), strict=False)) for network in networks)

    def objection_to(self, address: str | None, now: float) -> str | None:
        if self.expires and self.expires.timestamp() <= now:
            return "This key has expired."
        client = ip_address(address or "")
        client = getattr(client, "ipv4_mapped", None) or client
        if self.networks and not (client and any(client in ipaddress.ip_network(each) for each in self.networks)):
            return f"This key may not be used from {address}."
        return None


class StoredKey(KeyPolicy):
    """As in an export."""

    hash: Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]


def _folded(names: Iterable[str]) -> frozenset[str]:
    return frozenset(name.strip().casefold() for name in names)


def _policy_of(row: sqlite3.Row) -> KeyPolicy | None:
    try:
        return KeyPolicy.model_validate_json(row["terms"])
    except ValueError:
        return None


def _shown(row: sqlite3.Row) -> dict[str, Any]:
    """A damaged key shows as expired, so that it can be revoked."""
    if terms := _policy_of(row):
        return terms.model_dump(mode="json", by_alias=True)
    blank = KeyPolicy(name="damaged").model_dump(mode="json", by_alias=True)
    return blank | {"name": row["name"], "expires": format_local(row["created"]), "damaged": True}


class KeyRefusedError(EdgeError):
    def __init__(self, message: str, name: str | None = None) -> None:
        super().__init__(Code.PERMISSION_DENIED, message)
        self.name = name


class Keys:
    def __init__(
        self, store: Database, clock: Clock, scopes: Collection[str], site: Mapping[str, Sequence[str]]
    ) -> None:
        self._site = site
        self._store = store
        self._clock = clock
        self._scopes = scopes

    async def admit(self, tokens: Sequence[str], address: str | None) -> Grant:
        """Read afresh for every request, so a revoked key fails on its next."""
        rows = await self._rows()
        digests = [hash_token(token) for token in tokens]
        matches = [row for row in rows for digest in digests if hmac.compare_digest(digest, row["hash"])]
        if not matches:
            raise KeyRefusedError("This key is not valid.")
        return await self._grant(matches[0], address)

    async def current(self, key_id: str, address: str | None) -> Grant:
        """What a key that was admitted earlier allows at this moment. Raises if it would be refused."""
        row = next((row for row in await self._rows() if row["hash"].startswith(key_id)), None)
        if row is None:
            raise KeyRefusedError("The key has been revoked.")
        return await self._grant(row, address)

    async def _grant(self, row: sqlite3.Row, address: str | None) -> Grant:
        if (terms := _policy_of(row)) is None:
            raise KeyRefusedError("This key's record is damaged. The administrator has to make a new key.", row["name"])
        if objection := terms.objection_to(address, self._clock.latest()):
            if terms.expires:
                await self._clock.remember_passing(terms.expires.timestamp())
            raise KeyRefusedError(objection, terms.name)
        if not 0 <= self._clock.now() - (row["last_used"] or 0) < _USE_NOTED_EVERY:
            used = (self._clock.now(), address, row["hash"])
            with suppress(EdgeError):  # A full disk must not lock clients out.
                await self._store.run(
                    lambda db: db.execute("UPDATE keys SET last_used=?, last_address=? WHERE hash=?", used)
                )
        rights = (terms.level, frozenset(terms.tools), terms.withhold_images)
        return Grant(terms.name, row["hash"][:16], *rights, _folded(terms.devices), _folded(terms.tags))

    async def listed(self) -> list[dict[str, Any]]:
        return [
            _shown(row)
            | {"created": format_local(row["created"]), "lastUsed": row["last_used"] and format_local(row["last_used"])}
            | {"lastAddress": row["last_address"]}
            for row in await self._rows()
        ]

    async def exported(self) -> list[dict[str, Any]]:
        return [_shown(row) | {"hash": row["hash"]} for row in await self._rows() if _policy_of(row)]

    async def create(self, request: object, ceiling: Level) -> str:
        """Returns the key itself, for the only time."""
        terms = validated(KeyPolicy, request)
        if not ceiling.allows(terms.level):
            raise EdgeError(Code.INVALID_ARGUMENT, f"A key cannot be above the camera's level, which is '{ceiling}'.")
        if unknown := [name for name in terms.tools if name not in self._scopes]:
            raise EdgeError(Code.INVALID_ARGUMENT, f"tools: there is no tool or toolset {unknown[0][:80]!r}.")
        tags = (tag for tags in self._site.values() for tag in tags)
        for what, named, known in (("devices", terms.devices, self._site), ("tags", terms.tags, tags)):
            if strays := _folded(named) - _folded(known):
                raise EdgeError(Code.INVALID_ARGUMENT, f"{what}: no camera of a fleet here has {min(strays)[:80]!r}.")
        if terms.expires and terms.expires.timestamp() <= self._clock.latest():
            raise EdgeError(Code.INVALID_ARGUMENT, "expires: that time has passed.")
        token = f"emcp_{secrets.token_urlsafe(32)}"
        await self._save([(terms, hash_token(token))], "INSERT")
        return token

    async def restore(self, keys: Sequence[StoredKey]) -> None:
        """Adds the keys, in place of any with the same name or hash."""
        await self._save([(key, key.hash) for key in keys], "REPLACE")

    async def adopt_bearer_token(self, digest: str) -> None:
        """It may do whatever the camera's level allows, as the single token always could."""
        await self._save([(KeyPolicy(name=BEARER_TOKEN, level=Level.FULL), digest)], "REPLACE")

    async def revoke(self, name: str) -> None:
        if not await self._store.run(lambda db: db.execute("DELETE FROM keys WHERE name = ?", (name,)).rowcount):
            raise EdgeError(Code.NOT_FOUND, f"There is no key named {name[:80]!r}.")

    async def _rows(self) -> list[sqlite3.Row]:
        return await self._store.run(lambda db: db.execute("SELECT * FROM keys ORDER BY created").fetchall())

    async def _save(self, keys: Sequence[tuple[KeyPolicy, str]], verb: str) -> None:
        rows = [
            (terms.name, digest, terms.model_dump_json(by_alias=True, exclude={"hash"}), self._clock.now())
            for terms, digest in keys
        ]

        def save(db: sqlite3.Connection) -> None:
            db.executemany(f"{verb} INTO keys (name, hash, terms, created) VALUES (?, ?, ?, ?)", rows)
            if db.execute("SELECT count(*) FROM keys").fetchone()[0] > MAX_KEYS:
                raise EdgeError(Code.INVALID_ARGUMENT, f"There can be at most {MAX_KEYS} keys.")

        try:
            await self._store.run(save)
        except sqlite3.IntegrityError:
            raise EdgeError(Code.INVALID_ARGUMENT, "A key of that name exists already.") from None
