"""Finds the stored baseline that an argument means."""

from edgemcp.baseline.store import Baseline
from edgemcp.camera.device.clock import camera_now
from edgemcp.common.times import parse_time
from edgemcp.tools import Context, EdgeError


async def find_baseline(ctx: Context, name: str) -> Baseline:
    """Returns the baseline of this name, or else the last one from up to this time."""
    if found := await ctx.baselines.get(name):
        return found
    now = await camera_now(ctx.camera)
    try:
        moment = parse_time(name, now)
    except EdgeError:
        return await ctx.baselines.named(name, whole=True)
    return await ctx.baselines.at(moment.timestamp())
