"""The people and queue counters: a GET answered by plain JSON or CSV, with no envelope."""

import csv
import io
import json
import re
from dataclasses import dataclass
from itertools import zip_longest

from edgemcp.common.json import Json
from edgemcp.errors import Code
from edgemcp.vapix.client import Camera
from edgemcp.vapix.exchange import Reply, Request, encode_arguments


@dataclass(frozen=True)
class CounterApi:
    path: str
    selector: str = ""
    """A bare word at the start of the query. It is never a caller's text, since some selectors erase data."""
    older_path: str | None = None
    """Where earlier versions of the app answer."""

    async def read(self, camera: Camera, *, expect: str | None, **options: str | int | None) -> Json:
        """An object with the member `expect`; with None, where Axis documents no layout, with any member."""
        reply = await self._get(camera, encode_arguments(options))
        if not isinstance(reply.json, dict) or not reply.json or (expect and reply.json.get(expect) is None):
            raise reply.unrecognised(f"a JSON object with {expect or 'data'}")
        return reply.json

    async def read_table(self, camera: Camera, *, expect: str, **options: str) -> list[dict[str, str]]:
        """CSV rows by heading. The first heading must be `expect`, in any letter case."""
        reply = await self._get(camera, encode_arguments(options))
        try:
            lines = [line for line in csv.reader(io.StringIO(reply.text, newline=""), skipinitialspace=True) if line]
        except csv.Error:
            raise reply.unrecognised("CSV") from None
        if not lines or lines[0][0].lower() != expect.lower():
            raise reply.unrecognised(f"CSV that starts with {expect!r}")
        headings, *rows = lines
        if rows and len(rows[-1]) < len(headings) and not reply.text.endswith("\n"):
            raise reply.unrecognised("a whole last row")
        return [_by_heading(reply, headings, row) for row in rows]

    async def _get(self, camera: Camera, options: str) -> Reply:
        # In `query` the selector would get an equals sign.
        query = "&".join(filter(None, (self.selector, options)))
        reply = await camera.send(Request(f"{self.path}?{query}" if query else self.path))
        if reply.status == 404 and self.older_path:
            older = await camera.send(Request(f"{self.older_path}?{query}"))
            reply = reply if older.status == 404 else older
        message = reply.json if isinstance(reply.json, dict) else {}
        if (message.get("error") or message.get("status") == "error") and reply.status != 404:
            code = Code.INVALID_ARGUMENT if reply.status == 400 else Code.CAMERA_ERROR
            raise reply.refused(code, None, json.dumps(message.get("error") or message))
        reply.require_success_status()
        return reply


def _by_heading(reply: Reply, headings: list[str], row: list[str]) -> dict[str, str]:
    """Cells that a short row lacks are blank. A long one must be explained by unquoted commas in the counter's name."""
    if any(row[len(headings) :]):
        name = next((at for at, heading in enumerate(headings) if heading.lower().endswith("name")), None)
        extra = len(row) - len(headings)
        if name is None or not re.search(r"[^\d\s.-]", row[name + extra]):
            raise reply.unrecognised(f"{len(headings)} values in every row")
        row = [*row[:name], ", ".join(row[name : name + extra + 1]), *row[name + extra + 1 :]]
    return {heading: cell for heading, cell in zip_longest(headings, row, fillvalue="") if heading}
