"""The administrator's application. It listens on loopback; on a camera, the camera's own login stands in front."""

import asyncio
from dataclasses import dataclass
from typing import Any

from aiohttp import web
from yarl import URL

from edgemcp import __version__
from edgemcp.access import Caller
from edgemcp.camera.device.system import read_identity
from edgemcp.common.live_log import LiveLog
from edgemcp.common.redaction import redact
from edgemcp.errors import Code, EdgeError
from edgemcp.guard.dispatcher import Dispatcher
from edgemcp.protocol.http import Endpoint
from edgemcp.storage.database import Database
from edgemcp.web.api.backup import BackupApi
from edgemcp.web.api.console import ConsoleApi
from edgemcp.web.api.watches import WatchApi
from edgemcp.web.callers import administrator, charge_request, note, refuse_origin
from edgemcp.web.listener import AGENT_PORT
from edgemcp.web.one_camera import refuse_camera_settings, refusing_camera_cgis
from edgemcp.web.origin import reached_at, refuse_foreign_host
from edgemcp.web.pages import page_routes
from edgemcp.web.routing import PREFIX, Routes, application, finishing_posts, json_body, read_body, whole_number
from edgemcp.web.settings_applier import SettingsApplier

_STATUS_SECONDS = 5
_CANCELLABLE = ("/mcp", "/call.cgi", "/selftest.cgi")
"""These run tools. The dispatcher finishes a write, and lets a read end with its client."""


@dataclass(frozen=True)
class Admin:
    endpoint: Endpoint
    dispatcher: Dispatcher
    control: SettingsApplier
    live_log: LiveLog
    database: Database

    def application(self) -> web.Application:
        routes: Routes = {
            "/mcp": {"POST": self._mcp},
            "/status.cgi": {"GET": self._status},
            "/settings.cgi": {"GET": self._settings, "POST": self._change_settings},
            "/log.cgi": {"GET": self._log},
            **ConsoleApi(self.dispatcher, self.control).routes(),
            **BackupApi(self.dispatcher, self.control).routes(),
            **WatchApi(self.dispatcher).routes(),
            **page_routes(),
        }
        routes = finishing_posts(routes, but=_CANCELLABLE)
        return application(refusing_camera_cgis(routes) if self.dispatcher.site else routes, self._refuse_strangers)

    def _refuse_strangers(self, request: web.Request) -> web.Response | None:
        refusal = refuse_origin(self.dispatcher, request, "admin", proxied=True)
        return refuse_foreign_host(request) if refusal is None else refusal

    async def _mcp(self, request: web.Request) -> web.Response:
        caller = administrator(request, "admin")
        charge_request(self.dispatcher, caller)
        return await self.endpoint.handle(request, await read_body(request), caller)

    async def _settings(self, _request: web.Request) -> web.Response:
        return web.json_response(self.control.shown() | self._fleet())

    def _fleet(self) -> dict[str, Any]:
        return {"fleet": {"cameras": len(self.dispatcher.site)}} if self.dispatcher.site else {}

    async def _change_settings(self, request: web.Request) -> web.Response:
        changes = await json_body(request)
        if self.dispatcher.site:
            changes.pop("fleet", None)  # It only reports.
            refuse_camera_settings(changes, self.control.shown())
        answer = await self.control.change(changes)
        await note(self.dispatcher, request, "change settings", redact(changes))
        return web.json_response(answer | {"settings": answer["settings"] | self._fleet()})

    async def _log(self, request: web.Request) -> web.Response:
        return web.json_response(self.live_log.since(whole_number(request, "since") or 0))

    async def _status(self, request: web.Request) -> web.Response:
        status = self._fleet_status() if self.dispatcher.site else await self._camera_status()
        return web.json_response(
            {
                "app": "edgemcp",
                "version": __version__,
                "accessLevel": self.dispatcher.policy.level(),
                "tools": len(self.dispatcher.allowed(Caller("admin"))),
                "endpoints": self._endpoints(request),
                **status,
                "problems": self.control.problems() + self.database.problems + status["problems"],
            }
        )

    async def _camera_status(self) -> dict[str, Any]:
        journal, watch, vapix = self.dispatcher.journal, self.dispatcher.watch, await self._try_camera()
        return {
            "configured": self.dispatcher.camera.is_configured,
            "vapix": vapix,
            "journal": await journal.status(),
            "watches": await watch.status(),
            "problems": journal.problems + watch.problems,
        }

    def _fleet_status(self) -> dict[str, Any]:
        """A poll must not sweep a site, so `ok` is neither true nor false."""
        vapix = {"ok": None, "message": "A fleet's status asks no camera. The tool list_devices tells which answer."}
        return {"configured": True, "vapix": vapix, "journal": None, "watches": None, "problems": []} | self._fleet()

    def _endpoints(self, request: web.Request) -> dict[str, str | None]:
        """Through the camera's proxy the scheme is unknown, so the address is then a path."""
        reached, direct = reached_at(request, proxied=True) or URL("http://localhost"), self.control.direct
        return {
            "mcp": str(reached / "mcp") if reached.scheme else f"{PREFIX}/mcp",
            "agent": f"{PREFIX}/agent" if any(each.port == AGENT_PORT for each in self.control.fixed) else None,
            "direct": str(reached.with_scheme("http").with_port(direct.port) / "mcp") if direct else None,
        }

    async def _try_camera(self) -> dict[str, Any]:
        camera = self.dispatcher.camera
        try:
            async with asyncio.timeout(_STATUS_SECONDS):
                identity = await read_identity(camera)
        except TimeoutError:
            problem = EdgeError(Code.CAMERA_UNREACHABLE, f"The camera did not answer within {_STATUS_SECONDS} s.")
        except EdgeError as error:
            problem = error
        else:
            facts = {"model": "ProdNbr", "firmware": "Version", "serial": "SerialNumber"}
            return {"ok": True} | {name: identity.get(key) for name, key in facts.items()}
        return {"ok": False, **redact(problem.as_json(), camera.secrets)}
