"""The health check's finding on the picture."""

import asyncio

from edgemcp.camera.health.findings import Finding, Grade, unknown
from edgemcp.errors import Code, EdgeError
from edgemcp.media.child import Children
from edgemcp.media.picture_quality import Condition, judge, measure_view
from edgemcp.vapix.client import Camera

# Less than a fleet waits for one camera, so that a busy child does not cost the other findings.
PATIENCE_SECONDS = 6
_NEXT_STEPS = {
    Condition.BLACK: "Check the lens, the privacy masks, the exposure and the night lighting.",
    Condition.OVEREXPOSED: "Check the exposure, and whether a lamp or the sun shines into the lens.",
    Condition.BLURRED: "Refocus, and clean the cover if that does not help.",
}


async def check_picture(camera: Camera, children: Children) -> list[Finding]:
    """Judges the first view area. Raises if it cannot be measured in time."""
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            condition, summary = judge(await measure_view(camera, children, 1))
    except TimeoutError:
        raise EdgeError(Code.BUSY, f"The picture could not be measured within {PATIENCE_SECONDS} s.") from None
    if condition is Condition.UNKNOWN:
        return [unknown("picture", summary)]
    step = _NEXT_STEPS.get(condition)
    return [Finding("picture", Grade.WARNING if step else Grade.OK, summary, step)]
