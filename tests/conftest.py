import os
from pathlib import Path

import pytest
from hypothesis import settings

from edgemcp.simulator.device import Device
from edgemcp.simulator.profiles import PROFILES
from edgemcp.simulator.server import Simulator

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture
def profile():
    """Parametrize `profile` to test against another model."""
    return "everything"


@pytest.fixture
def simulator(profile):
    return Simulator(Device(PROFILES[profile], speed=1000))


@pytest.fixture
async def camera_url(simulator):
    async with simulator.serving() as url:
        yield url


@pytest.fixture
def captures():
    """The folder of real cameras' replies."""
    if "EDGEMCP_CAPTURES" not in os.environ:
        pytest.skip("EDGEMCP_CAPTURES does not name a folder of captures")
    return Path(os.environ["EDGEMCP_CAPTURES"])
