import math

import pytest

from edgemcp.simulator.apis.optics import SHARP_FOCUS


@pytest.fixture
def optics(cgi, simulator):
    """Sends a method for the one lens, and returns its error code or else the lens's status."""
    simulator.device.speed = 1e12

    async def send(method, **fields):
        reply = await cgi("opticscontrol.cgi", method, {"optics": [{"opticsId": "0"} | fields]}, "1")
        status = await cgi("opticscontrol.cgi", "getOptics")
        return reply["error"]["code"] if "error" in reply else status["data"]["optics"][0]

    return send


@pytest.mark.parametrize(
    ("method", "fields", "expected"),
    [
        ("setMagnification", {"magnification": 2}, {"magnification": 2, "zoomMoving": False}),
        ("setFocus", {"position": 0.25}, {"focusPosition": 0.25}),
        ("setRelativeFocus", {"type": "-bigStep"}, {"focusPosition": 0.5}),
        ("setRelativeMagnification", {"type": "numerical", "value": 9}, {"magnification": 2.5}),
        ("performAutofocus", {}, {"focusPosition": SHARP_FOCUS}),
        ("calibrate", {"zoom": True}, {"magnification": 1}),
        ("setFocusWindow", {"upperLeftX": 0.7, "upperLeftY": 0, "width": 1, "height": 1}, {"focusWindowWidth": 0.3}),
        ("setTemperatureCompensation", {"enable": True}, {"temperatureCompensation": True}),
        ("setIrCutFilterState", {"irCutFilterState": "off"}, {"irCutFilterState": "off"}),
    ],
)
async def test_a_write_shows_in_the_status(optics, method, fields, expected):
    assert (await optics(method, **fields)).items() >= expected.items()


async def test_reset_takes_only_the_chosen_motor_back(optics):
    await optics("setMagnification", magnification=2)
    await optics("setFocus", position=0.1)
    status = await optics("reset", zoom=True)
    assert (status["magnification"], status["focusPosition"]) == (1, 0.1)


async def test_a_running_motor_is_reported(optics, simulator):
    simulator.device.speed = 0
    status = await optics("performAutofocus")
    assert (status["focusMoving"], status["zoomMoving"]) == (True, False)


async def test_bad_arguments_are_refused(optics):
    assert await optics("setMagnification", magnification=99) == 2104
    assert await optics("setRelativeFocus", type="numerical", value=math.nan) == 2104
    assert await optics("performAutofocus", opticsId=0) == 2104
    assert await optics("setFocus") == 2103


@pytest.mark.parametrize("profile", ["minimal"])
async def test_the_older_model_focuses_through_opticssetup(http, simulator):
    simulator.device.speed = 1e12
    assert (await http.post("/axis-cgi/opticscontrol.cgi")).status == 404
    assert (await http.get("/axis-cgi/opticssetup.cgi?autofocus=perform&source=1")).ok
    assert f'focusPosition="{SHARP_FOCUS}"' in await (await http.get("/axis-cgi/opticssetup.cgi?monitor=poll")).text()
