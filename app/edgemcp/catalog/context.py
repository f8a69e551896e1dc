"""What a tool is handed when it is called."""

from dataclasses import dataclass

from edgemcp.access import Caller
from edgemcp.vapix.client import Camera


@dataclass(frozen=True)
class Context:
    camera: Camera
    caller: Caller
