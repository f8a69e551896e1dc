"""Gives a finding that many cameras share once, with their names."""

from collections import defaultdict
from collections.abc import Sequence

from edgemcp.catalog.paging import take_within_bytes
from edgemcp.common.json import Json

FEWEST_CAMERAS = 4
_MOST_FINDINGS = 12
_ROOM_FOR_NAMES = 8000


def share_findings(cameras: Sequence[Json]) -> list[Json]:
    """Returns the shared findings, the commonest first, and puts a reference to each in its cameras' entries.

    A reference keeps the name of the check, so an entry still has one line for each of its findings.
    """
    holders: dict[str, list[str]] = defaultdict(list)
    for camera in cameras:
        for text in dict.fromkeys([*camera.get("findings", ()), *([camera["why"]] if "why" in camera else ())]):
            holders[text].append(camera["device"])
    common = [text for text, names in holders.items() if len(names) >= FEWEST_CAMERAS]
    common = sorted(common, key=lambda text: -len(holders[text]))[:_MOST_FINDINGS]
    references = {text: f"See shared finding {number}." for number, text in enumerate(common, 1)}
    for camera in cameras:
        if "findings" in camera:
            camera["findings"] = [
                f"{text.partition(':')[0]}: {references[text]}" if text in references else text
                for text in camera["findings"]
            ]
        if camera.get("why") in references:
            camera["why"] = references[camera["why"]]
    room = _ROOM_FOR_NAMES // max(len(common), 1)
    return [_shared(number, text, holders[text], room) for number, text in enumerate(common, 1)]


def _shared(number: int, text: str, names: list[str], room: int) -> Json:
    shown = take_within_bytes(names, room)
    more = {"more_devices": len(names) - len(shown)} if len(shown) < len(names) else {}
    return {"number": number, "finding": text, "count": len(names), "devices": shown} | more
