"""One verdict on the camera."""

from edgemcp.camera.health.checks import check_health
from edgemcp.tools import READONLY, Context, Result, tool

TOOLSET = "device"


@tool(READONLY, evidence="doc")
async def health_check(ctx: Context) -> Result:
    """Is the camera healthy? One verdict (ok, unknown, warning or problem) with findings and next steps on storage,
    recording or streaming, clock, temperature, stopped apps, licences, certificates and the last event's age. unknown
    means that something could not be checked, not that it is fine.
    """
    last_event = (lambda: ctx.journal.last_event(ctx.camera)) if ctx.keeps_journal else None
    return (await check_health(ctx.camera, last_event)).as_json()
