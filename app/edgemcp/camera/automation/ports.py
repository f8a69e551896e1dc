"""I/O ports, numbered from 1 as on the camera's own pages. The newer of its two APIs counts from 0."""

import re
from typing import Any, Literal

from edgemcp.camera.parts import or_else
from edgemcp.common.names import pick_or_only
from edgemcp.errors import Code
from edgemcp.vapix.client import Camera
from edgemcp.vapix.dialects.json_api import COMMON_ERRORS, JsonApi
from edgemcp.vapix.dialects.text_api import TextApi
from edgemcp.vapix.parameters.param_cgi import read_group
from edgemcp.vapix.shapes import Shape, misshapen

Port = dict[str, Any]

_PORTS = JsonApi("/axis-cgi/io/portmanagement.cgi", errors=COMMON_ERRORS | {2200: Code.BUSY})
_OLD_PORTS = TextApi("/axis-cgi/io/port.cgi")
_OTHER_STATE = {"open": "closed", "closed": "open"}


class _Circuit(Shape):
    port: int
    direction: Literal["input", "output"]
    state: Literal["open", "closed"]
    normal_state: Literal["open", "closed"]


class _Ports(Shape):
    number_of_ports: int
    items: list[_Circuit] = []  # noqa: RUF012 - pydantic copies it


async def read_ports(camera: Camera) -> list[Port]:
    return await or_else(_read_new(camera), lambda: _read_old(camera))


async def find_port(camera: Camera, wanted: str | None, direction: Literal["input", "output"]) -> Port:
    """The port of this direction that has this number or name, or else the only one."""
    ports = {port["port"]: port for port in await read_ports(camera) if port["direction"] == direction}
    return ports[pick_or_only(wanted, {number: port.get("name", "") for number, port in ports.items()}, direction)]


async def _read_new(camera: Camera) -> list[Port]:
    data = await _PORTS.read(camera, "getPorts", expect="numberOfPorts")
    ports = _Ports.of(data)
    if len(ports.items) != ports.number_of_ports:
        raise misshapen(f"it counts {ports.number_of_ports} ports and lists {len(ports.items)}")
    return [
        item
        | {"port": circuit.port + 1, "vapix_port_id": item["port"], "active": circuit.state != circuit.normal_state}
        for item, circuit in zip(data.get("items", []), ports.items, strict=True)
    ]


async def _read_old(camera: Camera) -> list[Port]:
    values = await read_group(camera, "IOPort")
    indexes = sorted(int(found[1]) for name in values if (found := re.fullmatch(r"I(\d+)\.Direction", name)))
    states = await _OLD_PORTS.read_pairs(camera, {"checkactive": ",".join(str(index + 1) for index in indexes)})
    ports = []
    for index in indexes:
        direction, state = values[f"I{index}.Direction"], states.get(f"port{index + 1}")
        if state not in ("active", "inactive"):
            raise misshapen(f"port {index + 1} is {state!r}")
        name = values.get(f"I{index}.{direction.title()}.Name", "")
        ports.append({"port": index + 1, "name": name, "direction": direction, "active": state == "active"})
    return ports


async def set_output(camera: Camera, port: Port, *, active: bool) -> None:
    if "vapix_port_id" not in port:
        await _act(camera, port, "/" if active else "\\")
        return
    state = _OTHER_STATE[port["normalState"]] if active else port["normalState"]
    await _PORTS.write(camera, "setPorts", {"ports": [{"port": port["vapix_port_id"], "state": state}]})


async def pulse_output(camera: Camera, port: Port, milliseconds: int) -> None:
    """The camera does the timing, so the output is released even if we are gone by then."""
    if "vapix_port_id" not in port:
        await _act(camera, port, f"/{milliseconds}\\")
        return
    normal = port["normalState"]
    sequence = [{"state": _OTHER_STATE[normal], "time": milliseconds}, {"state": normal, "time": 0}]
    await _PORTS.write(camera, "setStateSequence", {"port": port["vapix_port_id"], "sequence": sequence})


async def _act(camera: Camera, port: Port, action: str) -> None:
    await _OLD_PORTS.write(camera, {"action": f"{port['port']}:{action}"}, expect="")
