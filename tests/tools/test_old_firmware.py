"""A camera from before the JSON APIs."""

from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from edgemcp.simulator.apis.clock import Clock
from edgemcp.simulator.device import Device
from edgemcp.simulator.faults import Fault
from edgemcp.simulator.parameters import constant
from edgemcp.simulator.profiles import PROFILES
from edgemcp.simulator.server import Simulator
from edgemcp.simulator.wire import text_reply


@pytest.fixture
def simulator():
    return Simulator(Device(replace(PROFILES["minimal"], firmware="6.50.5"), speed=1000))


async def test_identity_comes_from_parameters(agent):
    info = await agent.call("get_device_info")
    assert (info["ProdNbr"], info["Version"], info["SerialNumber"]) == ("SIM-MINI", "6.50.5", "00408C51A003")
    assert "SocSerialNumber" not in info


async def test_a_failure_of_the_newer_api_is_not_hidden(agent, simulator):
    simulator.fault = Fault("500", "basicdeviceinfo.cgi")
    await agent.fails("CAMERA_ERROR", "get_device_info")


async def test_the_firmware_version(agent, simulator):
    simulator.fault = Fault("404", "firmwaremanagement.cgi")
    assert await agent.call("get_firmware_properties") == {"activeFirmwareVersion": "6.50.5"}


@pytest.mark.parametrize("zone", ["Europe/Stockholm", "Asia/Kathmandu", "America/St_Johns"])
async def test_the_time_has_the_offset_that_the_clock_shows(agent, simulator, zone):
    simulator.device.api(Clock).state["zone"] = zone
    time = await agent.call("get_time")
    assert agent.sent("date.cgi") == [{"action": "get"}]
    local = datetime.fromisoformat(time["localDateTime"])
    assert local == datetime.fromisoformat(time["dateTime"])
    assert local.utcoffset() == local.astimezone(ZoneInfo(zone)).utcoffset()
    assert time["dstEnabled"] is True


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("Mar 03, 2026 09:07:00", "Tue, 03 Mar 2026 08:00:00 GMT"),
        ("Mar 05, 2026 08:00:00", "Tue, 03 Mar 2026 08:00:00 GMT"),
        ("Mar 03, 2026 09:00:00", "soon"),
        ("OK", "Tue, 03 Mar 2026 08:00:00 GMT"),
    ],
)
async def test_an_offset_is_never_guessed(agent, simulator, monkeypatch, text, date):
    reply, handler = text_reply(text), simulator.device.handler
    reply.headers["Date"] = date
    monkeypatch.setattr(
        simulator.device, "handler", lambda path: (lambda _: reply) if "date.cgi" in path else handler(path)
    )
    await agent.fails("BAD_REPLY", "get_time")


async def test_stream_profiles_come_from_parameters(agent):
    listed = await agent.call("streamprofile_list", names=["Low"])
    low = {"name": "Low", "description": "Small preview", "parameters": "resolution=640x360&fps=8"}
    assert listed["streamProfile"] == [low]


async def test_the_journal_opens_under_the_serial_number(agent):
    assert (await agent.call("events_search"))["events"] == []
    assert agent.core.journal.serial == "00408C51A003"


async def test_a_named_resolution_that_is_offered_is_taken(agent, simulator):
    tree = simulator.device.parameters
    tree["Properties.Image.Resolution"] = tree["Properties.Image.I0.Resolution"] = "4CIF,CIF"
    tree.define("Image.I0.Appearance", {"Resolution": replace(constant("CIF"), choices=("4CIF", "CIF"))})
    name = (await agent.call("get_capabilities"))["features"]["resolutions"][0]
    assert (await agent.call("take_snapshot", resolution=name))["width"] == 704
    assert (await agent.call("take_snapshot"))["width"] == 352
    for tool in ("get_rtsp_url", "get_mjpeg_url"):
        assert "resolution=4CIF" in (await agent.call(tool, resolution=name))["url"]
        await agent.fails("INVALID_ARGUMENT", tool, resolution="QCIF")


async def test_a_real_camera_of_2019(agent, replay):
    replay("M1065-LW-9.10.1")
    info = await agent.call("get_device_info")
    assert (info["ProdNbr"], info["Version"]) == ("M1065-LW", "9.10.1")
    profiles = await agent.call("streamprofile_list")
    assert [profile["name"] for profile in profiles["streamProfile"]] == ["profile_1", "profile_2"]
