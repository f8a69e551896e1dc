"""The Device Configuration framework: an API is a tree under /config/rest, read at any node and changed at some."""

import re
from collections.abc import Callable, Mapping
from typing import Any, ClassVar
from urllib.parse import unquote

from aiohttp import web

from edgemcp.simulator.device import Api
from edgemcp.simulator.json_cgi import CgiError, ErrorCodes, Params
from edgemcp.simulator.profiles import MODERN
from edgemcp.simulator.wire import Request, Routes

INTERNAL, NO_RESOURCE, NO_ITEM, INVALID, EXISTS = 0, 1, 2, 5, 6
_STATUSES = {INTERNAL: 500, NO_RESOURCE: 404, NO_ITEM: 404, EXISTS: 409}
_CODES = ErrorCodes(version=INVALID, bad_json=INVALID, method=NO_RESOURCE, missing=INVALID, invalid=INVALID)

Operations = Mapping[str, Callable[..., object]]
"""By verb and path, as in `PATCH items/*`. Each gets the body, whose member is `data`, then what each `*` stood for."""


class RestApi(Api):
    """Set the class variables, and override `tree` and `operations`. Fail with a `CgiError` of the codes above."""

    profiles = MODERN
    rest_id: ClassVar[str]
    major: ClassVar[int] = 1
    beta_in: ClassVar[frozenset[str]] = frozenset()
    """The profiles whose firmware has it under a path that ends in `beta`."""
    item_keys: ClassVar[tuple[str, ...]] = ("id",)
    """The members by which the items of its collections are addressed."""

    def tree(self) -> object:
        """All that can be read."""
        return self.state

    def operations(self) -> Operations:
        return {}

    def item(self, collection: str, key: str) -> Any:
        """The stored item of a collection in `state`."""
        return self._child(self.state[collection], key)

    def add_item(self, collection: str, item: dict[str, Any]) -> None:
        key = self.item_keys[0]
        if any(other[key] == item[key] for other in self.state[collection]):
            raise CgiError(EXISTS, f"Item already exists: {item[key]}")
        self.state[collection].append(item)

    def remove_item(self, collection: str, key: str) -> None:
        self.state[collection].remove(self.item(collection, key))

    @property
    def base(self) -> str:
        return f"/config/rest/{self.rest_id}/v{self.major}{'beta' if self.device.profile.name in self.beta_in else ''}"

    def routes(self) -> Routes:
        return {self.base: self._handle, f"{self.base}/*": self._handle}

    def _handle(self, request: Request) -> web.Response:
        path = request.raw.rel_url.raw_path.removeprefix(self.base)
        try:
            data = self._run(request, [unquote(segment) for segment in path.split("/") if segment])
        except CgiError as error:
            return failure(error)
        if isinstance(data, web.Response):
            return data
        has_data = data is not None or request.method == "GET"
        return web.json_response({"status": "success"} | ({"data": data} if has_data else {}))

    def _run(self, request: Request, segments: list[str]) -> object:
        for pattern, operation in self.operations().items():
            verb, _, path = pattern.partition(" ")
            wanted = [part for part in path.split("/") if part]
            pairs = list(zip(wanted, segments, strict=False))
            if verb == request.method and len(wanted) == len(segments) and all(a in ("*", b) for a, b in pairs):
                return operation(_body(request), *(segment for part, segment in pairs if part == "*"))
        if request.method != "GET":
            raise CgiError(NO_RESOURCE, "Resource not found: no such operation")
        node: Any = self.tree()
        for segment in segments:
            node = self._child(node, segment)
        return node

    def _child(self, node: object, segment: str) -> object:
        if isinstance(node, dict) and segment in node:
            return node[segment]
        if not isinstance(node, list):
            raise CgiError(NO_RESOURCE, f"Resource not found: {segment}")
        for item in node:
            if isinstance(item, dict) and any(item.get(key) == segment for key in self.item_keys):
                return item
        raise CgiError(NO_ITEM, f"Item does not exist: {segment}")


def created(item: object = None) -> web.Response:
    """For an operation that adds to a collection. Some APIs do not return the item."""
    return web.json_response({"status": "success"} | ({} if item is None else {"data": item}), status=201)


def text(params: Params, name: str, pattern: str) -> str:
    """A required string that matches the pattern whole."""
    value: str = params.get(name, str)
    if not re.fullmatch(pattern, value):
        raise params.invalid(name)
    return value


def failure(error: CgiError) -> web.Response:
    body = {"status": "error", "error": {"code": error.code, "message": str(error)}}
    return web.json_response(body, status=_STATUSES.get(error.code, 400))


def _body(request: Request) -> Params:
    if request.method in ("GET", "DELETE"):
        return Params({}, _CODES)
    if request.content_type != "application/json" or not isinstance(request.json, dict) or "data" not in request.json:
        raise CgiError(INVALID, "Validation error: the body must be JSON with the member data")
    return Params(request.json, _CODES)
