"""The model and its firmware. It is only compared."""

from edgemcp.baseline.section import Items, Section
from edgemcp.camera.device.system import read_identity
from edgemcp.vapix.client import Camera
from edgemcp.vapix.shapes import misshapen

_NAMES = {"model": "ProdNbr", "serial_number": "SerialNumber", "version": "Version"}


async def _read(camera: Camera) -> Items:
    identity = await read_identity(camera)
    if not identity.get("Version"):
        raise misshapen("it names no firmware version")
    return {"device": {ours: identity[theirs] for ours, theirs in _NAMES.items() if theirs in identity}}


SECTION = Section("firmware", dict[str, str], _read)
