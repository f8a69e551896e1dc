"""Empties the outbox: at least once, in order, each channel by itself."""

import asyncio
import logging
import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from edgemcp.errors import EdgeError
from edgemcp.journal.store import Journal
from edgemcp.settings import Settings
from edgemcp.watch.database import WatchDatabase
from edgemcp.watch.delivery import mqtt, outbox, webhook
from edgemcp.watch.delivery.outbox import Message, UndeliveredError
from edgemcp.watch.delivery.publisher import Publisher

log = logging.getLogger(__name__)

Sender = Callable[[Settings, Message], Awaitable[None]]

FIRST_PAUSE, LONGEST_PAUSE = 1.0, 300.0
GIVE_UP_DAYS = 3


async def deliver_forever(database: WatchDatabase, journal: Journal, publisher: Publisher) -> None:
    couriers = [_Courier(database, journal, "webhook", webhook.post), _Courier(database, journal, "mqtt", mqtt.publish)]
    async with asyncio.TaskGroup() as group:
        for courier in couriers:
            group.create_task(courier.run())
        while True:
            await publisher.has_mail.wait()
            publisher.has_mail.clear()
            for courier in couriers:
                courier.has_mail.set()


class _Courier:
    def __init__(self, database: WatchDatabase, journal: Journal, channel: str, send: Sender) -> None:
        self.has_mail = asyncio.Event()
        self._database = database
        self._journal = journal
        self._channel = channel
        self._send = send
        self._pause = FIRST_PAUSE
        self._tried: tuple[str, int] = ("", 0)
        """The message last tried and how often, which is more than the store has been told."""
        self._unrecorded: Callable[[sqlite3.Connection], None] | None = None
        """Kept through a failure of the store, or a full disk would have one message sent over and over."""

    async def run(self) -> None:
        while True:
            self.has_mail.clear()
            if await self._empty():
                self._pause = FIRST_PAUSE
                await self.has_mail.wait()
            else:
                with suppress(TimeoutError):
                    async with asyncio.timeout(self._pause):
                        await self.has_mail.wait()
                self._pause = min(self._pause * 2, LONGEST_PAUSE)

    async def _empty(self) -> bool:
        """Whether nothing is left waiting."""
        try:
            await self._record()
            while message := await self._database.run(partial(outbox.first_waiting, channel=self._channel)):
                settings, address = self._journal.settings(), outbox.ADDRESS_SETTINGS[self._channel]
                # Settings that cannot be read lack the address too, but nobody has emptied it.
                if not getattr(settings, address) and address in settings.model_fields_set:
                    await self._give_up("The address was removed from the settings.")
                elif await self._attempt(settings, message):
                    self._pause = FIRST_PAUSE
                else:
                    return False
        except EdgeError:  # The store reports its own failure.
            return False
        except Exception:
            log.exception("Delivery by %s failed", self._channel)
            return False
        return True

    async def _attempt(self, settings: Settings, message: Message) -> bool:
        """Whether the message is done with, for better or worse."""
        attempts = 1 + (self._tried[1] if self._tried[0] == message.message_id else message.attempts)
        self._tried = (message.message_id, attempts)
        failure = await self._failure_of(settings, message)
        state = "delivered" if failure is None else "failed" if failure.is_final else "waiting"
        error = None if failure is None else str(failure)
        if error and error != message.error:
            log.warning("Delivery by %s: %s", self._channel, error)
        # To spare the flash, the same failure is stored only at attempts 1, 2, 4, 8 and so on.
        if state != "waiting" or error != message.error or attempts.bit_count() == 1:
            self._unrecorded = partial(outbox.record, message=message, state=state, attempts=attempts, error=error)
            await self._record()
        # Only well into an outage, so that each message gets its tries after a start.
        if state == "waiting" and self._pause == LONGEST_PAUSE:
            for dates in self._journal.clock.aged(GIVE_UP_DAYS):
                await self._give_up(f"Given up after {GIVE_UP_DAYS} days. {error}", dates)
        return state != "waiting"

    async def _failure_of(self, settings: Settings, message: Message) -> UndeliveredError | None:
        if self._channel not in outbox.channels(settings):
            return UndeliveredError("The settings hold no address.")
        try:
            await self._send(settings, message)
        except UndeliveredError as failure:
            return failure
        except Exception as error:  # noqa: BLE001 - A library's own text can quote the URL or the reply.
            return UndeliveredError(f"Sending failed with {type(error).__name__}.")
        return None

    async def _record(self) -> None:
        if self._unrecorded:
            await self._database.run(self._unrecorded)
            self._unrecorded = None

    async def _give_up(self, error: str, dates: tuple[int, int] | None = None) -> None:
        if count := await self._database.run(lambda db: outbox.give_up(db, self._channel, error, dates=dates)):
            log.warning("Delivery by %s, %d undelivered: %s", self._channel, count, error)
