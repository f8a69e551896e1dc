"""The application for clients that hold a key. It has no route but MCP."""

from aiohttp import web

from edgemcp.access import Caller
from edgemcp.protocol.http import Endpoint
from edgemcp.settings import SettingsStore
from edgemcp.web.origin import client_address, reached_at, refuse_foreign_origin
from edgemcp.web.routing import application, failure


def keyed_application(endpoint: Endpoint, store: SettingsStore, path: str, *, proxied: bool) -> web.Application:
    def refuse_without_key(request: web.Request) -> web.Response | None:
        scheme, _, bearer = request.headers.get("Authorization", "").partition(" ")
        keys = [bearer.strip() if scheme.lower() == "bearer" else "", request.headers.get("X-EdgeMCP-Key", "")]
        if any(map(store.current.accepts_token, keys)):
            return None
        challenge = 'Bearer realm="EdgeMCP"' + (', error="invalid_token"' if any(keys) else "")
        message = "This key is not valid." if any(keys) else "Send a key, as Authorization: Bearer or X-EdgeMCP-Key."
        return failure(401, message, {"WWW-Authenticate": challenge})

    async def mcp(request: web.Request) -> web.Response:
        caller = Caller("key", client_address(request, proxied=proxied), reached_at(request, proxied=proxied))
        return await endpoint.handle(request, caller)

    return application(
        {path: {"POST": mcp}},
        lambda request: refuse_foreign_origin(request, store.current.allowed_hosts, proxied=proxied),
        refuse_without_key,
    )
