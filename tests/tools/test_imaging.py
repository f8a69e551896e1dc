import json

import pytest
from PIL import ImageStat

from edgemcp.simulator.faults import Fault
from edgemcp.simulator.parameters import Parameter
from tests.support.agent import picture_in, unlogged

BRIGHTNESS = "ImageSource.I0.Sensor.Brightness"


async def test_the_default_snapshot_of_a_4k_camera_is_small(agent):
    result = await agent.raw("take_snapshot")
    assert agent.sent("jpg/image.cgi") == [{"camera": "1", "resolution": "1280x720"}]
    assert result.structured_content is None, "some clients drop an image that has structured content beside it"
    facts = json.loads(result.content[-1].text)
    assert picture_in(result).size == (facts["width"], facts["height"]) == (1280, 720)
    assert facts["bytes"] < 700_000


async def test_a_snapshot_is_compressed_to_size_when_the_resolutions_are_unknown(agent, simulator):
    simulator.fault = Fault("500", "param.cgi")
    facts = await agent.call("take_snapshot")
    assert facts["width"] == 3840 and facts["bytes"] < 700_000 and facts["compression"] > 30


async def test_views_by_name(agent):
    views = (await agent.call("get_view_areas"))["view_areas"]
    assert agent.sent("param.cgi") == [{"action": "list", "group": "Image.*.Name,Image.*.Enabled,Image.*.Source"}]
    assert [(view["camera"], view["enabled"]) for view in views] == [(1, True), (2, True), (3, False)]
    assert (await agent.call("take_snapshot", camera="close-up"))["camera"] == 2
    await agent.fails("INVALID_ARGUMENT", "take_snapshot", camera=0)
    await agent.fails("INVALID_ARGUMENT", "take_snapshot", resolution="123x45")


async def test_brightness_shows_in_the_picture_and_in_the_settings(agent):
    async def lightness():
        return ImageStat.Stat(picture_in(await agent.raw("take_snapshot")).convert("L")).mean[0]

    dim = await lightness()
    result = await agent.call("set_image_settings", params={"brightness": 80})
    assert agent.sent("param.cgi", "update") == [{"action": "update", BRIGHTNESS: "80"}]
    assert unlogged(result) == {
        "camera": 1,
        "before": {BRIGHTNESS: "50"},
        "after": {BRIGHTNESS: "80"},
        "verified": True,
    }
    assert (await agent.call("get_image_settings"))["settings"][BRIGHTNESS] == "80"
    assert await lightness() > dim + 15


async def test_settings_that_the_camera_stored_beside_a_refused_one_are_named(agent, monkeypatch):
    monkeypatch.setattr(Parameter, "accepts", lambda _, value: value != "hold")  # Though its definition allows it.
    error = await agent.fails(
        "INVALID_ARGUMENT", "set_image_settings", params={"Brightness": 70, "WhiteBalance": "hold"}
    )
    assert f"It did store {BRIGHTNESS}" in error["message"] and error["after"][BRIGHTNESS] == "70"


@pytest.mark.parametrize(
    ("params", "code"),
    [
        ({}, "INVALID_ARGUMENT"),
        ({"Brightness": 1, BRIGHTNESS: 2}, "INVALID_ARGUMENT"),
        ({"Rotation": 180}, "AMBIGUOUS"),
        ({"Sparkle": 1}, "NOT_FOUND"),
        ({"Network.SSH.Enabled": "yes"}, "NOT_FOUND"),
        ({"Image.I0.Overlay.MaskWindows.M0.Enabled": "no"}, "PERMISSION_DENIED"),
        ({"Image.I0.MPEG.SignedVideo.Enabled": "yes"}, "PERMISSION_DENIED"),
    ],
)
async def test_image_settings_reach_nothing_else(agent, params, code):
    await agent.fails(code, "set_image_settings", params=params)
    assert agent.sent("param.cgi", "update") == []


async def test_zoom_and_focus(agent):
    result = await agent.call("set_zoom_focus", zoom=2, focus=0.25)
    assert agent.sent("opticscontrol.cgi", "setMagnification") == [{"optics": [{"opticsId": "0", "magnification": 2}]}]
    assert agent.sent("opticscontrol.cgi", "setFocus") == [{"optics": [{"opticsId": "0", "position": 0.25}]}]
    assert (result["before"]["magnification"], result["verified"]) == (1, True)
    (lens,) = (await agent.call("get_optics"))["optics"]
    assert (lens["magnification"], lens["focusPosition"], "zoom" in lens["capabilities"]) == (2, 0.25, True)
    await agent.call("autofocus", optics=0)
    assert agent.sent("opticscontrol.cgi", "performAutofocus") == [{"optics": [{"opticsId": "0"}]}]
    assert (await agent.call("get_optics"))["optics"][0]["focusPosition"] != 0.25


@pytest.mark.parametrize("arguments", [{}, {"zoom": 99}, {"focus": 0.5, "autofocus": True}])
async def test_zoom_and_focus_refusals(agent, arguments):
    await agent.fails("INVALID_ARGUMENT", "set_zoom_focus", **arguments)


@pytest.mark.parametrize("profile", ["minimal"])
async def test_autofocus_on_an_older_camera(agent):
    assert (await agent.call("autofocus"))["verified"] is None
    assert agent.sent("opticssetup.cgi", "autofocus") == [{"autofocus": "perform", "source": "1"}]


async def test_autofocus_on_a_ptz_camera(agent, simulator):
    simulator.fault = Fault("404", "optics")
    assert (await agent.call("autofocus"))["after"]["autofocus"] == "on"
    assert agent.sent("ptz.cgi", "autofocus") == [{"autofocus": "on", "camera": "1"}]


async def test_rotation_rate_control_and_day_night(agent):
    assert (await agent.call("imagerotation_get"))["rotation"] == 0
    assert agent.sent("param.cgi") == [{"action": "list", "group": "ImageSource.I0"}]
    assert (await agent.call("ratecontrol_get", view=1))["Mode"] == "vbr"
    assert agent.sent("param.cgi") == [{"action": "list", "group": "Image.I1"}]
    assert (await agent.call("daynight_get_configuration"))["DayNightDwellTime"] == 3
    assert agent.sent("daynight.cgi", "getConfiguration") == [{"channel": 0}]
    await agent.fails("INVALID_ARGUMENT", "daynight_get_configuration", channel=5)
