from edgemcp.baseline.sections.streams import SECTION
from tests.support.section_checks import restore, saved


async def test_added_changed_and_removed_profiles_are_put_back(agent):
    await agent.call("streamprofile_create", profiles=[{"name": "Gone", "parameters": "fps=2"}])
    first = await saved(SECTION, agent.core.camera)
    await agent.call("streamprofile_remove", names=["Gone"])
    await agent.call("streamprofile_create", profiles=[{"name": "Extra", "parameters": "fps=1"}])
    await agent.call("streamprofile_update", profiles=[{"name": "Low", "parameters": "fps=3"}])
    edits, reasons = await restore(SECTION, agent.core.camera, first)
    assert ({edit.item: edit.step.removes for edit in edits}, reasons) == (
        {"Extra": True, "Gone": False, "Low": False},
        "",
    )
    assert await SECTION.read(agent.core.camera) == first


async def test_options_that_the_camera_cannot_stream_are_left_alone(agent):
    more = {"Huge": {"parameters": "resolution=16000x9000"}, "Odd": {"parameters": "videocodec=vp9"}}
    edits, reasons = await restore(SECTION, agent.core.camera, await SECTION.read(agent.core.camera) | more)
    assert edits == []
    assert "highest resolution" in reasons
    assert "no codec vp9" in reasons


def test_a_profile_that_draws_a_name_is_not_copied():
    items = {"A": {"parameters": "text=1&textstring=Gate"}, "B": {"parameters": "fps=5&rotation=0"}}
    assert list(SECTION.portable(items)) == ["B"]
