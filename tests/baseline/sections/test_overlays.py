import pytest

from edgemcp.baseline.section import LeftAlone
from edgemcp.baseline.sections.overlays import SECTION
from tests.support.section_checks import restore, saved


@pytest.mark.parametrize(
    ("tool", "arguments", "right"),
    [
        ("overlay_set_text", {"params": {"identity": 1, "text": "100% new"}}, "overlay.set_text"),
        ("overlay_set_text", {"params": {"identity": 1, "position": "bottom"}}, "overlay.set_text"),
        ("overlay_set_image", {"params": {"identity": 2, "overlayPath": "logo"}}, "overlay.set_image"),
        ("overlay_add_text", {"params": {"text": "A", "position": "topLeft"}}, "overlay.remove"),
        ("overlay_remove", {"identity": 1}, "overlay.add_text"),
        ("overlay_remove", {"identity": 2}, "overlay.add_image"),
    ],
)
async def test_a_change_is_put_back_in_one_edit(agent, tool, arguments, right):
    first = await saved(SECTION, agent.core.camera)
    await agent.call(tool, **arguments)
    (edit,), reasons = await restore(SECTION, agent.core.camera, first)
    assert (edit.right, edit.step.removes, reasons) == (right, right == "overlay.remove", "")
    assert await SECTION.read(agent.core.camera) == first


async def test_what_the_camera_cannot_take_is_left_alone(agent):
    more = {"a": {"overlayPath": "/x/crest.ovl"}, "b": {"text": "B", "fontSize": 999}, "c": {"text": "C", "camera": 99}}
    edits, reasons = await restore(SECTION, agent.core.camera, await SECTION.read(agent.core.camera) | more)
    assert edits == []
    assert all(words in reasons for words in ("crest.ovl", "16 to 200", "no view 99"))


async def test_a_copy_neither_carries_nor_covers_a_name(agent):
    shared = SECTION.portable(await SECTION.read(agent.core.camera))
    assert list(shared) == ["view 1 image at 0.8,-0.9"]
    stamp = {"view 1 text at topLeft": {"text": "%F %T", "expandCodes": True, "position": "topLeft"}}
    assert SECTION.portable(stamp) == stamp
    (left,) = await SECTION.plan(agent.core.camera, shared, shared | stamp)
    assert isinstance(left, LeftAlone)
