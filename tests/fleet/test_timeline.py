"""One timeline for the site, and findings that many cameras share."""

from datetime import UTC, datetime, timedelta

import pytest

from edgemcp.catalog.size import MAX_RESULT_BYTES, size_of
from edgemcp.cli.demo_fleet import _with_the_app
from edgemcp.demo.site import recording_camera
from edgemcp.fleet.timeline import incidents, pictures
from edgemcp.simulator.apis.storage import Recordings
from edgemcp.simulator.faults import Fault
from tests.fleet.test_sweeps import names, pages
from tests.support.fleet import by_login, fleet_of
from tests.support.process import free_port

LOGINS = {"devices": ["Back gate", "Lobby"], "timeout_seconds": 40}


def record(camera, minutes_ago):
    recordings, now = camera.device.api(Recordings), datetime.now(UTC)
    recordings.state.clear()
    for minutes in minutes_ago:
        recordings.add(start := now - timedelta(minutes=minutes), start + timedelta(seconds=20), event="Door")


def instants(found):
    return [datetime.fromisoformat(each["start"]) for each in found]


async def test_one_call_tells_last_night_across_the_site(simulator, tmp_path, monkeypatch):
    monkeypatch.setattr(incidents, "_PAGE", 3)
    gate = recording_camera(3)
    async with _with_the_app(simulator, tmp_path / "yard") as yard, gate.serving() as url:
        offline = by_login("Car park", f"http://127.0.0.1:{free_port()}", gate)
        async with fleet_of([yard, offline, by_login("Front gate", url, gate)], tmp_path / "fleet") as site:
            night = {"start": "yesterday evening", "timeout_seconds": 40}
            answer = await site.agent.call("fleet_timeline", **night)
            own = await site.agent.call("events_recap", device="Yard", start=night["start"], limit=100)
            first = own["incidents"][0]
            shown = await site.agent.raw("fleet_timeline", start=first["start"], end=first["end"], pictures=True)
            monkeypatch.setattr(incidents, "MOST_A_CAMERA", 3)
            cut = await site.agent.call("fleet_timeline", devices=["Yard"], **night)
    assert [(each["device"], each["code"]) for each in answer["failed"]] == [("Car park", "CAMERA_UNREACHABLE")]
    assert instants(answer["incidents"]) == sorted(instants(answer["incidents"]))
    of_yard = [each for each in answer["incidents"] if each["device"] == "Yard"]
    assert len(of_yard) > 3 and instants(of_yard) == instants(own["incidents"])
    assert [each["start"][11:16] for each in answer["incidents"] if each["device"] == "Front gate"] == [
        "21:42",
        "23:12",
    ]
    coverage = {each["device"]: each for each in answer["coverage"]}
    assert "T23:05" in coverage["Yard"]["gaps"][0]["start"]
    assert (coverage["Front gate"]["source"], coverage["Front gate"]["percent"]) == ("recordings", None)
    assert (answer["complete"], answer["cameras_not_fully_covered"]) == (False, 3)
    assert "no proof of quiet" in answer["note"]
    assert [each.type for each in shown.content] == ["image", "text"]
    assert cut["coverage"][0]["not_listed"]["start"][:19] == own["incidents"][3]["start"][:19]


async def test_pages_hold_every_incident_once_in_order_across_zones(site):
    await site.agent.call("set_time", device="Lobby", time_zone="America/New_York")
    record(site.cameras["Back gate"], range(2, 302, 2))
    record(site.cameras["Lobby"], range(3, 303, 2))
    found = [page async for page, _ in pages(site.agent, "fleet_timeline", **LOGINS)]
    listed = [each for page in found for each in page["incidents"]]
    assert len(found) > 1 and all(size_of(page) <= MAX_RESULT_BYTES for page in found)
    assert names(listed) == ["Lobby", "Back gate"] * 150
    assert listed[0]["start"][-6:] != listed[1]["start"][-6:]


async def test_recordings_past_the_limit_are_named(site, monkeypatch):
    monkeypatch.setattr(incidents, "_PAGE", 2)
    monkeypatch.setattr(incidents, "MOST_A_CAMERA", 2)
    record(site.cameras["Lobby"], (10, 20, 30))
    answer = await site.agent.call("fleet_timeline", devices=["Lobby"])
    rest = answer["coverage"][0]["not_listed"]
    assert datetime.fromisoformat(rest["end"]) == instants(answer["incidents"])[0]


async def test_pictures_are_fetched_for_the_page_shown(site, monkeypatch):
    monkeypatch.setattr(pictures, "MAX_PICTURES", 1)
    record(site.cameras["Back gate"], [20])
    record(site.cameras["Lobby"], [10])
    reading = pages(site.agent, "fleet_timeline", pictures=True, **LOGINS)
    page, images = await anext(reading)
    (incident,) = page["incidents"]
    assert (incident["pictures"], len(images)) == ([1], 1)
    assert incident["start"] < incident["image"]["time"] < incident["end"]
    assert "export" not in str(site.cameras["Lobby"].requests)
    site.cameras["Lobby"].fault = Fault("500")
    page, images = await anext(reading)
    assert "500" in page["incidents"][0]["no_picture"] and not images and "truncated" not in page


async def test_a_key_that_withholds_images_gets_none(site):
    key = await site.clients.key(withholdImages=True)
    assert await site.clients.code(key, "fleet_timeline", pictures=True) == "PERMISSION_DENIED"


@pytest.mark.parametrize("path", ["record/list.cgi", "disks/list.cgi"])
async def test_storage_that_cannot_be_read_is_not_a_quiet_night(site, path):
    record(site.cameras["Lobby"], ())
    site.cameras["Lobby"].fault = Fault("500", path)
    answer = await site.agent.call("fleet_timeline", **LOGINS)
    assert (names(answer["failed"]), names(answer["coverage"])) == (["Lobby"], ["Back gate"])
    await site.agent.fails("INVALID_ARGUMENT", "fleet_timeline", start="soon")


async def test_a_finding_that_many_share_is_given_once(simulator, camera_url, tmp_path):
    simulator.device.api(Recordings).state.clear()
    entries = [by_login(f"Camera {number}", camera_url, simulator) for number in range(4)]
    async with fleet_of(entries, tmp_path) as site:
        for tool in ("fleet_health", "fleet_recording_gaps"):
            answer = await site.agent.call(tool, timeout_seconds=40)
            repeated = await site.agent.call(tool, timeout_seconds=40, repeat_findings=True)
            shared = answer["shared_findings"][0]
            assert sorted(shared["devices"]) == [each.name for each in entries]
            assert (str(answer).count(shared["finding"]), str(repeated).count(shared["finding"])) == (1, 4)
            assert str(answer).count("See shared finding 1.") == 4 and answer["counts"] == repeated["counts"]
