import io

import pytest
from PIL import Image, ImageStat

from edgemcp.simulator import scene
from edgemcp.simulator.apis.optics import Lens
from edgemcp.simulator.apis.ptz import Position, Ptz

PATH = "/axis-cgi/jpg/image.cgi"


@pytest.fixture
def snap(http):
    async def get(**args):
        response = await http.get(PATH, params={"resolution": "320x180"} | args)
        assert response.content_type == "image/jpeg"
        return await response.read()

    return get


async def test_the_same_state_gives_the_same_bytes(snap):
    first = await snap()
    scene.forget_pictures()
    assert await snap() == first


async def test_every_aim_and_setting_gives_another_picture(snap, simulator):
    device = simulator.device
    device.speed = 1e12
    pictures = [await snap(), await snap(camera=2), await snap(compression=80)]
    for position in (Position(180, 20, 9999), Position(-90, -90, 1), device.api(Ptz).presets()[2].position):
        device.api(Ptz).place(position)
        pictures.append(await snap())
    for motor, target in (("zoom", 2), ("focus", 0)):
        device.api(Lens).move(motor, target)
        pictures.append(await snap())
    for name in ("Brightness", "Contrast", "ColorLevel"):
        device.parameters[f"ImageSource.I0.Sensor.{name}"] = "70"
        pictures.append(await snap())
    device.parameters["Image.I0.Appearance.MirrorEnabled"] = "yes"
    pictures.append(await snap())
    assert len(set(pictures)) == len(pictures)


@pytest.mark.parametrize("profile", ["everything", "q1656", "minimal"])
@pytest.mark.parametrize("name", ["ImageSource.I0.DayNight.IrCutFilter", "Image.I0.Appearance.ColorEnabled"])
async def test_night_and_no_colour_are_grey(snap, simulator, name):
    simulator.device.parameters[name] = "no"
    assert ImageStat.Stat(Image.open(io.BytesIO(await snap())).convert("HSV")).mean[1] == 0


async def test_a_quarter_turn_swaps_the_sides(snap, simulator):
    simulator.device.parameters.update("ImageSource.I0.Rotation", "90")
    assert Image.open(io.BytesIO(await snap(rotation=90))).size == (180, 320)


async def test_a_4k_frame_is_as_heavy_as_a_real_one(http):
    body = await (await http.get(PATH)).read()
    assert Image.open(io.BytesIO(body)).size == (3840, 2160)
    assert len(body) > 900_000


@pytest.mark.parametrize(
    "query",
    ["camera=0", "camera=3", "resolution=9x9", "camera=2&resolution=3840x2160", "compression=101", "rotation=90"],
)
async def test_bad_arguments_are_a_400(http, query):
    assert (await http.get(f"{PATH}?{query}")).status == 400
