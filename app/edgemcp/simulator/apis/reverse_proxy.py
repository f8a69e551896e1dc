"""The `reverseProxy` rules of an uploaded package's manifest. No uploaded program runs: a listener stands in for it."""

import aiohttp
from aiohttp import web
from yarl import URL

from edgemcp.simulator.apis.applications import Applications
from edgemcp.simulator.device import Api
from edgemcp.simulator.wire import Request, Routes, html_reply

_OF_ONE_HOP = ("host", "connection", "content-length", "transfer-encoding", "content-encoding")


class ReverseProxy(Api):
    def install(self) -> None:
        self.state = {}  # The rules, by package name.
        self.stand_ins: dict[str, URL] = {}
        """By a rule's `target`. Only these are ever connected to, whatever a manifest says."""

    def routes(self) -> Routes:
        return {"/local/*": self._forward}

    def is_anonymous(self, path: str) -> bool:
        return self._rule(path).get("access") == "anonymous"

    def _rule(self, path: str) -> dict[str, str]:
        """With the `status` of its package. Empty if there is none."""
        name, _, rest = path.removeprefix("/local/").partition("/")
        rule: dict[str, str] = next((rule for rule in self.state.get(name, ()) if rule.get("apiPath") == rest), {})
        if not (rule and (package := self.device.api(Applications).installed().get(name))):
            return {}
        return rule | {"status": self.device.api(Applications).status(package)}

    async def _forward(self, request: Request) -> web.Response:
        if not (rule := self._rule(request.path)):
            return html_reply(404, "404 Not Found")
        if rule["status"] != "Running" or not (target := self.stand_ins.get(rule.get("target", ""))):
            return html_reply(503, "503 Service Unavailable")
        raw = request.raw
        headers = {name: value for name, value in raw.headers.items() if name.lower() not in _OF_ONE_HOP}
        headers |= {"X-Forwarded-For": raw.remote or "", "X-Forwarded-Host": raw.host}
        try:
            async with aiohttp.request(
                request.method, target.join(raw.rel_url), data=request.body, headers=headers, allow_redirects=False
            ) as reply:
                passed = {name: value for name, value in reply.headers.items() if name.lower() not in _OF_ONE_HOP}
                return web.Response(status=reply.status, body=await reply.read(), headers=passed)
        except aiohttp.ClientError:
            return html_reply(503, "503 Service Unavailable")
