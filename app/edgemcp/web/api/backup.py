"""backup.cgi: the settings, the keys' hashes and the watches as one file."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Literal

from aiohttp import web
from pydantic import BaseModel, ConfigDict, Field

from edgemcp import __version__
from edgemcp.errors import Code, EdgeError
from edgemcp.guard.keys import MAX_KEYS, StoredKey
from edgemcp.guard.safeguards import Safeguards
from edgemcp.settings import validated
from edgemcp.web.backend import Backend
from edgemcp.web.callers import note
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
    safeguards: Safeguards
    backend: Backend
    control: SettingsApplier

    def routes(self) -> Routes:
        return {"/backup.cgi": {"GET": self._export, "POST": self._import}}

    async def _export(self, request: web.Request) -> web.Response:
        public = self.control.store.current.public()
        settings = {key: value for key, value in self._of_use(public).items() if not key.startswith("has")}
        head = {"format": "edgemcp-backup", "formatVersion": 1, "version": __version__}
        backup = (
            head
            | {"settings": settings, "keys": await self.control.keys.exported()}
            | await self.backend.export_watches()
        )
        await note(self.safeguards, request, "export", {})
        return web.json_response(backup, headers={"Content-Disposition": 'attachment; filename="edgemcp-backup.json"'})

    def _of_use(self, settings: dict[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in settings.items() if self.backend.has_setting(key)}

    async def _import(self, request: web.Request) -> web.Response:
        body = await json_body(request)
        if body.get("format") != "edgemcp-backup":
            raise EdgeError(Code.INVALID_ARGUMENT, "This file is not an export of EdgeMCP.")
        backup = validated(_Backup, body)
        restore = partial(self._restore, request, backup)
        return web.json_response(
            await (self.backend.import_watches(request, backup.watches, restore) if backup.watches else restore())
        )

    async def _restore(self, request: web.Request, backup: _Backup) -> dict[str, Any]:
        settings = self._of_use(backup.settings)
        skipped = await self.control.restore(settings, backup.keys) + sorted(backup.settings.keys() - settings.keys())
        await note(self.safeguards, request, "import", {"keys": [key.name for key in backup.keys]})
        return {"ok": True, "keys": len(backup.keys), "monitors": 0, "skipped": skipped}
