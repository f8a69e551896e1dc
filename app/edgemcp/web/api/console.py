"""The CGIs behind the console: keys, approvals, the audit, tool calls, the self-test, the journal."""

import base64
import json
from dataclasses import asdict, dataclass
from typing import Any

from aiohttp import web
from pydantic import BaseModel, ConfigDict, StrictBool
from yarl import URL

from edgemcp.catalog.views import FINDERS
from edgemcp.diagnostics.selftest import selftest, tools_to_try
from edgemcp.errors import Code, EdgeError
from edgemcp.guard.audit import as_csv
from edgemcp.guard.dispatcher import Dispatcher
from edgemcp.net.tls import fingerprint_of
from edgemcp.settings import validated
from edgemcp.vapix.parameters.param_cgi import list_parameters
from edgemcp.vapix.shapes import number
from edgemcp.web.callers import administrator, note
from edgemcp.web.routing import Routes, json_body, whole_number
from edgemcp.web.settings_applier import SettingsApplier

_HISTORY_TOOLS = ("recording_coverage", "events_stats", "events_search", "metrics_history")
_WATCH_TOOLS = ("alert_query", "alert_ack", "alert_send_test", "monitor_list", "monitors_compose")
_CONSOLE_TOOLS = ("take_snapshot", "get_activity", "undo_change", *_HISTORY_TOOLS, *_WATCH_TOOLS)
_FLEET_TOOLS = ("list_devices", "fleet_health", "get_activity", "undo_change")
_CSV_PAGE = 1000


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)


class _Revocation(_Strict):
    revoke: str


class _Decision(_Strict):
    id: str
    approve: StrictBool


class _Erasure(_Strict):
    erase: StrictBool


class _ToolCall(_Strict):
    tool: str
    arguments: dict[str, Any] = {}


@dataclass(frozen=True)
class ConsoleApi:
    dispatcher: Dispatcher
    control: SettingsApplier

    def routes(self) -> Routes:
        return {
            "/keys.cgi": {"GET": self._keys, "POST": self._change_keys},
            "/approvals.cgi": {"GET": self._approvals, "POST": self._decide},
            "/audit.cgi": {"GET": self._audit},
            "/call.cgi": {"POST": self._call},
            "/selftest.cgi": {"POST": self._selftest},
            "/journal.cgi": {"POST": self._erase_journal},
            "/about.cgi": {"GET": self._about},
        }

    async def _keys(self, _request: web.Request) -> web.Response:
        return web.json_response({"keys": await self.control.keys.listed()})

    async def _change_keys(self, request: web.Request) -> web.Response:
        body, answer = await json_body(request), {}
        if "revoke" in body:
            await self.control.keys.revoke(validated(_Revocation, body).revoke)
        else:
            answer["key"] = await self.control.keys.create(body, self.dispatcher.policy.level())
        await note(self.dispatcher, request, "revoke key" if "revoke" in body else "create key", body)
        return web.json_response({"ok": True, **answer, "keys": await self.control.keys.listed()})

    async def _approvals(self, _request: web.Request) -> web.Response:
        catalog, pending = self.dispatcher.catalog, await self.dispatcher.approvals.pending()
        described = [
            each | {"description": catalog[each["tool"]].description} for each in pending if each["tool"] in catalog
        ]
        return web.json_response({"approvals": described})

    async def _decide(self, request: web.Request) -> web.Response:
        decision = validated(_Decision, await json_body(request))
        decided = await self.dispatcher.approvals.decide(decision.id, approve=decision.approve)
        facts = {name: decided[name] for name in ("tool", "caller", "arguments")}
        await note(self.dispatcher, request, "approve" if decision.approve else "deny", facts)
        return web.json_response({"ok": True})

    async def _audit(self, request: web.Request) -> web.StreamResponse:
        audit, before = self.dispatcher.audit, whole_number(request, "before")
        if request.query.get("format") != "csv":
            rows = await audit.search(request.query, before, min(whole_number(request, "limit") or 100, 1000))
            if self.dispatcher.site:  # A change id may be a camera's own, which says nothing of ours with that number.
                rows = [row | {"undoable": None} for row in rows]
            return web.json_response({"rows": rows, "counting": audit.counting()})
        rows = await audit.search(request.query, before, _CSV_PAGE)
        headers = {
            "Content-Type": "text/csv; charset=utf-8",
            "Content-Disposition": 'attachment; filename="edgemcp-audit.csv"',
        }
        response = web.StreamResponse(headers=headers)
        await response.prepare(request)
        await response.write(as_csv([], header=True).encode("utf-8-sig"))  # By the mark, Excel knows that it is UTF-8.
        while rows:
            await response.write(as_csv(rows, header=False).encode())
            rows = await audit.search(request.query, rows[-1]["id"], _CSV_PAGE)
        return response

    async def _call(self, request: web.Request) -> web.Response:
        call = validated(_ToolCall, await json_body(request))
        offered = _FLEET_TOOLS if self.dispatcher.site else _CONSOLE_TOOLS
        if call.tool not in offered:
            raise EdgeError(Code.INVALID_ARGUMENT, f"The console calls only {', '.join(offered)}.")
        outcome = await self.dispatcher.call(
            administrator(request, "console", is_person=True), call.tool, call.arguments
        )
        images = [base64.b64encode(image.content).decode() for image in outcome.images]
        return web.json_response({"ok": not outcome.is_error, "result": outcome.data, "images": images})

    async def _selftest(self, request: web.Request) -> web.StreamResponse:
        """One JSON object a line, as they come: `total`, then the verdicts, and `error` if it had to stop."""
        await json_body(request)
        response = web.StreamResponse(headers={"Content-Type": "application/x-ndjson"})
        await response.prepare(request)

        async def send(line: dict[str, Any]) -> None:
            await response.write(f"{json.dumps(line)}\n".encode())

        await send({"total": len(tools_to_try(self.dispatcher.catalog))})
        try:
            async for verdict in selftest(self.dispatcher, administrator(request, "console")):
                await send(asdict(verdict))
        except EdgeError as error:
            await send({"error": f"{error.message} {error.hint}"})
        return response

    async def _erase_journal(self, request: web.Request) -> web.Response:
        if not validated(_Erasure, await json_body(request)).erase:
            raise EdgeError(Code.INVALID_ARGUMENT, "erase must be true.")
        journal = self.dispatcher.journal
        if not journal.files.lock():
            message = "Nothing was erased: another EdgeMCP holds this data folder, or the folder cannot be written."
            raise EdgeError(Code.BUSY, message)
        await journal.erase()
        await note(self.dispatcher, request, "erase journal", {})
        return web.json_response({"ok": True})

    async def _about(self, _request: web.Request) -> web.Response:
        """What the console needs to explain the levels, to write a client's set-up and to offer a fleet's cameras."""
        tools = [
            {"name": tool.name, "toolset": tool.toolset, "level": tool.level, "destructive": tool.destructive}
            for tool in self.dispatcher.catalog.values()
            if tool.toolset != FINDERS
        ]
        cameras = [{"name": name, "tags": tags} for name, tags in self.dispatcher.site.items()]
        about = {"tools": tools, "https": await self._https()}
        return web.json_response(about | {"cameras": cameras} if cameras else about)

    async def _https(self) -> dict[str, Any] | None:
        """The port and certificate of the camera that we run on, where it has HTTPS."""
        camera = self.dispatcher.camera
        try:
            values = (await list_parameters(camera, "HTTPS.Enabled", "HTTPS.Port")).values if camera.is_local else {}
            if values.get("HTTPS.Enabled") != "yes":
                return None
            port = int(number(values.get("HTTPS.Port"), "HTTPS.Port"))
        except EdgeError:
            return None
        return {
            "port": port,
            "fingerprint": await fingerprint_of(URL.build(scheme="https", host="127.0.0.1", port=port)),
        }
