"""The sections of camera settings, read from what real devices said."""

import pytest

from edgemcp.baseline.sections import all_sections
from edgemcp.errors import Code
from tests.support.errors import raises
from tests.support.section_checks import saved

NAMES = ("image", "streams", "overlays", "time", "recording", "ports", "mqtt", "apps")


@pytest.mark.parametrize(
    ("device", "names"),
    [
        ("P3265-V-12.11.77", ("streams", "overlays", "time", "recording", "ports", "mqtt", "apps")),
        ("P3245-LVE-11.11.192", ("image",)),
        ("M1065-LW-9.10.1", ("image",)),
        ("Companion-Bullet-LE-9.80.2.2", ("image",)),
        ("kane610-mixed", ("apps",)),
    ],
)
async def test_what_a_device_said_is_stable_and_fits_the_type(agent, replay, device, names):
    replay(device)
    for name in names:
        assert await saved(all_sections()[name], agent.core.camera)


async def test_a_device_without_the_apis_gives_no_empty_section(agent, replay):
    replay("oadm-mixed")
    for name in NAMES:
        with raises(Code.NOT_SUPPORTED):
            await all_sections()[name].read(agent.core.camera)
