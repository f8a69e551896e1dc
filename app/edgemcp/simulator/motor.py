"""One motorised axis. It is plain data whose position follows from the clock, so nothing runs in the background."""

import math
import time
from dataclasses import dataclass


@dataclass
class Motor:
    start: float
    target: float
    rate: float = 0.0
    """Units a second."""
    started_at: float = 0.0
    driven_until: float = 0.0
    """A continuous move keeps the motor on until then, even against its limit."""

    @classmethod
    def at(cls, position: float) -> "Motor":
        return cls(position, position)

    @property
    def position(self) -> float:
        distance, covered = self.target - self.start, self.rate * (time.monotonic() - self.started_at)
        return self.target if covered >= abs(distance) else self.start + math.copysign(covered, distance)

    @property
    def moving(self) -> bool:
        return self.position != self.target or time.monotonic() < self.driven_until

    def move(self, target: float, rate: float, limits: tuple[float, float]) -> None:
        self.start, self.started_at = self.position, time.monotonic()
        self.target, self.rate, self.driven_until = min(max(target, limits[0]), limits[1]), rate, 0.0

    def drive(self, velocity: float, limits: tuple[float, float], seconds: float = math.inf) -> None:
        if velocity:
            self.move(self.position + velocity * seconds, abs(velocity), limits)
            self.driven_until = self.started_at + seconds
        else:
            self.stop()

    def stop(self) -> None:
        self.start = self.target = self.position
        self.driven_until = 0.0
