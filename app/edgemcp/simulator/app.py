"""The base of an API that an installed application serves."""

from typing import ClassVar

from aiohttp import web

from edgemcp.simulator.apis.applications import Applications, Package
from edgemcp.simulator.device import Api
from edgemcp.simulator.wire import Handler, Routes, html_reply

__all__ = ["App", "Package"]


class App(Api):
    """Set `package` and override `app_routes`. `state` is the subclass's own: the status is kept elsewhere."""

    package: ClassVar[Package]

    def app_routes(self) -> Routes:
        """What the application answers while it runs."""
        return {}

    @property
    def is_running(self) -> bool:
        return self._status == "Running"

    def routes(self) -> Routes:
        return {path: self._while_running(handler) for path, handler in self.app_routes().items()}

    @property
    def _status(self) -> str:
        return self.device.api(Applications).status(self.package)

    def _while_running(self, handler: Handler) -> Handler:
        def refusal() -> web.Response:
            if self._status == "Removed":
                return html_reply(404, "404 Not Found")
            return html_reply(503, "503 Service Unavailable")

        return lambda request: handler(request) if self.is_running else refusal()
