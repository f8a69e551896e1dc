"""The privacy masks. They are only compared."""

from pydantic import Field

from edgemcp.baseline.section import Items, Section
from edgemcp.baseline.sections._names import by_name, own_name
from edgemcp.camera.video.masks import as_pxpolygon, corners_of, read_all_masks
from edgemcp.common.fields import Fields
from edgemcp.common.json import Json, without_none
from edgemcp.vapix.client import Camera
from edgemcp.vapix.parameters.param_cgi import list_parameters, members

_NAMED = ("id", "name", "enabled", "camera")


class _Mask(Fields):
    name: str = ""
    enabled: bool = True
    sensor: int = 0
    view: int = 1
    zoom_low_limit: int = 0
    pixels: str = ""
    parameters: dict[str, str] = Field(default_factory=dict)
    """Where the camera keeps its masks only in parameters."""


async def _read(camera: Camera) -> Items:
    masks = by_name(await read_all_masks(camera), _name)
    ptz = members((await list_parameters(camera, "Properties.PTZ")).values, "Properties.PTZ") if masks else {}
    has_motor = ptz.get("PTZ") == "yes" and ptz.get("DigitalPTZ") != "yes"
    return {key: own_name(key, _name(mask)) | _item(mask, has_motor=has_motor) for key, mask in masks.items()}


def _name(mask: Json) -> str:
    return str(mask.get("name", ""))


def _item(mask: Json, *, has_motor: bool) -> Json:
    """A mask's pixels follow a head that turns, so they are left out there."""
    if "imagesource" not in mask:
        parameters = {name: str(value) for name, value in mask.items() if name not in _NAMED}
        return without_none(enabled=mask.get("enabled"), view=mask["camera"], parameters=parameters)
    return without_none(
        enabled=mask.get("enabled"),
        sensor=mask["imagesource"],
        zoom_low_limit=mask.get("zoomlowlimit"),
        pixels=None if has_motor else as_pxpolygon(corners_of(mask)),
    )


SECTION = Section("masks", _Mask, _read)
