"""The envelope that the JSON CGIs share. Each API brings its own error numbers."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from aiohttp import web

from edgemcp.simulator.wire import Request


class CgiError(Exception):
    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code


@dataclass(frozen=True)
class ErrorCodes:
    version: int
    bad_json: int
    method: int
    missing: int
    invalid: int
    statuses: Mapping[int, int] = field(default_factory=dict)
    """The HTTP status of those errors that do not come under 200."""


COMMON_CODES = ErrorCodes(version=2100, bad_json=2101, method=2102, missing=2103, invalid=2104)
NETWORK_CODES = ErrorCodes(version=4001, bad_json=3000, method=4000, missing=4003, invalid=4004)


@dataclass(frozen=True)
class Params:
    """The `params` of a request, or an object inside them. Reading one checks it as the camera would."""

    values: dict[str, Any]
    codes: ErrorCodes

    def __contains__(self, name: str) -> bool:
        return name in self.values

    def get(
        self,
        name: str,
        kind: type,
        *,
        among: Collection[object] | None = None,
        between: tuple[float, float] | None = None,
    ) -> Any:
        """A required member. `float` admits whole numbers too."""
        if name not in self.values:
            raise CgiError(self.codes.missing, f"Required parameter missing: {name}")
        value = self.values[name]
        if (
            type(value) not in ((int, float) if kind is float else (kind,))
            or (among is not None and value not in among)
            or (between is not None and not between[0] <= value <= between[1])
        ):
            raise self.invalid(name)
        return value

    def object(self, name: str) -> "Params":
        return Params(self.get(name, dict), self.codes)

    def objects(self, name: str) -> list["Params"]:
        items = self.get(name, list)
        if not all(isinstance(item, dict) for item in items):
            raise self.invalid(name)
        return [Params(item, self.codes) for item in items]

    def invalid(self, name: str) -> CgiError:
        return CgiError(self.codes.invalid, f"Invalid parameter value specified: {name}")


@dataclass(frozen=True)
class JsonCgi:
    """A handler. A method returns the reply's `data`, or None for a reply without any."""

    version: str
    codes: ErrorCodes
    methods: Mapping[str, Callable[[Params], object]]
    echoes_method: bool = True

    def __call__(self, request: Request) -> web.Response:
        message = request.json if isinstance(request.json, dict) else {}
        echoed = ("context", "method") if self.echoes_method else ("context",)
        reply = {"apiVersion": self.version} | {key: message[key] for key in echoed if key in message}
        try:
            data = self._run(request, message)
        except CgiError as error:
            failure = {"error": {"code": error.code, "message": str(error)}}
            return web.json_response(reply | failure, status=self.codes.statuses.get(error.code, 200))
        return web.json_response(reply if data is None else reply | {"data": data})

    def _run(self, request: Request, message: dict[str, Any]) -> object:
        params = message.get("params", {})
        if request.method != "POST" or not message or not isinstance(params, dict):
            raise CgiError(self.codes.bad_json, "The request is not a POST of valid JSON")
        method = str(message.get("method"))
        if method == "getSupportedVersions":
            return {"apiVersions": [self.version]}
        if not self._supports(message.get("apiVersion")):
            raise CgiError(self.codes.version, "The specified version is not supported")
        if method not in self.methods:
            raise CgiError(self.codes.method, "Method not supported")
        return self.methods[method](Params(params, self.codes))

    def _supports(self, asked: object) -> bool:
        major, minor = self.version.split(".")
        return asked in [major, *(f"{major}.{older}" for older in range(int(minor) + 1))]
