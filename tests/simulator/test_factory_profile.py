from datetime import UTC, datetime, timedelta

import pytest

from edgemcp.simulator.apis.lights import Lights
from edgemcp.simulator.apis.object_analytics import ObjectAnalytics
from edgemcp.simulator.apis.storage import Disks, Recordings
from edgemcp.simulator.device import Device
from edgemcp.simulator.profiles import PROFILES


@pytest.fixture
def device():
    return Device(PROFILES["factory"])


def test_it_has_a_card_and_a_light(device):
    assert device.api(Disks).is_usable("SD_DISK") and device.api(Lights).state["lights"]


def test_nothing_is_set_up(device):
    assert abs(device.now() - datetime.now(UTC)) > timedelta(days=1)
    assert device.api(Recordings).state == [] and device.api(ObjectAnalytics).state["scenarios"] == []
