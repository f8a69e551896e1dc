"""The camera as the dialects see it."""

import time
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar, cast

from yarl import URL

from edgemcp.address import is_loopback
from edgemcp.errors import Code, EdgeError
from edgemcp.vapix.connection import Connection, Target, TurnedAwayError
from edgemcp.vapix.exchange import Reply, Request
from edgemcp.vapix.never_write import refuse_protected_writes
from edgemcp.vapix.service_account import ServiceAccount

T = TypeVar("T")

REMEMBER_SECONDS = 300


class Camera:
    """`typed` is asked before every request, so a changed address or login applies at once.

    With a service account, EdgeMCP runs on this camera, and the typed login serves where that account fails.
    """

    def __init__(self, typed: Callable[[], Target | None], service_account: ServiceAccount | None = None) -> None:
        self._typed = typed
        self._service_account = service_account
        self._connection: Connection | None = None
        self._remembered: dict[tuple[URL, str], tuple[float, Any]] = {}

    @property
    def is_local(self) -> bool:
        """A typed login for another host wins outright: one answer must never mix two cameras."""
        typed = self._typed()
        return self._service_account is not None and (typed is None or is_loopback(typed.url.host or ""))

    @property
    def is_configured(self) -> bool:
        return self._typed() is not None or bool(self._service_account and self._service_account.connection)

    @property
    def url(self) -> URL:
        return self._service_account.url if self._service_account and self.is_local else self._required_typed().url

    @property
    def secrets(self) -> list[str]:
        connections = (self._connection, self._service_account and self._service_account.connection)
        return [connection.target.credentials.password for connection in connections if connection]

    async def send(self, request: Request) -> Reply:
        refuse_protected_writes(request)
        return await self.through(lambda connection: connection.send(request))

    async def through(self, use: Callable[[Connection], Awaitable[T]]) -> T:
        """Only a request that the camera turned away unread is tried under another login, so writes stay single."""
        if self._service_account and self.is_local:
            try:
                return await self._service_account.through(use)
            except TurnedAwayError:
                if self._typed() is None:
                    raise
        return await use(await self._typed_connection())

    async def remember(self, key: str, read: Callable[[], Awaitable[T]]) -> T:
        """For what a camera can do, never for its values. A failure is not remembered."""
        slot = (self.url, key)
        if slot not in self._remembered or self._remembered[slot][0] < time.monotonic():
            self._remembered[slot] = (time.monotonic() + REMEMBER_SECONDS, await read())
        return cast("T", self._remembered[slot][1])

    async def close(self) -> None:
        for connection in (self._connection, self._service_account and self._service_account.connection):
            if connection:
                await connection.close()

    def _required_typed(self) -> Target:
        if target := self._typed():
            return target
        raise EdgeError(
            Code.NOT_CONFIGURED,
            "EdgeMCP has no camera address and login yet.",
            "Start it with --camera, --user and EDGEMCP_PASSWORD, or set vapixHost, vapixUser and vapixPass.",
        )

    async def _typed_connection(self) -> Connection:
        target, old = self._required_typed(), self._connection
        if old and old.target == target:
            return old
        self._connection = new = Connection(target)
        if old:
            await old.close()
        return new
