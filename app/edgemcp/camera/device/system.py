"""The device itself: identity, readiness and temperatures."""

import re
from typing import Any

from edgemcp.camera.device.legacy import read_legacy_identity
from edgemcp.camera.parts import or_else
from edgemcp.common.json import without_none
from edgemcp.errors import Code
from edgemcp.vapix.client import Camera
from edgemcp.vapix.dialects.json_api import JsonApi
from edgemcp.vapix.dialects.text_api import TextApi
from edgemcp.vapix.shapes import Shape, flag, misshapen, number, scalar

_INFO = JsonApi("/axis-cgi/basicdeviceinfo.cgi", errors={2001: Code.PERMISSION_DENIED, 2004: Code.NOT_SUPPORTED})
_READY = JsonApi("/axis-cgi/systemready.cgi", "1.1")
_TEMPERATURE = TextApi("/axis-cgi/temperaturecontrol.cgi")
_GROUPS = {"Sensor": "sensors", "Heater": "heaters", "Fan": "fans"}


class _Identity(Shape):
    property_list: dict[str, str]


async def read_identity(camera: Camera) -> dict[str, str]:
    return await or_else(_read_device_info(camera), lambda: read_legacy_identity(camera))


async def _read_device_info(camera: Camera) -> dict[str, str]:
    properties = _Identity.of(await _INFO.read(camera, "getAllProperties", expect="propertyList")).property_list
    if not properties:
        raise misshapen("it lists no property")
    return properties


async def read_readiness(camera: Camera, wait: int | None = None) -> dict[str, Any]:
    """The camera sends only strings, and "no" would read as true; these are typed."""
    params = without_none(timeout=wait) or None
    data = await _READY.read(camera, "systemready", params, expect="systemready", timeout=wait + 5 if wait else None)
    flags = {key: flag(str(data[key]), key) for key in ("systemready", "needsetup") if key in data}
    numbers = {key: number(str(data[key]), key) for key in ("uptime", "previewmode") if key in data}
    return data | flags | numbers


async def read_temperatures(camera: Camera) -> dict[str, list[dict[str, Any]]]:
    units: dict[tuple[str, str], dict[str, Any]] = {}
    for name, value in (await _TEMPERATURE.read_pairs(camera, {"action": "statusall"})).items():
        if found := re.fullmatch(r"(Sensor|Heater|Fan)\.(\w+)\.(\w+)", name):
            kind, unit, key = found.groups()
            units.setdefault((kind, unit), {"id": unit})[key] = value if key == "Name" else scalar(value)
    if not units:
        raise misshapen("it names no sensor, heater or fan")
    result: dict[str, list[dict[str, Any]]] = {}
    for (kind, _), values in units.items():
        result.setdefault(_GROUPS[kind], []).append(values)
    return result
