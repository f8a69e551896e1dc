"""One camera's set-up, copied to the others of the demo's site."""

import socket
from contextlib import AsyncExitStack, asynccontextmanager

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from yarl import URL

from edgemcp.catalog import paging
from edgemcp.demo.site import OFFLINE, camera_name, recording_camera, tags_of
from edgemcp.fleet.inventory.entry import Entry
from edgemcp.simulator.faults import Fault
from edgemcp.vapix.login import Credentials
from tests.fleet.test_sweeps import names
from tests.fleet.test_writes import BRIGHTNESS, approve, audited_writes
from tests.support.agent import in_own_task
from tests.support.fleet import by_login, fleet_of

NAME = "Image.I0.Name"
TARGETS = ["Lobby", "Warehouse", "Back gate", "Reception", "Roof"]


@asynccontextmanager
async def demo_site(folder):
    """The demo's cameras by login, each with its own name, and the one that is offline."""
    async with AsyncExitStack() as stack:
        silent = stack.enter_context(socket.socket())
        silent.bind(("127.0.0.1", 0))
        nowhere = URL(f"http://127.0.0.1:{silent.getsockname()[1]}")
        entries = [Entry(OFFLINE, nowhere, credentials=Credentials("root", "unused"), tags=tags_of(OFFLINE))]
        cameras = {camera_name(number): recording_camera(number) for number in range(3, 9)}
        for name, camera in cameras.items():
            camera.device.parameters.values[NAME] = name
            entries.append(by_login(name, await stack.enter_async_context(camera.serving()), camera, tags_of(name)))
        cameras["Front gate"].device.parameters.values[BRIGHTNESS] = "70"
        site = await stack.enter_async_context(fleet_of(entries, folder))
        site.cameras = cameras
        yield site


@pytest.fixture
async def demo(tmp_path):
    async with in_own_task(demo_site(tmp_path)) as site:
        yield site


def values(site, parameter):
    return {name: camera.device.parameters.values[parameter] for name, camera in site.cameras.items()}


async def test_a_set_up_is_copied_to_the_others_without_renaming_any(demo):
    await demo.agent.call("overlay_add_text", device="Front gate", params={"text": "Front gate"})
    await demo.server.change(requireApproval=True)
    copy = {"source": "Front gate", "devices": [OFFLINE, *TARGETS]}
    preview = await demo.agent.call("fleet_copy", **copy)
    assert (names(preview["skipped"]), preview["to_change"]) == ([OFFLINE], TARGETS)
    (shared,) = preview["previews"]
    assert shared["devices"] == TARGETS and len(shared["changes"]) == 1 and "70" in shared["changes"][0]
    await demo.agent.fails("APPROVAL_PENDING", "fleet_copy", **copy, dry_run=False)
    assert list(values(demo, BRIGHTNESS).values()).count("70") == 1
    await approve(demo.server)
    started = await demo.agent.call("fleet_copy", **copy, dry_run=False)
    answer = await demo.agent.call("fleet_job", job=started["job"])
    assert (names(answer["applied"]), names(answer["skipped"]), answer["complete"]) == (TARGETS, [OFFLINE], False)
    assert set(values(demo, BRIGHTNESS).values()) == {"70"}
    assert values(demo, NAME) == {name: name for name in demo.cameras}
    assert "Front gate" not in str(await demo.agent.call("overlay_list", device="Lobby"))
    assert (await audited_writes(demo)).count("baseline_restore") == len(TARGETS)


async def test_a_tag_leaves_out_the_source_and_a_camera_that_matches_is_not_written(demo):
    demo.cameras["Roof"].device.parameters.values[BRIGHTNESS] = "70"
    answer = await demo.agent.call("fleet_copy", source="Front gate", tag="outdoor", sections=["image"], dry_run=False)
    assert (names(answer["applied"]), answer["unchanged"]) == (["Back gate"], ["Roof"])
    await demo.agent.call("undo_change", device="Back gate", change_id=answer["applied"][0]["change_id"])
    assert values(demo, BRIGHTNESS)["Back gate"] != "70"


async def test_what_a_model_cannot_take_is_said_once_and_a_paged_export_is_whole(demo, monkeypatch):
    for name in ("Lobby", "Reception"):
        del demo.cameras[name].device.parameters.values[BRIGHTNESS]
    monkeypatch.setattr(paging, "MAX_RESULT_BYTES", 1000)
    preview = await demo.agent.call("fleet_copy", source="Front gate", tag="indoor", sections=["image"])
    (row,) = preview["not_copied"]
    assert row["devices"] == ["Lobby", "Reception"] and "Brightness" in row["left_alone"][0]
    assert preview["to_change"] == ["Warehouse"]


async def test_a_source_or_all_targets_that_cannot_be_read_are_an_error(demo):
    error = await demo.agent.fails("CAMERA_UNREACHABLE", "fleet_copy", source=OFFLINE, tag="indoor")
    assert f"The source, {OFFLINE}" in error["message"]
    demo.cameras["Lobby"].fault = Fault("500")
    copy = {"source": "Front gate", "devices": ["Lobby"], "sections": ["image"], "dry_run": False}
    assert names((await demo.agent.fails("CAMERA_ERROR", "fleet_copy", **copy))["failed"]) == ["Lobby"]


async def test_a_set_up_is_copied_from_and_to_a_camera_by_key(site):
    for source, target, value in (("Front gate", "Lobby", "70"), ("Lobby", "Front gate", "30")):
        site.cameras[source].device.parameters.values[BRIGHTNESS] = value
        answer = await site.agent.call("fleet_copy", source=source, devices=[target], sections=["image"], dry_run=False)
        assert answer["complete"] and values(site, BRIGHTNESS)[target] == value


async def test_a_camera_with_the_released_edgemcp_is_told_to_upgrade(simulator, camera_url, tmp_path):
    async def no_such_tool(_request):
        return web.json_response({"error": {"code": -32602, "message": "There is no tool 'baseline_restore'."}})

    app = web.Application()
    app.router.add_post("/mcp", no_such_tool)
    async with TestServer(app) as old:
        entries = [by_login("Lobby", camera_url, simulator), Entry("Old", old.make_url("/mcp"), "k" * 20)]
        async with fleet_of(entries, tmp_path) as site:
            for source, target in (("Lobby", "Old"), ("Old", "Lobby")):
                copy = {"source": source, "devices": [target], "sections": ["image"]}
                assert "upgrades it" in (await site.agent.fails("NOT_SUPPORTED", "fleet_copy", **copy))["hint"]
