"""What hangs on a PTZ preset, and putting one back. A camera stores a preset only from where its head points."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from edgemcp.camera.parts import attempt
from edgemcp.camera.video.ptz import STUCK, Head, Position, axes_of, has_arrived
from edgemcp.camera.video.tours import Tour, read_guard_tours, set_running
from edgemcp.camera.writing.change import not_applied
from edgemcp.common.json import Json
from edgemcp.errors import Code, EdgeError
from edgemcp.vapix.parameters.param_cgi import list_parameters
from edgemcp.vapix.shapes import number as to_number

PRESET_NAME = r'^[^"<>~:\x00-\x1f]+$'
LONGEST_PRESET_NAME = 31


async def list_presets(head: Head, with_position: int | None = None) -> list[Json]:
    """Each preset's number and name. The one numbered `with_position` also has that, if the camera shows it."""
    presets = await head.presets()
    position = await head.preset_position(with_position) if with_position and with_position in presets else None
    return [
        {"number": number, "name": name} | (position if position and number == with_position else {})
        for number, name in presets.items()
    ]


def numbered(presets: list[Json], number: int) -> Json | None:
    return next((preset for preset in presets if preset["number"] == number), None)


async def home_number(head: Head) -> int | None:
    """The number of the preset that is the home position. None if the view has no such parameter."""
    name = f"PTZ.Preset.P{head.view - 1}.HomePosition"
    text = (await list_parameters(head.camera, name)).values.get(name)
    return None if text is None else int(to_number(text, name))


async def tours_of(head: Head) -> list[Tour]:
    try:
        return [tour for tour in (await read_guard_tours(head.camera))["tours"] if tour["camNbr"] == head.view]
    except EdgeError as error:
        if error.code is Code.NOT_SUPPORTED:
            return []
        raise


async def effects_on_tours(head: Head, number: int, effect: str) -> list[str]:
    """One sentence for each guard tour that stops at the preset."""
    tours = await attempt(tours_of(head))
    if isinstance(tours, EdgeError):
        return ["The guard tours could not be read, so one may stop at this preset."]
    return [
        f'The {"running " if tour["running"] else ""}guard tour "{tour["name"]}" stops at this preset and {effect}.'
        for tour in tours
        if any(stop["presetNbr"] == number for stop in tour["stops"])
    ]


@asynccontextmanager
async def paused(head: Head, tours: list[Tour]) -> AsyncIterator[None]:
    """Stops running tours for this block, since they would take the head away before its position is stored."""
    stopped = []
    try:
        for tour in tours:
            await set_running(head.camera, tour["group"], running=False)
            stopped.append(tour["group"])
        yield
    except EdgeError:
        for group in stopped:
            await set_running(head.camera, group, running=True)
        raise
    # A cancellation is a stop, after which nothing may start to move.
    for group in stopped:
        await set_running(head.camera, group, running=True)


async def store_again(head: Head, preset: Json, *, is_home: bool) -> None:
    """Moves to the preset's position, and stores that under its number and name."""
    await move_exactly(head, axes_of(preset))
    await head.configure({"setserverpresetno": preset["number"], "home": "yes" if is_home else None})
    if (await head.presets()).get(preset["number"]) != preset["name"]:
        await head.configure({"renameserverpresetno": preset["number"], "newname": preset["name"]})


async def move_exactly(head: Head, target: Position) -> None:
    start = await head.position()
    await head.move_from(start, target | ({"zoom": round(target["zoom"])} if "zoom" in target else {}))
    end = await head.come_to_rest(lambda position: has_arrived(start, position, target))
    if not has_arrived(start, end, target):
        raise not_applied(start, end, STUCK)
