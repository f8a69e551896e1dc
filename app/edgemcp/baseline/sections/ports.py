"""How each I/O port is set up. Nothing of it is portable, since it follows what is wired to one camera."""

from dataclasses import replace
from functools import partial
from typing import Literal

from pydantic import ConfigDict, with_config
from typing_extensions import TypedDict

from edgemcp.baseline.section import Edit, Items, LeftAlone, Section
from edgemcp.baseline.sections.planning import change_step, differing, or_refusal
from edgemcp.camera.automation.ports import read_ports
from edgemcp.camera.writing.change import change
from edgemcp.camera.writing.parameters import checked_values, write_parameters
from edgemcp.common.json import Json, without_none
from edgemcp.vapix.client import Camera
from edgemcp.vapix.parameters.param_cgi import read_parameters

# These parameters hold the circuit of an active port, which is the opposite of its normal state.
_ACTIVE_CIRCUIT = {"input": "Input.Trig", "output": "Output.Active"}
_OPPOSITE = {"open": "closed", "closed": "open"}


@with_config(ConfigDict(extra="forbid"))
class PortSettings(TypedDict, total=False):
    name: str
    usage: str
    direction: Literal["input", "output"]
    normal_state: Literal["open", "closed"]


async def _read(camera: Camera) -> Items:
    items = {}
    for port in await read_ports(camera):
        normal = port.get("normalState")
        if normal is None and port["direction"] in _ACTIVE_CIRCUIT:
            name = f"IOPort.I{port['port'] - 1}.{_ACTIVE_CIRCUIT[port['direction']]}"
            normal = _OPPOSITE.get((await read_parameters(camera, name))[name])
        items[f"port {port['port']}"] = without_none(
            name=port.get("name"), usage=port.get("usage"), direction=port["direction"], normal_state=normal
        )
    return items


async def _plan(camera: Camera, present: Items, wanted: Items) -> list[Edit | LeftAlone]:
    return [
        await or_refusal(item, _edit(camera, item, present[item], settings))
        if item in present
        else LeftAlone(item, f"This camera has no {item}.")
        for item, settings in wanted.items()
        if differing(present.get(item, {}), settings)
    ]


async def _edit(camera: Camera, item: str, old: Json, new: Json) -> Edit:
    changes = differing(old, new)
    # Each direction has a name and a normal state of its own, so a new direction needs both.
    values = _parameters(item, (old | new)["direction"], old | new if "direction" in changes else changes)
    await read_parameters(camera, *values)
    await checked_values(camera, values)

    async def read() -> Json:
        return (await _read(camera)).get(item, {})

    is_rewiring = bool(changes.keys() & {"direction", "normal_state"})
    does = "Change an I/O port." + (" This may switch what is wired to it." if is_rewiring else "")
    step = replace(change_step(does, item, old, changes), high_risk=is_rewiring)
    apply = partial(change, read, lambda _: write_parameters(camera, values), changes)
    return Edit(item, step, apply, "parameter.set", tuple(values))


def _parameters(item: str, direction: str, settings: Json) -> dict[str, str]:
    group = f"IOPort.I{int(item.removeprefix('port ')) - 1}"
    names = {"direction": "Direction", "usage": "Usage", "name": f"{direction.title()}.Name"}
    values = {f"{group}.{name}": settings[key] for key, name in names.items() if key in settings}
    if "normal_state" in settings:
        values[f"{group}.{_ACTIVE_CIRCUIT[direction]}"] = _OPPOSITE[settings["normal_state"]]
    return values


SECTION = Section("ports", PortSettings, _read, _plan)
