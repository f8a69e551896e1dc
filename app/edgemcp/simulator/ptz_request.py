"""The arguments and the error shape that ptz.cgi and ptzconfig.cgi share."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass

from aiohttp import web

from edgemcp.simulator.wire import Request, text_reply


class PtzError(Exception):
    pass


@dataclass(frozen=True)
class Arguments:
    values: dict[str, str]

    def __contains__(self, name: str) -> bool:
        return name in self.values

    def text(self, name: str, among: Collection[str] | None = None) -> str:
        if name not in self.values:
            raise PtzError(f"{name}: missing argument")
        if among is not None and self.values[name] not in among:
            raise self.invalid(name)
        return self.values[name]

    def numbers(self, name: str, *ranges: tuple[float, float]) -> list[float]:
        """A value of as many numbers, separated by commas, as there are ranges."""
        parts = self.text(name).split(",")
        if len(parts) != len(ranges) or not all(
            re.fullmatch(r"[-+]?[0-9]*\.?[0-9]+", part) and low <= float(part) <= high
            for part, (low, high) in zip(parts, ranges, strict=True)
        ):
            raise self.invalid(name)
        return [float(part) for part in parts]

    def whole(self, name: str, low: int = 1, high: int = 99999) -> int:
        return int(self.numbers(name, (low, high))[0])

    def invalid(self, name: str) -> PtzError:
        return PtzError(f"{name}: unknown value: {self.values[name]}")


def ptz_handler(run: Callable[[Arguments], web.Response | None]) -> Callable[[Request], web.Response]:
    """A command that returns nothing is answered with 204, and an error comes under 200."""

    def handle(request: Request) -> web.Response:
        try:
            response = run(Arguments(request.args))
        except PtzError as error:
            return text_reply(f"Error:\n{error}\n")
        return web.Response(status=204) if response is None else response

    return handle
