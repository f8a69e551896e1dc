import time
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from edgemcp.camera.health import checks as health
from edgemcp.camera.video.frames import read_frame
from edgemcp.errors import Code, EdgeError
from edgemcp.journal.store import Journal
from edgemcp.media.picture_quality import Figures
from edgemcp.simulator.apis.applications import Applications, Package
from edgemcp.simulator.apis.certificates import Certificates
from edgemcp.simulator.apis.network import Ntp
from edgemcp.simulator.apis.recording_services import ContinuousRecording
from edgemcp.simulator.apis.storage import Disks, Recordings
from edgemcp.simulator.apis.stream_status import StreamStatus
from edgemcp.simulator.apis.temperature import Temperature
from edgemcp.simulator.faults import Fault


def ago(**span):
    return datetime.now(UTC) - timedelta(**span)


def concerns(result):
    return {finding["check"]: finding["status"] for finding in result["findings"] if finding["status"] != "ok"}


@pytest.fixture
def profile():
    return "q1656"


@pytest.fixture(autouse=True)
def good_picture(monkeypatch):
    """Saves a child process for each test. test_image_check.py has the picture's findings."""

    async def measure_view(camera, *_):
        await read_frame(camera, 1, 320)
        return Figures(45, 60, 0, 0, 90, 55)

    monkeypatch.setattr("edgemcp.media.picture_health.measure_view", measure_view)


@pytest.fixture(autouse=True)
def journal(monkeypatch):
    """What the journal answers when asked for its last event."""
    journal = SimpleNamespace(last=ago(minutes=5))

    async def last_event(*_):
        if isinstance(journal.last, EdgeError):
            raise journal.last
        return journal.last

    monkeypatch.setattr(Journal, "last_event", last_event)
    return journal


async def test_a_healthy_camera(agent):
    result = await agent.call("health_check")
    assert agent.sent("streamstatus.cgi", "getAllStreams") == agent.sent("ntp.cgi", "getNTPInfo") == [{}]
    assert result["verdict"] == "ok" and "unavailable" not in result
    checks = "storage recording clock temperature apps licences certificates picture last_event"
    assert [finding["check"] for finding in result["findings"]] == checks.split()


def pull_the_card_while_recording(api):
    api(ContinuousRecording).add(ago(hours=1))
    api(Disks).state["SD_DISK"]["status"] = "disconnected"


def install_unlicensed(api):
    api(Applications).state["uploaded"]["extra"] = Package("extra", "Extra", license="Missing")


@pytest.mark.parametrize(
    ("spoil", "check", "verdict"),
    [
        (lambda api: api(Disks).state["SD_DISK"].update(status="failed"), "storage", "problem"),
        (lambda api: api(Disks).state["SD_DISK"].update(health={"wear": 95}), "storage", "warning"),
        (pull_the_card_while_recording, "recording", "problem"),
        (lambda api: api(StreamStatus).state["streams"].clear(), "recording", "warning"),
        (lambda api: api(StreamStatus).state["streams"][0].update(destination_address="::1"), "recording", "warning"),
        (lambda api: api(Ntp).state.update(enabled=False), "clock", "warning"),
        (lambda api: api(Ntp).state.update(staticServers=[]), "clock", "warning"),
        (lambda api: api(Temperature).state["celsius"].update(CPU=99), "temperature", "warning"),
        (lambda api: api(Applications).add(Package("extra", "Extra")), "apps", "warning"),
        (install_unlicensed, "licences", "warning"),
        (
            lambda api: api(Certificates).state["certificates"].update({"Web server": ago(days=1)}),
            "certificates",
            "problem",
        ),
        (lambda api: api(Certificates).state["certificates"].update(Old=ago(days=1)), "certificates", "warning"),
    ],
)
async def test_each_fault_is_found_with_a_next_step(agent, simulator, spoil, check, verdict):
    spoil(simulator.device.api)
    result = await agent.call("health_check")
    assert (result["verdict"], concerns(result)) == (verdict, {check: verdict})
    assert result["findings"][0]["next_step"]


@pytest.mark.parametrize(
    "record",
    [
        lambda api: api(ContinuousRecording).add(ago(hours=1)),
        lambda api: api(Recordings).add(ago(hours=3), ago(hours=2)),
    ],
)
async def test_recording_locally_needs_no_stream(agent, simulator, record):
    simulator.device.api(StreamStatus).state["streams"].clear()
    record(simulator.device.api)
    assert (await agent.call("health_check"))["verdict"] == "ok"


async def test_a_wrong_clock(agent, monkeypatch):
    monkeypatch.setattr(health, "time", SimpleNamespace(time=lambda: time.time() + 600))
    assert "behind" in (await agent.call("health_check"))["findings"][0]["summary"]


async def test_what_cannot_be_checked_is_not_fine(agent, simulator, journal):
    simulator.fault = Fault("500", "temperaturecontrol")
    journal.last = EdgeError(Code.NOT_CONFIGURED, "The journal is off.")
    result = await agent.call("health_check")
    assert (result["verdict"], concerns(result)) == ("unknown", {"temperature": "unknown", "last_event": "unknown"})
    assert [part["code"] for part in result["unavailable"]] == ["CAMERA_ERROR", "NOT_CONFIGURED"]


@pytest.mark.parametrize("last", [None, ago(days=3)], ids=["never", "long ago"])
async def test_a_silent_camera(agent, journal, last):
    journal.last = last
    assert concerns(await agent.call("health_check")) == {"last_event": "warning"}


@pytest.mark.parametrize("kind", ["404", "500", "json-error", "html", "empty", "cut-off"])
async def test_the_journal_alone_gives_no_verdict(agent, simulator, kind):
    simulator.fault = Fault(kind)
    assert (await agent.raw("health_check")).is_error
