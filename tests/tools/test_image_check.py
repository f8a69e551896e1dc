import asyncio

import pytest

from edgemcp.media import picture_health
from edgemcp.simulator.apis.surroundings import Surroundings
from edgemcp.simulator.faults import Fault


@pytest.fixture
def profile():
    return "q1656"


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    monkeypatch.setattr(picture_health, "PATIENCE_SECONDS", 40)


async def picture_finding(agent):
    result = await agent.call("health_check")
    (finding,) = (each for each in result["findings"] if each["check"] == "picture")
    return finding


async def test_figures_and_words_come_without_a_picture(agent):
    raw = await agent.raw("image_check")
    assert [part.type for part in raw.content] == ["text"]
    result = raw.structured_content
    assert (result["condition"], result["in_words"]["sharpness"]) == ("good", "sharp"), result
    assert not agent.core.dispatcher.find("image_check").private


async def test_a_blurred_camera_is_not_healthy(agent, simulator):
    simulator.device.api(Surroundings).is_blurred = True
    finding = await picture_finding(agent)
    assert finding["status"] == "warning" and "blurred" in finding["summary"] and "autofocus" in finding["next_step"]


@pytest.mark.parametrize(("light", "status"), [("black", "warning"), ("night", "ok"), ("dark", "unknown")])
async def test_a_covered_lens_is_a_fault_and_a_night_is_none(agent, simulator, light, status):
    simulator.device.api(Surroundings).light = light
    assert (await picture_finding(agent))["status"] == status, await agent.call("image_check")


async def test_a_busy_child_leaves_the_picture_unknown(agent, monkeypatch):
    monkeypatch.setattr(picture_health, "PATIENCE_SECONDS", 0.2)
    monkeypatch.setattr("edgemcp.media.child._start", lambda _: asyncio.Event().wait())
    finding = await picture_finding(agent)
    assert finding["status"] == "unknown" and "could not be measured" in finding["summary"]


async def test_a_child_that_cannot_start_leaves_the_picture_unknown(agent, monkeypatch, tmp_path):
    monkeypatch.setattr("sys.executable", str(tmp_path / "missing"))
    assert (await picture_finding(agent))["status"] == "unknown"


async def test_a_failed_snapshot_is_no_black_picture(agent, simulator):
    simulator.fault = Fault("500", "image.cgi")
    await agent.fails("CAMERA_ERROR", "image_check")
    assert (await picture_finding(agent))["status"] == "unknown"


async def test_the_view_that_is_asked_for_is_measured(agent):
    assert (await agent.call("image_check", camera="1"))["camera"] == 1
    assert agent.sent("image.cgi") == [{"camera": "1", "resolution": "1280x720"}]
