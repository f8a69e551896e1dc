from edgemcp.baseline.sections.apps import SECTION
from tests.support.section_checks import restore, saved


async def test_a_stopped_app_is_started_again(agent):
    first = await saved(SECTION, agent.core.camera)
    await agent.call("control_app", package="objectanalytics", action="stop")
    (edit,), reasons = await restore(SECTION, agent.core.camera, first)
    assert (edit.item, reasons) == ("objectanalytics", "")
    assert await SECTION.read(agent.core.camera) == first


async def test_nothing_is_installed_or_uninstalled_and_edgemcp_is_never_stopped(agent):
    wanted = {"absent": {"running": True}, "objectanalytics": {"version": "0.1"}, "edgemcp": {"running": False}}
    edits, reasons = await restore(SECTION, agent.core.camera, wanted)
    assert edits == []
    assert all(words in reasons for words in ("app is not installed", "Version 0.1", "uninstall", "stop itself"))
