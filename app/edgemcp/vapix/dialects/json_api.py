"""The JSON CGIs: a method is posted, and the reply holds `data` or `error`."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from edgemcp.common.json import Json, without_none
from edgemcp.errors import Code
from edgemcp.vapix.client import Camera
from edgemcp.vapix.exchange import Reply, Request, meaning_of

# Each CGI numbers its errors in its own way; these two sets recur.
COMMON_ERRORS = {
    2100: Code.NOT_SUPPORTED,
    2102: Code.NOT_SUPPORTED,
    2104: Code.INVALID_ARGUMENT,
    2105: Code.PERMISSION_DENIED,
}
NETWORK_ERRORS = {
    4000: Code.NOT_SUPPORTED,
    4001: Code.NOT_SUPPORTED,
    4002: Code.PERMISSION_DENIED,
    4004: Code.INVALID_ARGUMENT,
}


@dataclass(frozen=True)
class JsonApi:
    path: str
    version: str = "1.0"
    errors: Mapping[int, Code] = field(default_factory=dict)
    """What the camera's codes mean. Any other is a CAMERA_ERROR."""

    async def read(
        self, camera: Camera, method: str, params: Json | None = None, *, expect: str, timeout: float | None = None
    ) -> Json:
        """The reply's `data`, which must be an object with the member `expect`."""
        reply = await self.call(camera, method, without_none(params=params), timeout=timeout)
        data = reply.json.get("data")
        if not isinstance(data, dict) or data.get(expect) is None:
            raise reply.unrecognised(f"data.{expect}")
        return data

    async def read_list(self, camera: Camera, method: str, params: Json | None = None) -> list[Any]:
        """The reply's `data`, for the few methods where it is an array."""
        reply = await self.call(camera, method, without_none(params=params))
        if not isinstance(data := reply.json.get("data"), list):
            raise reply.unrecognised("an array as data")
        return data

    async def write(self, camera: Camera, method: str, params: Json | None = None) -> Any:
        """The reply's `data`. Some methods acknowledge with none, and then must echo their name."""
        reply = await self.call(camera, method, without_none(params=params), write=True)
        if not isinstance(reply.json.get("data"), dict | list) and reply.json.get("method") != method:
            raise reply.unrecognised(f"an acknowledgement of {method}")
        return reply.json.get("data")

    async def call(
        self, camera: Camera, method: str, members: Json, *, write: bool = False, timeout: float | None = None
    ) -> Reply:
        """Posts `members` beside the method. The reply is a JSON object with no error; its data is not checked."""
        body = json.dumps({"apiVersion": self.version, "method": method} | members).encode()
        request = Request(self.path, "POST", body=body, content_type="application/json", write=write, timeout=timeout)
        reply = await camera.send(request)
        message = reply.json if isinstance(reply.json, dict) else {}
        if message.get("error") is not None and reply.status != 404:
            error = message["error"] if isinstance(message["error"], dict) else {"message": message["error"]}
            number = error.get("code")
            code = meaning_of(number, self.errors)
            details = json.dumps(error["details"]) if "details" in error else ""
            raise reply.refused(code, number, f"{error.get('message', '')} {details}".strip())
        reply.require_success_status()
        if not message or message.get("method", method) != method or message.get("status") == "error":
            raise reply.unrecognised(f"a JSON reply to {method}")
        return reply
