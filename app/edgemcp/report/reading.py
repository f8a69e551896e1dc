"""Reads what a handover report shows of one camera. A part that fails is kept as its error."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from edgemcp.catalog.tool import Outcome
from edgemcp.common.json import Json
from edgemcp.errors import Code

CallTool = Callable[[str, Json], Awaitable[Outcome]]

_NO_USE_GOING_ON = (Code.CAMERA_UNREACHABLE, Code.CAMERA_AUTH, Code.NOT_CONFIGURED)


@dataclass(frozen=True)
class CameraFacts:
    name: str
    identity: Outcome
    acceptance: Outcome
    recording: Outcome
    zones: Outcome
    settings: Outcome
    views: Outcome
    snapshots: dict[str, Outcome] = field(default_factory=dict)
    """By the view area's number and name."""

    @property
    def unread(self) -> list[str]:
        """The titles of the parts that could not be read, or only in part."""
        parts = {
            "device": [self.identity],
            "picture": [self.views, *self.snapshots.values()],
            "zones": [self.zones],
            "acceptance test": [self.acceptance],
            "recording": [self.recording],
            "settings": [self.settings],
        }
        return [title for title, outcomes in parts.items() if any(map(_is_incomplete, outcomes))]


def _is_incomplete(outcome: Outcome) -> bool:
    return outcome.is_error or bool(outcome.data.get("unavailable") or outcome.data.get("truncated"))


async def read_camera(name: str, call: CallTool, days: int) -> CameraFacts:
    identity = await call("get_device_info", {})
    if identity.is_error and identity.data["code"] in _NO_USE_GOING_ON:
        return CameraFacts(name, identity, identity, identity, identity, identity, identity)
    views = await call("get_view_areas", {})
    enabled = [each for each in views.data.get("view_areas", ()) if each.get("enabled") is not False]
    snapshots = {
        f"View area {each['camera']}: {each.get('name') or 'unnamed'}": await call(
            "take_snapshot", {"camera": str(each["camera"]), "outlines": True}
        )
        for each in enabled or [{"camera": 1}]
    }
    return CameraFacts(
        name,
        identity,
        acceptance=await call("commissioning_check", {}),
        recording=await _whole(call, "recording_coverage", {"start": f"-{days}d"}),
        zones=await _whole(call, "aoa_get_scenarios", {}),
        settings=await _whole(call, "baseline_export", {}),
        views=views,
        snapshots=snapshots,
    )


async def _whole(call: CallTool, tool: str, arguments: Json) -> Outcome:
    """Joins the pages of a result. If a later page fails or is of other content, `truncated` stays in it."""
    outcome = await call(tool, arguments)
    data = dict(outcome.data)
    while not outcome.is_error and "next_offset" in (cut := data.get("truncated", {})):
        following = await call(tool, arguments | {"offset": cut["next_offset"]})
        if following.is_error or following.data.get("checksum") != data.get("checksum"):
            break
        del data["truncated"]
        read, more = data[cut["member"]], following.data[cut["member"]]
        data |= following.data | {cut["member"]: read | more if isinstance(read, dict) else read + more}
    return outcome if outcome.is_error else Outcome(data)
