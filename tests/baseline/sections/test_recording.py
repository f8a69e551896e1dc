from edgemcp.baseline.sections.recording import SECTION
from tests.support.section_checks import restore, saved


async def test_a_stopped_recording_and_a_longer_retention_are_put_back(agent):
    await agent.call("recording_set_continuous", enabled=True)
    await agent.call("storage_set_retention", days=30, disk="SD_DISK")
    first = await saved(SECTION, agent.core.camera)
    await agent.call("recording_set_continuous", enabled=False)
    await agent.call("storage_set_retention", days=90, disk="SD_DISK")
    (retention, start), reasons = await restore(SECTION, agent.core.camera, first)
    assert (retention.step.high_risk, start.step.high_risk, reasons) == (True, False, "")
    assert await SECTION.read(agent.core.camera) == first


async def test_a_recording_that_is_not_wanted_is_a_removal(agent):
    await agent.call("recording_set_continuous", enabled=True)
    (edit,), _ = await restore(SECTION, agent.core.camera, {})
    assert edit.step.removes
    assert "view 1" not in await SECTION.read(agent.core.camera)


async def test_a_missing_disk_leaves_the_recording_running(agent):
    await agent.call("recording_set_continuous", enabled=True)
    wanted = {"view 1": {"continuous": [{"disk": "SD_DISK9", "options": "camera=1"}]}, "disk Other": {"days": 3}}
    edits, reasons = await restore(SECTION, agent.core.camera, wanted)
    assert edits == []
    assert "SD_DISK9" in reasons
    assert "no disk Other" in reasons
