"""Real disks, recordings, action rules and parameter trees."""

from datetime import datetime

import pytest

from edgemcp.camera.device.apps import read_apps
from edgemcp.camera.health.checks import _licence
from edgemcp.camera.recording.coverage import gaps_in
from edgemcp.camera.recording.recordings import _all_pages, _videos
from edgemcp.camera.recording.storage import read_recordings
from tests.support.errors import raises

P3265 = "P3265-V-12.11.77"


def statuses(result):
    return {finding["check"]: finding["status"] for finding in result["findings"]}


@pytest.mark.parametrize(
    ("device", "states", "free_kb", "days"),
    [
        (P3265, ["healthy", "not_connected"], 109881436, 7),
        ("Companion-Bullet-LE-9.80.2.2", ["healthy", "healthy"], 63126240, 7000),
    ],
)
async def test_disks(agent, replay, device, states, free_kb, days):
    replay(device)
    result = await agent.call("storage_status")
    card = result["disks"][0]
    assert [disk["state"] for disk in result["disks"]] == states
    assert (card["free_kb"], card["max_age_days"], card["wear_percent"]) == (free_kb, days, None)
    assert "days_kept" not in card and result["unavailable"][0]["part"] == "wear"


async def test_real_recordings_lie_a_tenth_of_a_second_apart(agent, replay):
    replay(P3265)
    camera = agent.core.camera
    recordings = await _videos(camera, (await read_recordings(camera, {})).recordings)
    gaps = gaps_in(recordings, recordings[0].start, recordings[-1].end)
    assert [gap.as_json()["seconds"] for gap in gaps] == [0.1, 0.1]
    assert gaps[0].as_json()["start"] == "2026-10-12T20:09:35.676+02:00"


async def test_a_list_shorter_than_its_count_is_refused(agent, replay):
    replay(P3265)
    with raises("BAD_REPLY"):
        await _all_pages(agent.core.camera, {})


async def test_an_empty_list(agent, replay):
    replay("oadm-mixed")
    assert await _all_pages(agent.core.camera, {}) == []


@pytest.mark.parametrize("device", ["M1075-L-12.9.57", "P8815-2-10.12.323"])
async def test_action_rules(agent, replay, device):
    replay(device)
    result = await agent.call("action_rule_list")
    (rule,) = result["rules"]
    assert (rule["name"], rule["enabled"]) == ("cassette test rule", True)
    assert rule["conditions"][0]["topic"].removesuffix("//.") == "tns1:Device/tnsaxis:Status/SystemReady"
    # The list of actions was recorded at another time, when it was empty.
    assert "action" not in rule and len(result["unavailable"]) == 1


@pytest.mark.parametrize(
    ("device", "expected"),
    [
        ("P3245-LVE-11.11.192", {"anonymous_viewing": "ok", "upnp": "warning", "remote_syslog": "warning"}),
        ("Companion-Bullet-LE-9.80.2.2", {"ssh": "unknown", "upnp": "ok", "sd_card_encryption": "warning"}),
        ("M1065-LW-9.10.1", {"ssh": "ok", "anonymous_viewing": "unknown", "password_throttling": "warning"}),
    ],
)
async def test_hardening_and_masks_from_whole_parameter_trees(agent, replay, device, expected):
    replay(device)
    found = statuses(await agent.call("hardening_check"))
    assert found.items() >= (expected | {"https_only": "warning", "snmp": "ok", "firewall": "warning"}).items()
    assert (await agent.call("privacy_mask_list"))["masks"] == []


async def test_health(agent, replay):
    replay(P3265)
    result = await agent.call("health_check")
    assert statuses(result).items() >= {"temperature": "ok", "apps": "warning", "certificates": "unknown"}.items()


async def test_licences_that_end_and_that_do_not(agent, replay):
    replay(P3265)
    apps = {app["Name"]: app for app in await read_apps(agent.core.camera)}
    today = datetime.fromisoformat("2026-10-12").date()
    assert _licence(apps["ax_gencam"], today).summary.endswith("expires on 2026-11-07.")
    assert _licence(apps["ax_msf"], today) is _licence(apps["fflprapp"], today) is None
