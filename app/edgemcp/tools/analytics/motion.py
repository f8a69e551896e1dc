"""Video Motion Detection 4 and the three Guards, which share one API."""

from edgemcp.camera.analytics import blind_spots
from edgemcp.camera.analytics.scenarios import (
    FENCE_GUARD,
    LOITERING_GUARD,
    MOTION_GUARD,
    VMD4,
    AnalyticsApp,
    profile_alarms,
    read_profiles,
)
from edgemcp.tools import READONLY, Context, Needs, Result, tool
from edgemcp.tools.analytics.alarms import alarm_states

TOOLSET = "analytics"


async def _triggered(ctx: Context, app: AnalyticsApp) -> Result:
    configuration = await read_profiles(ctx.camera, app)
    alarms = profile_alarms(configuration, app)
    return await alarm_states(ctx.camera, app.topic, "profiles", alarms, blind_spots.of_profiles(configuration))


@tool(READONLY, evidence="device", needs=Needs(apps=(VMD4.package,)))
async def vmd4_get_profiles(ctx: Context) -> Result:
    """The motion detection profiles of AXIS Video Motion Detection 4: names, areas (coordinates -1 to 1), filters."""
    return await read_profiles(ctx.camera, VMD4)


@tool(READONLY, evidence="device", slow=True, needs=Needs(apps=(VMD4.package,)))
async def vmd4_get_triggered_profiles(ctx: Context) -> Result:
    """Is there motion right now? Each Video Motion Detection 4 profile: active, inactive or unknown. Not a history."""
    return await _triggered(ctx, VMD4)


@tool(READONLY, evidence="device", needs=Needs(apps=(FENCE_GUARD.package,)))
async def fenceguard_get_profiles(ctx: Context) -> Result:
    """The virtual fences (tripwires) of AXIS Fence Guard: names, lines (coordinates -1 to 1), alarm directions."""
    return await read_profiles(ctx.camera, FENCE_GUARD)


@tool(READONLY, evidence="device", slow=True, needs=Needs(apps=(FENCE_GUARD.package,)))
async def fenceguard_get_triggered_profiles(ctx: Context) -> Result:
    """Is a fence being crossed right now? Each Fence Guard profile: active, inactive or unknown. Not a history."""
    return await _triggered(ctx, FENCE_GUARD)


@tool(READONLY, evidence="device", needs=Needs(apps=(LOITERING_GUARD.package,)))
async def loiteringguard_get_profiles(ctx: Context) -> Result:
    """The profiles of AXIS Loitering Guard: names, areas (coordinates -1 to 1), and seconds until an alarm."""
    return await read_profiles(ctx.camera, LOITERING_GUARD)


@tool(READONLY, evidence="device", slow=True, needs=Needs(apps=(LOITERING_GUARD.package,)))
async def loiteringguard_get_triggered_profiles(ctx: Context) -> Result:
    """Is someone loitering right now? Each Loitering Guard profile: active, inactive or unknown. Not a history."""
    return await _triggered(ctx, LOITERING_GUARD)


@tool(READONLY, evidence="device", needs=Needs(apps=(MOTION_GUARD.package,)))
async def motionguard_get_profiles(ctx: Context) -> Result:
    """The intrusion profiles of AXIS Motion Guard: names, areas (coordinates -1 to 1), filters."""
    return await read_profiles(ctx.camera, MOTION_GUARD)


@tool(READONLY, evidence="device", slow=True, needs=Needs(apps=(MOTION_GUARD.package,)))
async def motionguard_get_triggered_profiles(ctx: Context) -> Result:
    """Is there an intruder right now? Each Motion Guard profile: active, inactive or unknown. Not a history."""
    return await _triggered(ctx, MOTION_GUARD)
