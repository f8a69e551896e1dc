"""The child process. It runs the jobs that its parent names, at low priority and within limits.

A job is a generator function. It takes its input as a file, then its arguments, and yields pairs of facts and bytes.
In comes a line of JSON, then the input in pieces, each after its length; length 0 ends it. Out goes a line of JSON
for each output, with its bytes after it, and last a line with `end`, which holds the error if there was one.
"""

import io
import json
import os
import pkgutil
import sys
from collections.abc import Iterator
from typing import Any

from edgemcp.common.json import Json
from edgemcp.errors import Code, EdgeError

Outputs = Iterator[tuple[Json, bytes]]

_NICENESS = 15


class _Input(io.RawIOBase):
    def __init__(self) -> None:
        self._left_in_piece = 0
        self._has_ended = False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not (self._left_in_piece or self._has_ended):
            self._left_in_piece = int.from_bytes(sys.stdin.buffer.read(4))
            self._has_ended = not self._left_in_piece
        content = sys.stdin.buffer.read(min(len(buffer), self._left_in_piece))
        self._left_in_piece -= len(content)
        buffer[: len(content)] = content
        return len(content)


def _limit(memory_bytes: int, cpu_seconds: int) -> None:
    if sys.platform != "win32":
        import resource  # noqa: PLC0415

        os.nice(_NICENESS)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds))
        if sys.platform == "linux":  # macOS refuses a limit below what it has mapped already.
            resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes, memory_bytes))


def _send(head: Json, content: bytes = b"") -> None:
    sys.stdout.buffer.write(f"{json.dumps(head | {'bytes': len(content)})}\n".encode())
    sys.stdout.buffer.write(content)
    sys.stdout.buffer.flush()


def _run(job: str, arguments: Json, source: _Input) -> EdgeError | None:
    try:
        for facts, content in pkgutil.resolve_name(job)(source, **arguments):
            _send({"facts": facts}, content)
    except EdgeError as error:
        return error
    except MemoryError:
        return EdgeError(Code.NOT_SUPPORTED, "It needs more memory than EdgeMCP may use for it.", "Ask for less.")
    except Exception as error:  # noqa: BLE001 - the parent must get an answer
        return EdgeError(Code.INTERNAL, f"{job} failed with {type(error).__name__}.")
    return None


def main() -> None:
    _limit(*map(int, sys.argv[1:]))
    while line := sys.stdin.buffer.readline():
        request, source = json.loads(line), _Input()
        error = _run(request["job"], request["arguments"], source)
        _send({"end": error.as_json() if error else None})
        while source.read(2**16):  # What was sent before the parent saw the end.
            pass


if __name__ == "__main__":
    main()
