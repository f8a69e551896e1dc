"""`edgemcp fleet discover`: an inventory of the Axis devices that announce themselves."""

import asyncio
from argparse import Namespace
from pathlib import Path

from edgemcp.errors import Code, EdgeError
from edgemcp.fleet.inventory.discovery import as_inventory, discover

_LONGEST_SECONDS = 120
_NOT_ALL = "mDNS does not cross routers, and a hardened camera has it switched off."


def run(options: Namespace) -> int:
    path: Path = options.inventory
    if path.suffix.lower() not in (".yaml", ".yml"):
        raise EdgeError(Code.INVALID_ARGUMENT, f"The inventory is written as YAML, so {path} must end in .yaml.")
    if path.exists() or not path.parent.is_dir():
        problem = "exists already" if path.exists() else "is in no existing folder"
        raise EdgeError(Code.INVALID_ARGUMENT, f"{path} {problem}; choose another name.")
    if not 0 < options.seconds <= _LONGEST_SECONDS:
        raise EdgeError(Code.INVALID_ARGUMENT, f"--seconds must be over 0 and at most {_LONGEST_SECONDS}.")
    found = asyncio.run(discover(options.seconds, str(options.interface or "")))
    for name in found.unresolved:
        print(f"Left out, since it gave no address: {name}")
    if not found.devices:
        raise EdgeError(Code.NOT_FOUND, f"No Axis device was found in {options.seconds:g} s.", _NOT_ALL)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(as_inventory(found.devices, options.user))
    except OSError as error:
        raise EdgeError(Code.INVALID_ARGUMENT, f"{path} cannot be written: {error.strerror}.") from error
    for device in found.devices:
        print(f"{device.url!s:32}{device.name}")
    print(f"\nWrote {path}; read it before you use it. There may be more devices: {_NOT_ALL}")
    return 0
