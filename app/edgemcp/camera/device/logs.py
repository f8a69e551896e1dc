"""The camera's text logs."""

from edgemcp.common.redaction import redact_text
from edgemcp.vapix.client import Camera
from edgemcp.vapix.dialects.text_api import TextApi, lines_of
from edgemcp.vapix.exchange import Arguments

_SYSTEM_LOG = TextApi("/axis-cgi/systemlog.cgi")
_APP_LOG = TextApi("/axis-cgi/admin/systemlog.cgi")
ACCESS_LOG = TextApi("/axis-cgi/accesslog.cgi")
AUDIT_LOG = TextApi("/axis-cgi/auditlog.cgi")
_TITLE_OR_ENTRY = r"-----|\d{4}-\d\d-\d\dT"


async def read_log(camera: Camera, log: TextApi, query: Arguments) -> list[str]:
    """Oldest first. Secrets are masked here, or a caller could guess one letter by letter through a filter."""
    text = redact_text(await log.read(camera, query, expect=_TITLE_OR_ENTRY), camera.secrets)
    return [line for line in lines_of(text) if not line.startswith("-----")]


def matching(lines: list[str], text: str) -> list[str]:
    folded = text.casefold()
    return [line for line in lines if folded in line.casefold()]


async def read_system_log(camera: Camera, app: str | None = None) -> list[str]:
    return await read_log(camera, _APP_LOG if app else _SYSTEM_LOG, {"appname": app})
