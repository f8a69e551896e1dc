"""The account that AXIS OS gives an app for calling its own camera. It is kept in memory only."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from yarl import URL

from edgemcp.errors import Code
from edgemcp.vapix.connection import Connection, Target, TurnedAwayError
from edgemcp.vapix.login import Credentials

T = TypeVar("T")

log = logging.getLogger(__name__)

SERVICE_URL = URL("http://127.0.0.12")
_BUS_SECONDS = 5
_FIRST_WAIT, _LONGEST_WAIT = 2.0, 3600.0


async def ask_the_bus() -> Credentials:
    # Only a camera gets here, and jeepney is for Linux.
    from jeepney import DBusAddress, new_method_call  # noqa: PLC0415
    from jeepney.io.asyncio import open_dbus_router  # noqa: PLC0415
    from jeepney.wrappers import unwrap_msg  # noqa: PLC0415

    accounts = DBusAddress(
        "/com/axis/HTTPConf1/VAPIXServiceAccounts1", "com.axis.HTTPConf1", "com.axis.HTTPConf1.VAPIXServiceAccounts1"
    )
    async with asyncio.timeout(_BUS_SECONDS), open_dbus_router("SYSTEM") as router:
        (answer,) = unwrap_msg(
            await router.send_and_get_reply(new_method_call(accounts, "GetCredentials", "s", ("edgemcp",)))
        )
    user, password = answer.split(":", 1)
    return Credentials(user, password)


class ServiceAccount:
    """Fetched at first use, since an app can start before the camera's services, and again when it is refused."""

    def __init__(self, url: URL = SERVICE_URL, fetch: Callable[[], Awaitable[Credentials]] = ask_the_bus) -> None:
        self.url = url
        self.connection: Connection | None = None
        self._fetch = fetch
        self._fetching = asyncio.Lock()
        self._wait = 0.0
        self._not_before = 0.0
        self._problem = ""

    async def with_connection(self, use: Callable[[Connection], Awaitable[T]]) -> T:
        if self.connection is None:
            await self._renew(None)
        if (connection := self.connection) is None:
            raise TurnedAwayError(
                Code.NOT_CONFIGURED,
                f"The camera has not given EdgeMCP its service account: {self._problem}",
                "It may still be starting. If this lasts, enter a camera login on EdgeMCP's settings page.",
            )
        used = connection.target.credentials
        try:
            result = await use(connection)
        except TurnedAwayError as error:
            if error.code is not Code.CAMERA_AUTH:
                raise
            await self._renew(used)
            if connection.target.credentials is used:
                raise
            result = await use(connection)
        self._wait = self._not_before = 0.0
        return result

    async def _renew(self, refused: Credentials | None) -> None:
        async with self._fetching:
            current = self.connection.target.credentials if self.connection else None
            if current is not refused or time.monotonic() < self._not_before:
                return
            try:
                credentials = await self._fetch()
            except Exception as error:  # noqa: BLE001 - jeepney's errors share no base
                problem = f"{type(error).__name__} {error}"
                if problem != self._problem:
                    log.warning("No service account yet: %s", problem)
                self._problem, self._not_before = problem, time.monotonic() + _FIRST_WAIT
                return
            # Each fetch makes an account, and a camera holds 200: while they are refused, we ask ever less often.
            self._not_before = time.monotonic() + self._wait
            self._wait = min(max(self._wait * 2, _FIRST_WAIT), _LONGEST_WAIT)
            log.info("Got the service account %s", credentials.user)
            if self.connection:
                self.connection.change_login(credentials)
            else:
                self.connection = Connection(Target(self.url, credentials))
