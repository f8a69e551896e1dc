"""The console's static files. On a camera its own web server serves the same files from html/."""

from functools import cache
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from edgemcp.web.routing import Routes

_FOLDER = Path(__file__).with_name("console")
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
# The rest of the policy is in the page itself, since we do not set the headers on a camera.
_HEADERS = {"Content-Security-Policy": "frame-ancestors 'self'"}


def _serving(path: Path) -> Handler:
    read = cache(path.read_bytes)

    async def handler(_request: web.Request) -> web.Response:
        return web.Response(body=read(), content_type=_TYPES[path.suffix], charset="utf-8", headers=_HEADERS)

    return handler


def page_routes() -> Routes:
    files = (path for path in sorted(_FOLDER.rglob("*")) if path.suffix in _TYPES)
    routes = {f"/{path.relative_to(_FOLDER).as_posix()}": {"GET": _serving(path)} for path in files}
    return routes | {"/": routes["/index.html"]}
