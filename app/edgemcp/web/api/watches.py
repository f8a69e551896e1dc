"""The CGIs for the watches that are no tool: the vision model's test, and the export."""

from dataclasses import dataclass

from aiohttp import web

from edgemcp.camera.video.frames import read_frame
from edgemcp.common.redaction import redact, redact_text
from edgemcp.errors import EdgeError
from edgemcp.guard.dispatcher import Dispatcher
from edgemcp.watch.setup.compose import write_composition
from edgemcp.watch.setup.roster import Roster
from edgemcp.watch.store import Watch
from edgemcp.web.callers import note
from edgemcp.web.routing import Routes, failure, json_body


def as_yaml(watch: Watch, roster: Roster) -> str:
    """Until the camera has told its zone, a plan's end is in UTC. Without an offset it would shift on import."""
    return write_composition(roster, watch.journal.clock.zone)


@dataclass(frozen=True)
class WatchApi:
    dispatcher: Dispatcher

    def routes(self) -> Routes:
        return {"/vision.cgi": {"POST": self._test_vision}, "/watches.cgi": {"GET": self._export}}

    async def _test_vision(self, request: web.Request) -> web.Response:
        await json_body(request)
        dispatcher = self.dispatcher
        facts = {"visionModel": dispatcher.policy.settings().vision_model}
        try:
            answer = await dispatcher.watch.vision.test(await read_frame(dispatcher.camera, 1))
        except EdgeError as error:
            await note(dispatcher, request, "test vision model", facts, error.code)
            return failure(400, redact_text(f"{error.message} {error.hint}", dispatcher.secrets))
        await note(dispatcher, request, "test vision model", facts)
        return web.json_response({"ok": True} | redact(answer, dispatcher.secrets))

    async def _export(self, request: web.Request) -> web.Response:
        watch = self.dispatcher.watch
        text = as_yaml(watch, await watch.refresh(force=True))
        await note(self.dispatcher, request, "export watches", {})
        headers = {"Content-Disposition": 'attachment; filename="edgemcp-watches.yaml"'}
        return web.Response(text=text, content_type="application/yaml", headers=headers)
