"""The CGIs of CamStreamer, CamSwitcher and CamOverlay.

Their replies hold stream keys in forms that redaction cannot recognise, so no error made here quotes a body.
"""

from dataclasses import dataclass, replace
from typing import Literal

from edgemcp.common.json import Json
from edgemcp.common.redaction import mask_urls
from edgemcp.errors import Code
from edgemcp.vapix.client import Camera
from edgemcp.vapix.exchange import Arguments, Reply, Request, encode_arguments

Verb = Literal["GET", "POST", "FORM"]
"""GET and POST carry the arguments in the query; FORM posts them as the body."""


@dataclass(frozen=True)
class CamStreamerApi:
    base: str

    async def read(self, camera: Camera, cgi: str, arguments: Arguments | None = None) -> Json:
        """The `data` of an envelope whose status is 200."""
        reply = await self.call(camera, cgi, arguments)
        if reply.json.get("status") != 200 or not isinstance(data := reply.json.get("data"), dict):
            raise reply.request.unanswered(Code.BAD_REPLY, "did not answer with status 200 and data")
        return data

    async def write(self, camera: Camera, cgi: str, arguments: Arguments | None = None, verb: Verb = "GET") -> None:
        """A write that must say that it succeeded. One that is read back can do with `call`."""
        reply = await self.call(camera, cgi, arguments, verb, write=True)
        if _status_in(reply.json) is None and str(reply.json.get("message")).lower() not in ("ok", "success"):
            raise reply.request.unanswered(Code.BAD_REPLY, "did not say whether it succeeded")

    async def call(
        self, camera: Camera, cgi: str, arguments: Arguments | None = None, verb: Verb = "GET", *, write: bool = False
    ) -> Reply:
        """A reply that is a JSON object and reports no failure."""
        path = f"{self.base}/{cgi}"
        if verb == "FORM":
            body = encode_arguments(arguments or {}).encode()
            request = Request(path, "POST", body=body, content_type="application/x-www-form-urlencoded", write=write)
        else:
            request = Request(path, verb, arguments or {}, write=write)
        reply = await camera.send(request)
        answer = reply.json if isinstance(reply.json, dict) else {}
        said = mask_urls(str(answer.get("message") or ""))
        replace(reply, body=said.encode()).require_success_status()
        if answer.get("error") or _status_in(answer) not in (None, "200", "ok"):
            raise reply.refused(Code.CAMERA_ERROR, _status_in(answer), said or "The app gave no reason.")
        if not isinstance(reply.json, dict):
            raise request.unanswered(Code.BAD_REPLY, "did not answer with a JSON object")
        return reply


def _status_in(answer: Json) -> str | None:
    """Some of CamOverlay's CGIs call it `code`."""
    status = answer.get("status", answer.get("code"))
    return None if status is None else str(status).lower() if isinstance(status, int | str) else "unknown"
