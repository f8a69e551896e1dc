"""The camera's accounts and their rights. They are only compared, and a changed password does not show."""

from typing import Literal

from pydantic import Field

from edgemcp.baseline.section import Items, Section
from edgemcp.camera.device.accounts import read_accounts
from edgemcp.common.fields import Fields
from edgemcp.vapix.client import Camera


class _Account(Fields):
    rights: list[Literal["admin", "operator", "viewer", "ptz"]] = Field(default_factory=list)


async def _read(camera: Camera) -> Items:
    return {name: {"rights": rights} for name, rights in (await read_accounts(camera)).items()}


SECTION = Section("accounts", _Account, _read)
