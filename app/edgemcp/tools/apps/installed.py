"""Listing, starting and stopping applications."""

from typing import Annotated, Any, Literal

from edgemcp.camera.apps import OWN_PACKAGE, read_apps
from edgemcp.camera.change import change
from edgemcp.names import pick
from edgemcp.tools import FULL, READONLY, Code, Context, EdgeError, Result, arg, tool
from edgemcp.vapix.text_api import TextApi

START_SECONDS = 10

_CONTROL = TextApi(
    "/axis-cgi/applications/control.cgi",
    "POST",
    errors={r"^4\b": Code.APP_NOT_INSTALLED, r"^7\b": Code.APP_NOT_RUNNING, r"^15\b": Code.OUTCOME_UNKNOWN},
)
_ANALYTICS = ("objectanalytics", "vmd", "fenceguard", "loiteringguard", "motionguard", "fflprapp")


@tool(READONLY, evidence="device")
async def list_apps(ctx: Context) -> Result:
    """The applications (ACAPs) installed on the camera, with package Name, version, Status and licence."""
    return {"applications": await read_apps(ctx.camera)}


@tool(READONLY, evidence="device")
async def get_analytics_status(ctx: Context) -> Result:
    """Which of Axis's analytics apps (Object Analytics, motion detection, the Guards, License Plate Verifier) are
    installed and running. Other apps, which may be analytics too, are listed beside them.
    """
    apps = [_summary(app) for app in await read_apps(ctx.camera)]
    return {
        "analytics": [app for app in apps if app["Name"] in _ANALYTICS],
        "not_installed": [name for name in _ANALYTICS if all(app["Name"] != name for app in apps)],
        "other_apps": [app for app in apps if app["Name"] not in _ANALYTICS],
    }


@tool(FULL, evidence="doc", example={"package": "samplecounter", "action": "start"})
async def control_app(
    ctx: Context,
    package: Annotated[str, arg("The app's Name or NiceName, from list_apps.")],
    action: Annotated[Literal["start", "stop", "restart"], arg("What to do.")],
) -> Result:
    """Start, stop or restart an installed application. A stopped analytics app raises no alarms."""
    names = {app["Name"]: app.get("NiceName", "") for app in await read_apps(ctx.camera)}
    name = pick(package, names, "installed app", missing=Code.APP_NOT_INSTALLED)
    if name == OWN_PACKAGE and action != "start":
        hint = "An administrator can do it under System > Apps."
        raise EdgeError(Code.PERMISSION_DENIED, f"EdgeMCP cannot {action} itself.", hint)

    async def read() -> dict[str, Any]:
        return next((_summary(app) for app in await read_apps(ctx.camera) if app["Name"] == name), {})

    def is_done(app: dict[str, Any]) -> bool:
        return app.get("Status") in (("Stopped",) if action == "stop" else ("Running", "Idle"))

    async def write(before: dict[str, Any]) -> None:
        # The camera calls it an error to start what runs or to stop what does not.
        if action == "restart" or not is_done(before):
            await _CONTROL.write(ctx.camera, {"action": action, "package": name}, expect="OK")

    result = await change(read, write, is_done, settle=START_SECONDS)
    if action == "restart" and is_done(result["before"]):
        return result | {"verified": None, "note": "It runs, but the camera does not show whether it was restarted."}
    return result


def _summary(app: dict[str, Any]) -> dict[str, Any]:
    return {key: app[key] for key in ("Name", "NiceName", "Version", "Status", "License") if key in app}
