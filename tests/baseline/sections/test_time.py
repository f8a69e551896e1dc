from edgemcp.baseline.sections.time import SECTION
from tests.support.section_checks import restore, saved


async def test_the_zone_and_ntp_are_put_back(agent):
    first = await saved(SECTION, agent.core.camera)
    await agent.call("set_time", time_zone="America/New_York")
    await agent.call("ntp_set_client_configuration", staticServers=["192.0.2.77"])
    edits, reasons = await restore(SECTION, agent.core.camera, first)
    assert ([edit.right for edit in edits], reasons) == (["time_zone.set", "ntp.set"], "")
    assert await SECTION.read(agent.core.camera) == first


async def test_an_unknown_zone_and_impossible_polling_are_left_alone(agent):
    wanted = {"zone": {"time_zone": "Mars/Olympus"}, "ntp": {"minpoll": 20, "maxpoll": 3}}
    edits, reasons = await restore(SECTION, agent.core.camera, wanted)
    assert edits == []
    assert "Mars/Olympus" in reasons
    assert "exceeds maxpoll" in reasons
