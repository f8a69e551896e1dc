"""The camera's text logs."""

from edgemcp.redaction import redact_text
from edgemcp.vapix.client import Camera
from edgemcp.vapix.exchange import Arguments
from edgemcp.vapix.text_api import TextApi, lines_of

_SYSTEM_LOG = TextApi("/axis-cgi/systemlog.cgi")
_APP_LOG = TextApi("/axis-cgi/admin/systemlog.cgi")
_TITLE_OR_ENTRY = r"-----|\d{4}-\d\d-\d\dT"


async def read_log(camera: Camera, log: TextApi, query: Arguments) -> list[str]:
    """Oldest first. Secrets are masked here, or a caller could guess one letter by letter through a filter."""
    text = redact_text(await log.read(camera, query, expect=_TITLE_OR_ENTRY), camera.secrets)
    return [line for line in lines_of(text) if not line.startswith("-----")]


async def read_system_log(camera: Camera, app: str | None = None) -> list[str]:
    return await read_log(camera, _APP_LOG if app else _SYSTEM_LOG, {"appname": app})
