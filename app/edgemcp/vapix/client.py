"""The camera as the dialects see it."""

import time
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar, cast

from yarl import URL

from edgemcp.errors import Code, EdgeError
from edgemcp.vapix.connection import Connection, Target
from edgemcp.vapix.exchange import Reply, Request
from edgemcp.vapix.never_write import refuse_protected_writes

T = TypeVar("T")

REMEMBER_SECONDS = 300


class Camera:
    """`target` is asked before every request, so a changed address or login applies at once."""

    def __init__(self, target: Callable[[], Target | None], *, is_local: bool = False) -> None:
        self.is_local = is_local
        """EdgeMCP runs on this camera."""
        self._target = target
        self._connection: Connection | None = None
        self._remembered: dict[str, tuple[float, Any]] = {}

    @property
    def is_configured(self) -> bool:
        return self._target() is not None

    @property
    def url(self) -> URL:
        return self._required_target().url

    @property
    def secrets(self) -> list[str]:
        return [self._connection.target.credentials.password] if self._connection else []

    async def send(self, request: Request) -> Reply:
        refuse_protected_writes(request)
        return await (await self._connected()).send(request)

    async def remember(self, key: str, read: Callable[[], Awaitable[T]]) -> T:
        """For what a camera can do, never for its values. A failure is not remembered."""
        await self._connected()
        if key not in self._remembered or self._remembered[key][0] < time.monotonic():
            self._remembered[key] = (time.monotonic() + REMEMBER_SECONDS, await read())
        return cast("T", self._remembered[key][1])

    async def close(self) -> None:
        if self._connection:
            await self._connection.close()

    def _required_target(self) -> Target:
        if target := self._target():
            return target
        raise EdgeError(
            Code.NOT_CONFIGURED,
            "EdgeMCP has no camera address and login yet.",
            "Start it with --camera, --user and EDGEMCP_PASSWORD, or set vapixHost, vapixUser and vapixPass.",
        )

    async def _connected(self) -> Connection:
        target, old = self._required_target(), self._connection
        if old and old.target == target:
            return old
        self._connection = new = Connection(target)
        self._remembered.clear()
        if old:
            await old.close()
        return new
