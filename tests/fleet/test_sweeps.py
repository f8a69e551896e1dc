"""Many cameras in one call. Every camera that was asked for is accounted for."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from edgemcp import __version__
from edgemcp.catalog.size import MAX_RESULT_BYTES, size_of
from edgemcp.fleet import sweep
from edgemcp.simulator.apis.recording_services import ContinuousRecording
from edgemcp.simulator.apis.storage import Recordings
from edgemcp.simulator.faults import Fault
from tests.support.fleet import SERIALS, by_login, fleet_of
from tests.support.process import free_port

APPLY = {"tool": "set_image_settings", "arguments": {"params": {"Brightness": 70}}, "devices": list(SERIALS)}


def names(entries):
    return [each if isinstance(each, str) else each.get("device") or each["name"] for each in entries]


async def pages(agent, tool, /, **arguments):
    while True:
        result = await agent.raw(tool, **arguments)
        yield (page := json.loads(result.content[-1].text)), result.content[:-1]
        if "truncated" not in page:
            return
        arguments["cursor"] = page["truncated"]["cursor"]


async def test_list_devices(site):
    site.cameras["Lobby"].fault = Fault("hang")
    lobby, front, back = (await site.agent.call("list_devices", timeout_seconds=4))["devices"]
    assert (lobby["answers"], lobby["code"], "model" in lobby) == (False, "CAMERA_UNREACHABLE", False)
    assert (front["edgemcp"], front["serial"], front["tags"]) == (__version__, SERIALS["Front gate"], ["outdoor"])
    assert back["access"] == "login" and back["model"] and back["firmware"]
    assert (await site.agent.fails("NOT_FOUND", "list_devices", tag="roof"))["candidates"] == ["Outdoor", "outdoor"]


async def test_fleet_query_tells_failures_apart_from_results(site):
    site.cameras["Front gate"].fault = Fault("500")
    answer = await site.agent.call("fleet_query", tool="get_device_info", tag="outdoor")
    assert (names(answer["failed"]), names(answer["results"])) == (["Front gate"], ["Back gate"])
    assert answer["results"][0]["result"]["SerialNumber"] == SERIALS["Back gate"]
    error = await site.agent.fails("CAMERA_ERROR", "fleet_query", tool="get_device_info", devices=["front"])
    assert names(error["failed"]) == ["Front gate"]
    await site.agent.fails("PERMISSION_DENIED", "fleet_query", tool="autofocus")
    await site.agent.fails("INVALID_ARGUMENT", "fleet_query", tool="fleet_health")
    await site.agent.fails("INVALID_ARGUMENT", "fleet_query", tool="get_time", arguments={"device": "Lobby"})


async def test_cameras_that_there_was_no_time_for_are_named(site, monkeypatch):
    monkeypatch.setattr(sweep, "SWEEP_SECONDS", 0)
    assert names((await site.agent.fails("BUSY", "fleet_health"))["failed"]) == list(SERIALS)


async def test_pages_hold_every_camera_once(simulator, camera_url, tmp_path):
    entries = [by_login(f"Camera {number}", camera_url, simulator) for number in range(1, 15)]
    entries.append(by_login("Off", f"http://127.0.0.1:{free_port()}", simulator))
    async with fleet_of(entries, tmp_path) as site:
        for tool, arguments in (("get_params", {"group": "Image"}), ("take_snapshot", {"resolution": "640x360"})):
            seen, count = [], 0
            asked = {"tool": tool, "arguments": arguments, "timeout_seconds": 40}
            async for page, pictures in pages(site.agent, "fleet_query", **asked):
                seen, count = seen + names(page["results"] + page["failed"]), count + 1
                assert len(seen) + sum(page.get("truncated", {}).get("further", {}).values()) == len(entries)
                assert [n for each in page["results"] for n in each.get("pictures", ())] == [
                    *range(1, len(pictures) + 1)
                ]
                assert size_of(page) <= MAX_RESULT_BYTES and len(pictures) == len(page["results"]) * (
                    tool != "get_params"
                )
            assert sorted(seen) == sorted(entry.name for entry in entries) and count > 1
        first = await site.agent.call("fleet_query", **asked)
        stolen = asked | {"cursor": first["truncated"]["cursor"]}
        assert await site.clients.code(await site.clients.key(), "fleet_query", **stolen) == "NOT_FOUND"
        assert (await site.agent.call("get_time", device="1"))["device"] == "Camera 1"


async def test_fleet_compare_returns_only_what_differs(site):
    site.cameras["Back gate"].fault = Fault("html")
    answer = await site.agent.call("fleet_compare", group="Properties.System, Brand")
    assert [each["parameter"] for each in answer["differences"]] == ["Properties.System.SerialNumber"]
    assert (names(answer["failed"]), answer["compared"]) == (["Back gate"], ["Front gate", "Lobby"])


async def test_fleet_apply_previews_then_stops_at_the_first_failure(site):
    assert names((await site.agent.call("fleet_apply", **APPLY))["previews"]) == list(SERIALS)
    assert (await site.agent.call("fleet_compare", group="ImageSource"))["differences"] == []
    assert (await site.server.get("audit.cgi?kind=write"))["rows"] == []
    site.cameras["Back gate"].fault = Fault("ignore-writes")
    answer = await site.agent.call("fleet_apply", **APPLY, dry_run=False)
    assert (answer["complete"], answer["failed"][0]["code"], answer["not_reached"]) == (False, "NOT_APPLIED", ["Lobby"])
    assert answer["failed"][0]["change_id"] and not (await site.agent.call("get_activity", device="Lobby"))["changes"]
    (applied,) = answer["applied"]
    await site.agent.call("undo_change", device=applied["device"], change_id=applied["change_id"])
    await site.agent.fails("NOT_APPLIED", "fleet_apply", **APPLY | {"devices": ["Back gate", "Lobby"]}, dry_run=False)
    site.cameras["Back gate"].fault = None
    assert (await site.agent.call("fleet_apply", **APPLY, dry_run=False))["complete"]


@pytest.mark.parametrize("tool", ["ptz_preset_remove", "undo_change", "run_write_tool", "get_time"])
async def test_fleet_apply_takes_only_a_plain_write(site, tool):
    error = (await site.agent.raw("fleet_apply", tool=tool, devices=["Lobby"], dry_run=False)).structured_content
    assert f"{tool}" in error["message"] and not site.cameras["Lobby"].requests


async def test_gaps_and_health_put_problems_first(site):
    now = datetime.now(UTC)
    for name, camera in site.cameras.items():
        camera.device.api(Recordings).state.clear()
        camera.device.api(Recordings).add(now - timedelta(hours=9), now - timedelta(hours=3), kind="continuous")
        camera.device.api(ContinuousRecording).add(now - timedelta(hours=2 if name == "Front gate" else 3))
    site.cameras["Lobby"].fault = Fault("500")
    answer = await site.agent.call("fleet_recording_gaps", start="-8h", timeout_seconds=40)
    assert [names(answer[each]) for each in ("missed", "failed", "complete")] == [
        ["Front gate"],
        ["Lobby"],
        ["Back gate"],
    ]
    assert answer["missed"][0]["gap_seconds"] == pytest.approx(3600, abs=1)
    health = await site.agent.call("fleet_health", timeout_seconds=40)
    assert names(health["failed"]) == ["Lobby"] and sum(health["counts"].values()) == 3
    assert "last_event" in str(health["unknown"] + health["warnings"]), "the journal on Front gate does not run"
