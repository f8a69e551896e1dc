from dataclasses import replace
from datetime import timedelta

from edgemcp.simulator.apis.storage import Recordings

SHORT = {"start": "-60s", "end": "-58s"}


def record(simulator, *spans):
    """Leaves only these recordings, in seconds from the time that it returns."""
    state = simulator.device.api(Recordings).state
    model = next(each for each in state if each.source == "1")
    first = simulator.device.now().replace(microsecond=0) - timedelta(hours=1)
    state[:] = [
        replace(model, id=f"part{start}", start=first + timedelta(seconds=start), stop=first + timedelta(seconds=stop))
        for start, stop in spans
    ]
    return first
