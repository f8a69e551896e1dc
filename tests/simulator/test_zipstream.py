from xml.etree.ElementTree import fromstring

import pytest


@pytest.fixture
def texts(http):
    async def get(url, tag):
        root = fromstring(await (await http.get(f"/axis-cgi/zipstream/{url}")).text())
        return [node.text for node in root.iterfind(f".//{{*}}{tag}")]

    return get


async def test_a_setter_without_camera_changes_every_channel(texts, simulator):
    assert await texts("setstrength.cgi?schemaversion=1&strength=30", "GeneralSuccess") == [None]
    await texts("setstrength.cgi?schemaversion=1&strength=off&camera=1", "GeneralSuccess")
    assert await texts("getstatus.cgi?schemaversion=1", "Strength") == ["off", "30"]
    assert simulator.device.parameters["Image.I1.MPEG.ZStrength"] == "30"
    assert await texts("listgopmodes.cgi?schemaversion=1", "GopMode") == ["fixed", "dynamic"]


@pytest.mark.parametrize(
    ("url", "code"),
    [
        ("getstatus.cgi", "40"),
        ("getstatus.cgi?schemaversion=1&camera=0", "20"),
        ("setstrength.cgi?schemaversion=1", "50"),
        ("setgop.cgi?schemaversion=1&maxgoplength=1024", "70"),
    ],
)
async def test_refusals(texts, url, code):
    assert await texts(url, "ErrorCode") == [code]
