"""The whole definition tree of a real camera."""

import pytest

from edgemcp.vapix.parameters.definitions import read_definitions
from tests.support.errors import raises


@pytest.fixture
async def definitions(agent, replay):
    replay("Companion-Bullet-LE-9.80.2.2")
    return await read_definitions(agent.core.camera)


async def test_the_camera_s_own_values_pass_its_own_definitions(definitions):
    writable = [each for each in definitions.values() if not each.is_read_only and each.value]
    assert len(definitions) > 1000 and len(writable) > 500
    assert [each.name for each in writable if each.checked(each.value) != each.value] == []


async def test_kinds(definitions):
    assert definitions["Brand.Brand"].is_read_only
    assert definitions["Image.I0.Appearance.ColorEnabled"].checked("FALSE") == "no"
    assert definitions["SNMP.V1ReadCommunity"].as_json()["value"] == "***"
    with raises("INVALID_ARGUMENT", "0..100"):
        definitions["Image.I0.Appearance.Compression"].checked("101")


async def test_searching(agent, definitions):
    found = (await agent.call("describe_params", search="white balance"))["parameters"]
    assert "ImageSource.I0.Sensor.WhiteBalance" in [each["name"] for each in found]
