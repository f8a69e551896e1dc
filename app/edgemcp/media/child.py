"""Runs heavy work in a short-lived child process, so that the server stays small and recording never suffers."""

import asyncio
import json
import os
import sys
import time
from collections.abc import AsyncIterable, AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from typing import cast

from edgemcp.common.json import Json, to_text
from edgemcp.common.slots import Slots
from edgemcp.errors import Code, EdgeError

MEMORY_BYTES = 150_000_000
PATIENCE_SECONDS = 20
_PIECE_BYTES = 2**16


@dataclass(frozen=True)
class Output:
    facts: Json
    content: bytes


class Child:
    """One process, which runs one job after another. A job is named as `module:function`; see `jobs/runner.py`."""

    def __init__(self, process: asyncio.subprocess.Process, lifetime: float) -> None:
        self.is_between_jobs = True
        self._process, self._end = process, time.monotonic() + lifetime
        self._to_child = cast("asyncio.StreamWriter", process.stdin)
        self._from_child = cast("asyncio.StreamReader", process.stdout)

    @property
    def seconds_left(self) -> float:
        """Before it can reach its limit of CPU time."""
        return self._end - time.monotonic()

    async def kill(self) -> None:
        with suppress(ProcessLookupError):
            self._process.kill()
        await self._process.communicate()

    async def run(self, job: str, arguments: Json, content: bytes | AsyncIterable[bytes] = b"") -> list[Output]:
        return [output async for output in self.stream(job, arguments, content)]

    async def stream(self, job: str, arguments: Json, content: bytes | AsyncIterable[bytes]) -> AsyncIterator[Output]:
        """Yields the job's outputs as they come. `content` is read only as fast and as far as the job reads it."""
        self._to_child.write(f"{to_text({'job': job, 'arguments': arguments})}\n".encode())
        feeding, self.is_between_jobs = asyncio.create_task(self._feed(content)), False
        try:
            while "end" not in (message := await self._receive()).facts:
                yield Output(message.facts["facts"], message.content)
        finally:
            feeding.cancel()
            await asyncio.wait([feeding])
            broken_input = None if feeding.cancelled() else feeding.exception()
        if broken_input:  # The job saw only an early end.
            raise broken_input
        if error := message.facts["end"]:
            raise EdgeError(Code(error.pop("code")), **error)
        self.is_between_jobs = True

    async def _feed(self, content: bytes | AsyncIterable[bytes]) -> None:
        try:
            if isinstance(content, bytes):
                await self._send(content)
            else:
                async for chunk in content:
                    await self._send(chunk)
        finally:
            if not self._to_child.is_closing():
                self._to_child.write(bytes(4))

    async def _send(self, content: bytes) -> None:
        with suppress(ConnectionError):  # `_receive` reports a child that has died.
            for start in range(0, len(content), _PIECE_BYTES):
                piece = content[start : start + _PIECE_BYTES]
                self._to_child.write(len(piece).to_bytes(4) + piece)
                await self._to_child.drain()

    async def _receive(self) -> Output:
        try:
            head = json.loads(await self._from_child.readuntil())
            return Output(head, await self._from_child.readexactly(head["bytes"]))
        except (asyncio.IncompleteReadError, asyncio.LimitOverrunError, ValueError):
            message = f"The helper process died. It may have needed more than its {MEMORY_BYTES // 10**6} MB."
            raise EdgeError(Code.INTERNAL, message) from None


class Children:
    """Starts children, by default one at a time."""

    def __init__(self, what: str = "jobs on pictures and video", at_once: int = 1, *, hands_on: bool = False) -> None:
        """With `hands_on`, a child goes to the next in line: in a sweep, starting costs more than each job."""
        self._slots = Slots(what, lambda: at_once, PATIENCE_SECONDS)
        self._hands_on = hands_on
        self._spares: list[Child] = []

    @asynccontextmanager
    async def one(self, seconds: float) -> AsyncIterator[Child]:
        """A child for this block, which ends after so many seconds at the latest."""
        try:
            async with self._slots.one(), AsyncExitStack() as stack:
                child = await self._spare_or_new(seconds)
                stack.push_async_callback(child.kill)
                try:
                    async with asyncio.timeout(seconds) as deadline:
                        yield child
                except TimeoutError:
                    if not deadline.expired():
                        raise
                    raise EdgeError(
                        Code.BUSY, f"The work was not done within {seconds:.0f} s.", "Ask for less."
                    ) from None
                if self._hands_on and self._slots.has_waiters and child.is_between_jobs:
                    stack.pop_all()
                    self._spares.append(child)
        finally:
            while self._spares and self._slots.is_idle:
                await self._spares.pop().kill()

    async def _spare_or_new(self, seconds: float) -> Child:
        while self._spares:
            if (spare := self._spares.pop()).seconds_left >= seconds:
                return spare
            await spare.kill()
        lifetime = seconds * (2 if self._hands_on else 1)
        return Child(await _start(lifetime), lifetime)


async def _start(cpu_seconds: float) -> asyncio.subprocess.Process:
    # -P keeps the working folder's files from being imported.
    command = ("-I" if sys.flags.isolated else "-P", "-B", "-m", "edgemcp.media.jobs.runner")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("EDGEMCP_")}
    pipe, limits = asyncio.subprocess.PIPE, (str(MEMORY_BYTES), str(round(cpu_seconds) + 1))
    try:
        return await asyncio.create_subprocess_exec(
            sys.executable,
            *command,
            *limits,
            stdin=pipe,
            stdout=pipe,
            stderr=asyncio.subprocess.DEVNULL,
            env=environment,
        )
    except OSError as error:
        raise EdgeError(Code.BUSY, f"No helper process could be started: {error.strerror}.") from error
