from edgemcp.baseline.sections.image import SECTION
from tests.support.section_checks import restore, saved


async def test_a_changed_parameter_is_put_back(agent):
    first = await saved(SECTION, agent.core.camera)
    await agent.call("set_image_settings", params={"Brightness": 71})
    (edit,), reasons = await restore(SECTION, agent.core.camera, first)
    assert (edit.right, edit.parameters, reasons) == ("image.set", ("ImageSource.I0.Sensor.Brightness",), "")
    assert await SECTION.read(agent.core.camera) == first


async def test_what_the_camera_cannot_take_or_may_move_masks_is_left_alone(agent):
    wanted = {
        "sensor 1": {"Sensor.Brightness": "900", "Sensor.Contrast": "61", "Sensor.Magic": "on"},
        "view 1": {"Appearance.MirrorEnabled": "yes", "Overlay.MaskWindows.Color": "red"},
        "view 99": {"Name": "Far"},
    }
    (edit,), reasons = await restore(SECTION, agent.core.camera, wanted)
    assert edit.step.after == {"Sensor.Contrast": "61"}
    for words in ("0..100", "Sensor.Magic is not", "move privacy masks", "MaskWindows.Color is not", "no view 99"):
        assert words in reasons


def test_names_lens_and_rotation_are_not_copied():
    own = {"Name": "Yard", "Rotation": "180", "Focus.Mode": "fixed", "Sensor.CaptureMode": "1"}
    items = {"sensor 1": own | {"Sensor.WDR": "on"}, "view 2": {"Enabled": "no"}}
    assert SECTION.portable(items) == {"sensor 1": {"Sensor.WDR": "on"}}
