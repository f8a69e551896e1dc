"""Settings and older replies of real cameras that change what a result means."""

import re

import pytest

from edgemcp.simulator.apis.stream_profiles import StreamProfiles
from edgemcp.simulator.faults import Fault

START = "DTSTART:19700101T220000"
MOVES = [
    ("ptz_move", {"move": "right"}),
    ("ptz_absolute_move", {"pan": 30}),
    ("ptz_relative_move", {"rpan": 15}),
    ("ptz_preset_goto", {"name": "Gate"}),
]


@pytest.fixture
def parameters(simulator):
    return simulator.device.parameters.values


def finding(report, check):
    (found,) = [each for each in report["findings"] if each["check"] == check]
    return found


@pytest.mark.parametrize(("first", "second", "status"), [("TLS", "UDP", "warning"), ("", "TLS", "ok")])
async def test_every_syslog_server_is_judged(agent, parameters, first, second, status):
    parameters["API.RemoteSyslog1.Enabled"] = "true"
    for number, protocol in enumerate((first, second), 1):
        if protocol:
            server = f"API.RemoteSyslog1.Server{number}"
            parameters |= {f"{server}.Address": f"192.0.2.{number}", f"{server}.Protocol": protocol}
    found = finding(await agent.call("hardening_check"), "remote_syslog")
    assert found["status"] == status and f"192.0.2.2 over {second}" in found["summary"]


async def test_advice_says_who_can_carry_it_out(agent, parameters):
    parameters |= {"Network.SSH.Enabled": "yes", "Network.Bonjour.Enabled": "yes"}
    report = await agent.call("hardening_check")
    assert finding(report, "ssh")["edgemcp_can_fix"] is False
    await agent.fails("PERMISSION_DENIED", "set_param", param="Network.SSH.Enabled", value="no")
    assert finding(report, "bonjour")["edgemcp_can_fix"] is True
    (named,) = re.findall(r"\w+_\w+", finding(report, "bonjour")["next_step"])
    await agent.call(named, enabled=False)
    assert finding(await agent.call("hardening_check"), "bonjour")["status"] == "ok"


async def test_checks_say_what_they_leave_out(agent):
    assert "accounts and their passwords" in (await agent.call("hardening_check"))["not_checked"]
    assert any("picture" in each for each in (await agent.call("health_check"))["not_checked"])


@pytest.mark.parametrize(("tool", "arguments"), MOVES)
async def test_a_move_says_that_the_camera_will_go_home(agent, parameters, tool, arguments):
    assert "returns_home_after_seconds" not in await agent.call("ptz_absolute_move", pan=-5)
    parameters["PTZ.Various.V1.ReturnToOverview"] = "30"
    result = await agent.call(tool, **arguments)
    assert result["returns_home_after_seconds"] == 30 and "home position after 30 s" in result["note"]


async def test_the_control_queue_knows_us_by_its_cookie(agent, parameters):
    parameters["PTZ.Various.V1.CtlQueueing"] = "true"
    for pan in (10, 20):
        assert (await agent.call("ptz_absolute_move", pan=pan))["verified"]


@pytest.mark.parametrize(
    ("schedule", "named"),
    [
        ("DTSTART;TZID=Europe/Stockholm:19700101T220000", "TZID"),
        (f"{START}Z", "UTC"),
        (f"{START}\nRRULE:FREQ=DAILY;COUNT=3", "COUNT"),
        (f"{START}\nRRULE:FREQ=WEEKLY;BYDAY=MO;UNTIL=20300101T000000", "UNTIL"),
        (f"{START}\nRRULE:FREQ=DAILY;BYDAY=MO", "BYDAY with FREQ=DAILY"),
        (f"{START}\nRRULE:FREQ=DAILY\nEXDATE:19700102T220000", "EXDATE"),
    ],
)
async def test_a_schedule_that_the_camera_cannot_follow_is_refused_by_name(agent, schedule, named):
    for tool, which in (("eventschedule_create", {"name": "Night"}), ("eventschedule_update", {"id": "Weekends"})):
        assert named in (await agent.fails("INVALID_ARGUMENT", tool, schedule=schedule, **which))["message"]


@pytest.mark.parametrize("rule", ["MONTHLY;BYDAY=-1FR;INTERVAL=2", "YEARLY;BYMONTH=6,7"])
async def test_documented_rules_are_taken(agent, rule):
    assert (await agent.call("eventschedule_create", name="Rare", schedule=f"{START}\nRRULE:FREQ={rule}"))["verified"]


async def test_masks_come_from_the_parameters_without_listpxjson(agent, simulator, parameters):
    parameters["Properties.PrivacyMask.Query"] = "list,position"
    tree = simulator.device.parameters
    tree.add("Image.I0.Overlay.MaskWindows", tree.templates["0_maskwindows"])
    assert (await agent.call("privacy_mask_list"))["masks"][-1]["name"] == "Mask"


async def test_no_stream_profiles(agent, simulator):
    for group in simulator.device.api(StreamProfiles).groups().values():
        simulator.device.parameters.remove(group)
    assert (await agent.call("streamprofile_list"))["streamProfile"] == []
    assert (await agent.call("streamprofile_create", profiles=[{"name": "A", "parameters": "fps=5"}]))["verified"]


async def test_gradual_decode_refresh_can_be_off(agent):
    result = await agent.call("zipstream_set_profile", profile="networkloadbalancing", gradualdecoderefresh="off")
    assert result["after"]["gradualdecoderefresh"] == "off"


@pytest.mark.parametrize("tool", ["get_rtsp_url", "get_mjpeg_url", "media_get_stream_url"])
async def test_stream_urls_of_a_companion_camera(agent, parameters, tool):
    assert "Axis-Orig-Sw" not in (await agent.call(tool))["url"]
    parameters["Brand.ProdFullName"] = "AXIS Companion Bullet LE Network Camera"
    assert (await agent.call(tool))["url"].endswith("&Axis-Orig-Sw=true")


async def test_playback_on_a_companion_camera(agent, parameters):
    parameters["Brand.ProdFullName"] = "AXIS Companion Bullet LE Network Camera"
    (link,) = (await agent.call("recording_link", start="-1m"))["links"]
    assert link["playback_url"].endswith("&Axis-Orig-Sw=true")


async def test_the_access_log_says_whether_it_is_switched_off(agent, simulator, parameters):
    off = await agent.call("get_access_log")
    assert off["access_log_enabled"] is False and "System.AccessLog is Off" in off["note"]
    parameters["System.AccessLog"] = "On"
    assert "note" not in await agent.call("get_access_log")
    simulator.fault = Fault("500", "param.cgi")
    assert (await agent.call("get_access_log"))["unavailable"][0]["part"] == "access_log_enabled"
