"""backup.cgi: the settings, the keys' hashes and the watches as one file."""

import asyncio
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from aiohttp import web
from pydantic import BaseModel, ConfigDict, Field

from edgemcp import __version__
from edgemcp.camera.parts import attempt
from edgemcp.common.redaction import redact_text
from edgemcp.errors import Code, EdgeError
from edgemcp.guard.dispatcher import Dispatcher
from edgemcp.guard.keys import MAX_KEYS, StoredKey
from edgemcp.settings import validated
from edgemcp.watch.setup.compose import read_composition
from edgemcp.watch.setup.editing import editing
from edgemcp.watch.setup.roster import Roster
from edgemcp.web.api.watches import as_yaml
from edgemcp.web.callers import administrator, note
from edgemcp.web.one_camera import is_camera_setting, refusal
from edgemcp.web.routing import Routes, json_body
from edgemcp.web.settings_applier import SettingsApplier


class _Backup(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    format: Literal["edgemcp-backup"]
    formatVersion: Literal[1]  # noqa: N815
    version: str = ""
    settings: dict[str, Any]
    keys: Annotated[list[StoredKey], Field(max_length=MAX_KEYS)]
    watches: str | None = None
    watchesError: str | None = None  # noqa: N815


@dataclass(frozen=True)
class BackupApi:
    dispatcher: Dispatcher
    control: SettingsApplier

    def routes(self) -> Routes:
        return {"/backup.cgi": {"GET": self._export, "POST": self._import}}

    async def _export(self, request: web.Request) -> web.Response:
        public = self.control.store.current.public()
        settings = {key: value for key, value in self._of_use(public).items() if not key.startswith("has")}
        head = {"format": "edgemcp-backup", "formatVersion": 1, "version": __version__}
        backup = head | {"settings": settings, "keys": await self.control.keys.exported()} | await self._watches()
        await note(self.dispatcher, request, "export", {})
        return web.json_response(backup, headers={"Content-Disposition": 'attachment; filename="edgemcp-backup.json"'})

    def _of_use(self, settings: dict[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in settings.items() if not (self.dispatcher.site and is_camera_setting(key))}

    async def _watches(self) -> dict[str, str]:
        """A store that fails must not keep the administrator from saving the settings and keys."""
        if self.dispatcher.site:
            return {}
        roster = await attempt(self.dispatcher.watch.refresh(force=True))
        if isinstance(roster, EdgeError):
            return {"watchesError": f"The watches are not in this file. {roster.message}"}
        return {} if roster == Roster() else {"watches": as_yaml(self.dispatcher.watch, roster)}

    async def _import(self, request: web.Request) -> web.Response:
        body = await json_body(request)
        if body.get("format") != "edgemcp-backup":
            raise EdgeError(Code.INVALID_ARGUMENT, "This file is not an export of EdgeMCP.")
        backup = validated(_Backup, body)
        if backup.watches and self.dispatcher.site:
            raise refusal("Nothing was imported: a file with watches")
        restore = self._restore_with_watches if backup.watches else self._restore
        return web.json_response(await restore(request, backup))

    async def _restore(self, request: web.Request, backup: _Backup) -> dict[str, Any]:
        settings = self._of_use(backup.settings)
        skipped = await self.control.restore(settings, backup.keys) + sorted(backup.settings.keys() - settings.keys())
        await note(self.dispatcher, request, "import", {"keys": [key.name for key in backup.keys]})
        return {"ok": True, "keys": len(backup.keys), "monitors": 0, "skipped": skipped}

    async def _restore_with_watches(self, request: web.Request, backup: _Backup) -> dict[str, Any]:
        """The watches are checked first and stored last. Their apps may not be back yet, so no trigger is tried."""
        watch, camera = self.dispatcher.watch, self.dispatcher.camera
        failing = "Nothing was imported, because of the watches."
        try:
            composition = await asyncio.to_thread(read_composition, backup.watches or "")
            async with editing(watch, camera, administrator(request, "console").name) as edit:
                composition.put_into(edit, await watch.now(camera))
                failing = "Nothing was imported."
                answer = await self._restore(request, backup)
                failing = "The settings and keys were imported, but the watches could not be stored."
        except EdgeError as error:
            code = Code.INVALID_ARGUMENT if "line" in error.details else error.code
            raise EdgeError(code, redact_text(f"{failing} {error.message}", self.dispatcher.secrets)) from error
        monitors = [each.name for each in composition.monitors.values()]
        await note(self.dispatcher, request, "import watches", {"monitors": monitors})
        return answer | {"monitors": len(monitors)}
