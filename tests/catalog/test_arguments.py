import pytest

from edgemcp.catalog.validation import validate
from tests.support.catalog import CATALOG
from tests.support.errors import raises


@pytest.mark.parametrize(
    ("tool", "name", "sent", "taken"),
    [
        ("ptz_absolute_move", "pan", " -12.5", -12.5),
        ("ptz_absolute_move", "camera", 2.0, "2"),
        ("ptz_absolute_move", "camera", None, "1"),
        ("take_snapshot", "rotation", "90", 90),
        ("get_rtsp_url", "audio", "False", False),
        ("get_rtsp_url", "videocodec", "H264", "h264"),
        ("streamprofile_list", "names", '["a, b", 3]', ["a, b", "3"]),
        ("streamprofile_list", "names", "a, b", ["a", "b"]),
        ("ptz_preset_goto", "name", "007", "007"),
        ("ptz_preset_goto", "name", "null", "null"),
    ],
)
def test_the_declared_type_decides(tool, name, sent, taken):
    value = validate(CATALOG[tool], {name: sent})[name]
    assert value == taken and type(value) is type(taken)


def test_an_object_sent_as_a_string():
    params = validate(CATALOG["set_image_settings"], {"params": '{"Brightness": "60", "MaxGain": 5}'})["params"]
    assert params.given() == {"Brightness": 60, "MaxGain": "5"}


@pytest.mark.parametrize(
    ("tool", "arguments", "words"),
    [
        ("ptz_absolute_move", {"pann": 1}, "Unknown argument: pann. Did you mean pan?"),
        ("get_time", {"x": None}, "takes no arguments"),
        ("ptz_absolute_move", {"pan": True}, "pan:"),
        ("ptz_absolute_move", {"pan": "nan"}, "pan:"),
        ("ptz_absolute_move", {"pan": float("inf")}, "pan:"),
        ("ptz_absolute_move", {"pan": "1,5"}, "pan:"),
        ("ptz_absolute_move", {"pan": 181}, "180"),
        ("ptz_preset_goto", {"number": 1.5}, "number:"),
        ("ptz_preset_goto", {"name": "\ud800"}, "arguments:"),
        ("ptz_move", {}, "move: Field required"),
        ("take_snapshot", {"rotation": 45}, "rotation:"),
        ("take_snapshot", {"rotation": False}, "rotation:"),
        ("set_param", {"param": "a.b", "value": "x" * 70_000}, "65536"),
        ("streamprofile_list", {"names": "[" * 50 + "]" * 50}, "nested"),
    ],
)
def test_bad_arguments_are_named(tool, arguments, words):
    with raises("INVALID_ARGUMENT", words):
        validate(CATALOG[tool], arguments)
