"""One SQLite file with numbered migrations, worked on by one thread off the event loop."""

import asyncio
import logging
import sqlite3
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from edgemcp.errors import Code, EdgeError

T = TypeVar("T")

log = logging.getLogger(__name__)

_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Database:
    """It is opened at first use, and again after a failure, so it recovers when the cause has gone."""

    def __init__(self, path: Path, migrations: Sequence[str], *, is_removable: bool = False) -> None:
        self.path = path
        self._migrations = migrations
        self._is_removable = is_removable
        self._is_closed = False
        self._inode: int | None = None
        self._thread = ThreadPoolExecutor(1, path.stem)
        self._connection: sqlite3.Connection | None = None
        self._failure: str | None = None
        self._loss: str | None = None

    @property
    def problems(self) -> list[str]:
        return list(filter(None, (self._failure, self._loss)))

    @property
    def is_replaced(self) -> bool:
        """The file that was opened is no longer the one at its path, so what is written would be lost."""
        try:
            return self._inode not in (None, self.path.stat().st_ino)
        except OSError:
            return self._inode is not None

    @property
    def reader_uri(self) -> str:
        """For a second connection of this process, which must set `query_only`."""
        # Opened read-only, unix-excl takes no lock for the process, and may then map the WAL's index after all.
        return self.path.absolute().as_uri() + ("?vfs=unix-excl&mode=rw" if self._is_removable else "?mode=ro")

    async def run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """In one transaction, which is on the disk when this returns."""
        if self._is_closed:
            raise EdgeError(Code.BUSY, f"{self.path.name} has just been closed.")
        return await asyncio.wrap_future(self._thread.submit(self._run, work))

    async def close(self) -> None:
        self._is_closed = True
        await asyncio.wrap_future(self._thread.submit(self._disconnect))
        self._thread.shutdown()

    def _run(self, work: Callable[[sqlite3.Connection], T], *, may_start_anew: bool = True) -> T:
        try:
            connection = self._connection or self._connect()
            changes = connection.total_changes
            with connection:
                result = work(connection)
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise
        except MemoryError as error:  # SQLite's heap has one limit, which a caller's query may have just reached.
            self._disconnect()
            raise EdgeError(Code.BUSY, f"There was no memory to work on {self.path.name}.") from error
        except (sqlite3.Error, OSError) as error:
            self._disconnect()
            if may_start_anew and getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED and self._set_aside():
                return self._run(work, may_start_anew=False)
            if self._failure != (failure := f"{self.path.name} cannot be used: {error}."):
                log.warning(failure)
            self._failure = failure
            raise EdgeError(
                Code.NOT_CONFIGURED, failure, "The administrator has to check EdgeMCP's storage."
            ) from error
        if connection.total_changes != changes:  # A full disk can still be read.
            self._failure = None
        return result

    def _connect(self) -> sqlite3.Connection:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self.path.exists():
            self.path.touch(mode=0o600)
        # Touching a mapped page of a pulled card kills the process, and only this VFS keeps WAL from mapping any.
        uri = self.path.absolute().as_uri() + ("?vfs=unix-excl" if self._is_removable else "")
        self._connection = connection = sqlite3.connect(uri, timeout=5, uri=True)
        self._inode = self.path.stat().st_ino
        connection.row_factory = sqlite3.Row
        if not self.path.stat().st_size:  # So that a file can shrink. It is settable only on a new one.
            connection.execute("PRAGMA auto_vacuum = INCREMENTAL")
        connection.executescript("PRAGMA journal_size_limit = 4000000")
        connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = FAST")
        while (version := connection.execute("PRAGMA user_version").fetchone()[0]) < len(self._migrations):
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                if connection.execute("PRAGMA user_version").fetchone()[0] == version:  # Or another process was first.
                    for statement in self._migrations[version].split(";\n"):
                        connection.execute(statement)
                    connection.execute(f"PRAGMA user_version = {version + 1}")
        if version > len(self._migrations):
            raise sqlite3.DatabaseError("it is from a later release")
        return connection

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def _set_aside(self) -> bool:
        kept = f"{self.path.stem}.damaged-{time.time_ns()}{self.path.suffix}"
        try:
            for part in self.path.parent.glob(f"{self.path.name}*"):
                part.rename(part.with_name(part.name.replace(self.path.name, kept)))
        except OSError:
            return False
        self._loss = f"{self.path.name} was damaged. It is kept as {kept}, and an empty one is in use."
        log.warning(self._loss)
        return True
