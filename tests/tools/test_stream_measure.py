import pytest

from edgemcp.simulator.faults import Fault


async def test_a_profile_is_measured_at_its_own_rates(agent):
    options = "resolution=640x360&fps=10&compression=0&videobitratemode=mbr&videomaxbitrate=150"
    await agent.call("streamprofile_create", profiles=[{"name": "Capped", "parameters": options}])
    result = await agent.call("stream_measure", profile="capp", seconds=1)
    assert agent.sent("media.cgi") == [
        {"streamprofile": "Capped", "camera": "1", "container": "matroska", "audio": "0"}
    ]
    assert (result["codec"], result["width"], result["fps"], result["whole_gops"]) == ("h264", 640, 10, 1)
    assert result["bitrate_kbps"] == pytest.approx(150, rel=0.1) and "Zipstream" in result["note"]


async def test_an_unknown_profile_opens_no_stream(agent):
    await agent.fails("NOT_FOUND", "stream_measure", profile="nothing")
    assert agent.sent("media.cgi") == []


@pytest.mark.parametrize(("fault", "code"), [("404", "NOT_SUPPORTED"), ("html", "BAD_REPLY")])
async def test_no_stream_is_no_rate_of_zero(agent, simulator, fault, code):
    simulator.fault = Fault(fault, "media.cgi")
    await agent.fails(code, "stream_measure", seconds=1)
