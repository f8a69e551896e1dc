"""View areas, mounting and capture modes."""

import pytest

from edgemcp.simulator.apis.view_areas import ViewAreas


def rectangle(*values):
    return dict(zip(("horizontalOffset", "horizontalSize", "verticalOffset", "verticalSize"), values, strict=True))


async def test_cropping_and_resetting(agent):
    result = await agent.call("viewarea_set_geometry", id="gate", **rectangle(13, 645, 0, 360))
    assert agent.sent("viewarea/configure.cgi", "setGeometry") == [
        {"viewArea": {"id": 1000002, "rectangularGeometry": rectangle(13, 645, 0, 360)}}
    ]
    assert result["before"] == rectangle(1280, 1280, 720, 720) and "grid" in result["note"]
    areas = (await agent.call("viewarea_list"))["viewAreas"]
    assert agent.sent("viewarea/info.cgi", "list") == [{}]
    assert areas[1]["rectangularGeometry"] == result["after"] == rectangle(8, 640, 0, 360)
    await agent.call("viewarea_reset_geometry", id=1000002)
    assert agent.sent("viewarea/configure.cgi", "resetGeometry") == [{"viewArea": {"id": 1000002}}]
    assert (await agent.call("viewarea_list"))["viewAreas"][1]["rectangularGeometry"] == rectangle(0, 3840, 0, 2160)


async def test_a_camera_number_is_not_taken_for_an_id(agent):
    error = await agent.fails("NOT_FOUND", "viewarea_reset_geometry", id=2)
    assert error["candidates"][1] == {"id": 1000002, "name": "camera 2"}


async def test_a_rectangle_off_the_canvas(agent):
    await agent.fails("INVALID_ARGUMENT", "viewarea_set_geometry", id=1000001, **rectangle(3500, 640, 0, 360))


async def test_a_fixed_view_area(agent, simulator, monkeypatch):
    fixed = {"viewAreas": [{"id": 1000001, "source": 0, "camera": 1, "configurable": False}]}
    monkeypatch.setattr(ViewAreas, "_list", lambda *_: fixed)
    simulator.device.factory_default()
    assert await agent.call("viewarea_list") == fixed
    await agent.fails("NOT_SUPPORTED", "viewarea_reset_geometry", id=1000001)


async def test_orientation(agent):
    assert await agent.call("orientation_get") == {"longitudinal": 0, "lateral": 81}
    assert agent.sent("getlateralvalue.cgi") == agent.sent("getlongitudinalvalue.cgi") == [{"schemaversion": "1"}]


async def test_dewarping(agent):
    result = await agent.call("dewarp_set_camera_orientation", orientation=0)
    assert agent.sent("param.cgi", "update") == [{"action": "update", "ImageSource.I0.CameraTiltOrientation": "0"}]
    assert (result["before"], result["after"]) == ({"orientation": -90}, {"orientation": 0})
    modes = await agent.call("dewarp_get_view_modes")
    assert agent.sent("param.cgi")[0] == {"action": "list", "group": "Properties.Image"}
    assert modes["orientation"] == 0
    assert [(view["camera"], view["resolutions"][0]) for view in modes["views"][:2]] == [
        (1, "3840x2160"),
        (2, "1920x1080"),
    ]


@pytest.mark.parametrize("profile", ["q1656"])
async def test_a_camera_that_is_no_fisheye(agent):
    await agent.fails("NOT_SUPPORTED", "dewarp_get_view_modes")
    await agent.fails("NOT_SUPPORTED", "dewarp_set_camera_orientation", orientation=0)


@pytest.mark.usefixtures("without_masks")
async def test_a_capture_mode_is_not_verified_before_the_restart(agent, simulator):
    result = await agent.call("capturemode_set_mode", channel=0, captureModeId=1)
    assert agent.sent("capturemode.cgi", "setCaptureMode") == [{}]
    assert {"apiVersion": "1.0", "method": "setCaptureMode", "channel": 0, "captureModeId": 1} in [
        request.json for request in simulator.requests
    ]
    assert (result["verified"], result["after"]) == (None, {"captureModeId": 0}) and "restarts" in result["note"]
    simulator.device.reboot()
    (channel,) = (await agent.call("capturemode_get_modes"))["channels"]
    assert [mode["enabled"] for mode in channel["captureMode"]] == [False, True]
    assert (await agent.call("capturemode_set_mode", channel=0, captureModeId=1))["verified"] is True


@pytest.mark.parametrize(("channel", "mode"), [(1, 0), (0, 5)])
async def test_an_unknown_capture_mode_is_not_sent(agent, channel, mode):
    await agent.fails("NOT_FOUND", "capturemode_set_mode", channel=channel, captureModeId=mode)
    assert agent.sent("capturemode.cgi", "setCaptureMode") == []
