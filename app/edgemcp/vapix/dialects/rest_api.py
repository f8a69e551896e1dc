"""The Device Configuration APIs under /config/rest. Their paths differ between firmwares, so the camera is asked."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

from edgemcp.common.json import Json
from edgemcp.errors import Code, EdgeError
from edgemcp.vapix.client import Camera
from edgemcp.vapix.exchange import Reply, Request, meaning_of
from edgemcp.vapix.shapes import misshapen, records

_FRAMEWORK_ERRORS = {1: Code.NOT_SUPPORTED, 2: Code.NOT_FOUND, 5: Code.INVALID_ARGUMENT, 6: Code.INVALID_ARGUMENT}
_NO_BODY: Any = object()


async def discover_rest(camera: Camera) -> dict[str, Json]:
    """Each API's major versions, as the camera lists them."""

    async def read() -> dict[str, Json]:
        reply = await camera.send(Request("/config/discover"))
        reply.require_success_status()
        apis = reply.json.get("apis") if isinstance(reply.json, dict) else None
        if not isinstance(apis, dict) or not all(isinstance(majors, dict) for majors in apis.values()):
            raise reply.unrecognised("a list of APIs")
        return apis

    return await camera.remember("rest", read)


def _segment(text: str) -> str:
    if not text.strip("."):
        raise EdgeError(Code.INVALID_ARGUMENT, f"{text!r} cannot be an id or part of a path.")
    return quote(text, safe="$")


@dataclass(frozen=True)
class RestApi:
    """A node is named by its path segments, one an argument, so that no id can reach another node."""

    id: str
    major: int
    suffix: str = ""
    """`beta` or `alpha` as documented, for when discovery does not answer."""
    errors: Mapping[int, Code] = field(default_factory=dict)

    async def read(self, camera: Camera, *node: str) -> Any:
        """The node's value, which may be null, false or empty."""
        reply = await self._call(camera, "GET", node, _NO_BODY, write=False)
        if "data" not in reply.json:
            raise reply.unrecognised("data")
        return reply.json["data"]

    async def read_object(self, camera: Camera, *node: str, expect: str | None = None) -> Json:
        data = await self.read(camera, *node)
        if not isinstance(data, dict) or (expect and expect not in data):
            raise misshapen(f"expected an object with {expect or 'settings'}")
        return data

    async def read_items(self, camera: Camera, *node: str, key: str) -> list[Json]:
        """A collection, whose items all have the member `key`."""
        return records(await self.read(camera, *node), key)

    async def read_wrapped_items(self, camera: Camera, *node: str, key: str) -> list[Json]:
        """A collection that is a list by the framework's rules, but wrapped in its own name in Axis's examples."""
        data = await self.read(camera, *node)
        return records(data.get(node[-1]) if isinstance(data, dict) else data, key)

    async def ask(self, camera: Camera, *node: str, data: Json | int) -> Any:
        """An action that changes nothing."""
        reply = await self._call(camera, "POST", node, data, write=False)
        if reply.json.get("data") is None:
            raise reply.unrecognised("data")
        return reply.json["data"]

    async def set(self, camera: Camera, *node: str, data: Any) -> None:
        await self._call(camera, "PATCH", node, data, write=True)

    async def post(self, camera: Camera, *node: str, data: Json) -> Any:
        """Adds an item or runs an action. Returns the reply's data, if it has any."""
        return (await self._call(camera, "POST", node, data, write=True)).json.get("data")

    async def remove(self, camera: Camera, *node: str) -> None:
        await self._call(camera, "DELETE", node, _NO_BODY, write=True)

    async def import_data(self, camera: Camera, data: Json) -> Json:
        """Returns the reply's `warnings` and `information`. An import that fails says so only there."""
        message = (await self._call(camera, "PATCH", ("$import",), data, write=True)).json
        return {kind: message[kind] for kind in ("warnings", "information") if message.get(kind)}

    async def _base(self, camera: Camera) -> str:
        try:
            listed = (await discover_rest(camera)).get(self.id, {}).get(f"v{self.major}")
        except EdgeError:
            listed = None
        path = listed.get("rest_api") if isinstance(listed, dict) else None
        if isinstance(path, str) and re.fullmatch(r"/config/rest/[\w-]+/\w+", path):
            return path
        return f"/config/rest/{self.id}/v{self.major}{self.suffix}"

    async def _call(self, camera: Camera, method: str, node: tuple[str, ...], data: Any, *, write: bool) -> Reply:
        segments = list(map(_segment, node))
        path = "/".join([await self._base(camera), *segments])
        body = None if data is _NO_BODY else json.dumps({"data": data}).encode()
        content_type = "application/json" if body else None
        reply = await camera.send(Request(path, method, body=body, content_type=content_type, write=write))
        message = reply.json if isinstance(reply.json, dict) else {}
        if isinstance(error := message.get("error"), dict):
            code = meaning_of(error.get("code"), {**_FRAMEWORK_ERRORS, **self.errors})
            raise reply.refused(code, error.get("code"), error.get("message"))
        reply.require_success_status()
        if message.get("status") != "success":
            raise reply.unrecognised('"status": "success"')
        return reply
