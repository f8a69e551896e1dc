"""Routes that match exactly, with or without the camera's prefix and a trailing slash, and never redirect."""

from collections.abc import Callable, Mapping

from aiohttp import web
from aiohttp.typedefs import Handler

PREFIX = "/local/edgemcp"
MAX_BODY_BYTES = 2**20

Routes = Mapping[str, Mapping[str, Handler]]
"""Handlers by path and method."""
Gate = Callable[[web.Request], web.Response | None]
"""Returns the refusal of a request that may not pass."""


def failure(status: int, message: str, headers: Mapping[str, str] | None = None) -> web.Response:
    return web.json_response({"ok": False, "error": message}, status=status, headers=headers)


def application(routes: Routes, first: Gate, then: Gate = lambda _: None) -> web.Application:
    """`first` sees every request. `then` sees those for a known path, so that probes for OAuth get a plain 404."""

    async def route(request: web.Request) -> web.StreamResponse:
        if (refusal := first(request)) is not None:
            return refusal
        path = request.rel_url.raw_path.removeprefix(PREFIX)
        if (methods := routes.get(path.removesuffix("/") or "/")) is None:
            return failure(404, "Not found.")
        if (refusal := then(request)) is not None:
            return refusal
        if request.method not in methods:
            return failure(405, f"Use {' or '.join(methods)}.", {"Allow": ", ".join(methods)})
        return await methods[request.method](request)

    async def add_headers(_request: web.Request, response: web.StreamResponse) -> None:
        response.headers.update({"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff", "Server": "EdgeMCP"})

    app = web.Application(client_max_size=MAX_BODY_BYTES)
    app.router.add_route("*", "/{path:.*}", route)
    app.on_response_prepare.append(add_headers)
    return app
