"""What is in front of the lens: the light, the visitors, and whatever spoils the view. It has no CGI."""

from datetime import datetime, time
from typing import Literal

from edgemcp.simulator.apis.clock import Clock
from edgemcp.simulator.device import Api
from edgemcp.simulator.visitors import Visitor
from edgemcp.simulator.yard import Face

DAWN, DUSK = time(6, 34), time(19, 48)
Light = Literal["day", "night", "dark", "black"]
"""At night the infrared lamp lights the yard. A dark night has next to no light. Black is a covered lens."""


class Surroundings(Api):
    light: Light | None = "day"
    """None follows the camera's clock. It is day by default, so that no test depends on the hour."""
    is_blurred = False

    def install(self) -> None:
        self.visitors: list[Visitor] = []

    def light_at(self, at: datetime) -> Light:
        return self.light or ("day" if DAWN <= self.device.api(Clock).local(at).time() < DUSK else "night")

    def figures_at(self, at: datetime) -> tuple[Face, ...]:
        """The visitors of that moment in the order of painting, farthest first."""
        present = {each: spot[1] for each in self.visitors if (spot := each.spot(at))}
        return tuple(face for each in sorted(present, key=present.__getitem__) for face in each.faces(at))
