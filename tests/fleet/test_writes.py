"""Writes through a fleet: one plan, one approval, and each camera written once."""

from contextlib import asynccontextmanager

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from yarl import URL

from edgemcp.access import Caller
from edgemcp.catalog.size import MAX_RESULT_BYTES, size_of
from edgemcp.common.json import to_text
from edgemcp.fleet.inventory.entry import Entry
from edgemcp.fleet.jobs import run
from edgemcp.guard import write_lock
from edgemcp.simulator.faults import Fault
from tests.fleet.test_sweeps import names, pages
from tests.support.fleet import SERIALS, by_login, fleet_of

BRIGHTNESS = "ImageSource.I0.Sensor.Brightness"
RAW = {"param": BRIGHTNESS, "value": "70"}
APPLY = {"tool": "set_param", "arguments": RAW, "devices": list(SERIALS), "dry_run": False}
KEYED_SECOND = APPLY | {"devices": ["Lobby", "Front gate", "Back gate"]}


async def pending(server):
    return (await server.get("approvals.cgi"))["approvals"]


async def approve(server):
    (request,) = await pending(server)
    await server.post("approvals.cgi", {"id": request["id"], "approve": True})
    return request


async def changes(site):
    return {name: (await site.agent.call("get_activity", device=name))["kept"] for name in SERIALS}


async def audited_writes(site):
    return [row["tool"] for row in (await site.server.get("audit.cgi?kind=write"))["rows"]]


async def test_one_approval_covers_all_cameras_and_each_is_written_once(site):
    await site.server.change(requireApproval=True)
    error = await site.agent.fails("APPROVAL_PENDING", "fleet_apply", **APPLY)
    assert [line.partition(":")[0] for line in error["plan"]] == list(SERIALS)
    assert await audited_writes(site) == []
    assert [step["device"] for step in (await approve(site.server))["plan"]] == list(SERIALS)
    assert (await site.agent.call("fleet_apply", **APPLY))["complete"]
    assert await changes(site) == dict.fromkeys(SERIALS, 1) and await pending(site.server) == []


async def test_an_approval_lapses_when_one_cameras_plan_changes(site):
    await site.server.change(requireApproval=True)
    await site.agent.fails("APPROVAL_PENDING", "fleet_apply", **APPLY)
    await approve(site.server)
    site.cameras["Front gate"].device.parameters.values[BRIGHTNESS] = "12"
    await site.agent.fails("APPROVAL_PENDING", "fleet_apply", **APPLY)
    assert await changes(site) == dict.fromkeys(SERIALS, 0)


async def test_nobody_is_asked_and_nothing_written_if_one_camera_cannot_be_planned(site):
    await site.server.change(requireApproval=True)
    site.cameras["Lobby"].fault = Fault("500")
    error = await site.agent.fails("CAMERA_ERROR", "fleet_apply", **APPLY)
    assert (names(error["failed"]), error["not_reached"]) == (["Lobby"], ["Front gate", "Back gate"])
    assert await pending(site.server) == [] and await audited_writes(site) == []


async def test_a_cameras_own_approval_does_not_lead_to_a_second_write(site):
    await site.edge.change(requireApproval=True)
    answer = await site.agent.call("fleet_apply", **KEYED_SECOND)
    (waiting,) = answer["failed"]
    assert waiting["code"] == "APPROVAL_PENDING" and "same call" not in to_text(answer)
    assert "only Front gate and the cameras under not_reached" in waiting["hint"]
    assert (await audited_writes(site)).count("set_param") == 1
    await approve(site.edge)
    rest = APPLY | {"devices": ["Front gate", *answer["not_reached"]]}
    assert (await site.agent.call("fleet_apply", **rest))["complete"]
    assert await changes(site) == dict.fromkeys(SERIALS, 1)


@pytest.mark.parametrize("device", ["Front gate", "Back gate"])
async def test_a_sent_write_that_failed_has_its_id_and_is_left_out_of_the_next_call(site, device):
    site.cameras[device].fault = Fault("ignore-writes")
    (failure,) = (await site.agent.call("fleet_apply", **APPLY | {"devices": ["Lobby", device]}))["failed"]
    assert failure["change_id"] and "only the cameras under not_reached" in failure["hint"]
    assert (await audited_writes(site)).count("set_param") == 2


async def test_a_camera_that_runs_out_of_time_before_its_write_is_not_called_changed(site, monkeypatch):
    monkeypatch.setattr(run, "WRITE_SECONDS", 0)
    error = await site.agent.fails("BUSY", "fleet_apply", **KEYED_SECOND)
    assert "Lobby was not changed" in error["hint"] and await changes(site) == dict.fromkeys(SERIALS, 0)


async def test_a_lost_page_does_not_invite_a_second_run(site):
    assert "Do not repeat" in (await site.agent.fails("NOT_FOUND", "fleet_apply", **APPLY, cursor="0" * 16))["hint"]


@pytest.mark.parametrize("dry_run", [True, False])
async def test_the_allow_list_names_every_refused_parameter(site, dry_run):
    await site.server.change(allowedParameters=["Time"])
    refused = {"params": {BRIGHTNESS: "70", "Image.I0.Name": "Yard", "Network.IPAddress": "192.0.2.1"}}
    many = APPLY | {"tool": "set_params", "arguments": refused, "dry_run": dry_run}
    for tool, arguments in (("fleet_apply", many), ("set_params", refused | {"device": "Lobby"})):
        message = (await site.agent.fails("PERMISSION_DENIED", tool, **arguments))["message"]
        assert all(name in message for name in refused["params"]) and "answered" not in message
    await site.agent.fails("PERMISSION_DENIED", "set_params", device="Front gate", **refused)
    assert await audited_writes(site) == []


async def test_previews_of_many_cameras_come_in_pages(simulator, camera_url, tmp_path):
    entries = [by_login(f"Camera {number}", camera_url, simulator) for number in range(40)]
    arguments = {"params": {BRIGHTNESS: "70", "Image.I0.Name": "Yard", "Image.I0.Appearance.Compression": "40"}}
    asked = {"tool": "set_params", "arguments": arguments, "devices": [entry.name for entry in entries]}
    async with fleet_of(entries, tmp_path) as site:
        found = [page async for page, _ in pages(site.agent, "fleet_apply", **asked)]
    assert len(found) > 1 and max(map(size_of, found)) <= MAX_RESULT_BYTES
    assert [name for page in found for name in names(page["previews"])] == asked["devices"]


async def test_an_undo_by_key_takes_one_approval(site):
    change = await site.agent.call("set_param", device="Front gate", **RAW)
    undo = {"device": "Front gate", "change_id": change["change_id"]}
    await site.server.change(requireApproval=True)
    await site.agent.fails("NOT_FOUND", "undo_change", **undo | {"change_id": 99})
    assert 'from "70" to' in (await site.agent.fails("APPROVAL_PENDING", "undo_change", **undo))["plan"][0]
    await approve(site.server)
    await site.agent.call("undo_change", **undo)
    assert site.cameras["Front gate"].device.parameters.values[BRIGHTNESS] != "70"


async def test_a_stop_passes_the_rate_limit_and_a_camera_that_fails(site):
    await site.server.change(callsPerMinute=1, writesPerMinute=1)
    site.cameras["Back gate"].fault = Fault("500")
    fleet, caller, stop = site.server.core.dispatcher, Caller("agent"), {"move": "stop"}
    await fleet.call(caller, "get_time", {"device": SERIALS["Lobby"]})
    assert (await fleet.call(caller, "get_time", {"device": "Lobby"})).data["code"] == "RATE_LIMITED"
    async with site.server.core.router._by_login["Lobby"].lock.held():
        for device in ("Front gate", "Lobby", SERIALS["Lobby"]):
            site.cameras["Lobby"].requests.clear()
            assert not (await fleet.call(caller, "ptz_move", stop | {"device": device})).is_error
            assert "basicdeviceinfo" not in str(site.cameras["Lobby"].requests)
        answer = (await fleet.call(caller, "fleet_apply", APPLY | {"tool": "ptz_move", "arguments": stop})).data
    assert (names(answer["applied"]), names(answer["failed"])) == (["Front gate", "Lobby"], ["Back gate"])
    move = APPLY | {"tool": "ptz_move", "arguments": {"move": "home"}}
    assert (await fleet.call(caller, "fleet_apply", move)).data["code"] == "RATE_LIMITED"


async def test_two_fleets_on_one_folder_share_a_cameras_lock(simulator, camera_url, tmp_path, monkeypatch):
    monkeypatch.setattr(write_lock, "PATIENCE_SECONDS", 0.1)
    async with (
        fleet_of([by_login("Lobby", camera_url, simulator)], tmp_path) as one,
        fleet_of([by_login("Hall", URL(camera_url).with_path("/index.html"), simulator)], tmp_path) as other,
    ):
        async with one.server.core.router._by_login["Lobby"].lock.held():
            await other.agent.fails("BUSY", "set_param", device="Hall", **RAW)
        await other.agent.call("set_param", device="Hall", **RAW)


@asynccontextmanager
async def older_camera(folder, preview):
    """A fleet that requires approval, and an EdgeMCP whose undo has no dry run. `sent` lists its real writes."""
    sent, app = [], web.Application()
    change = {"change_id": 1, "tool": "set_param", "before": {BRIGHTNESS: "50"}, "after": {BRIGHTNESS: "70"}}

    async def answer(request):
        call = (await request.json())["params"]
        if call["name"] == "get_activity":
            data = {"changes": [change | {"undoable": True}, {"change_id": 2, "undoable": False}], "kept": 2}
        elif not call["arguments"].get("dry_run"):
            sent.append(call["name"])
            data = {"change_id": 3, "verified": True}
        elif call["name"] == "undo_change":
            data = {"code": "INVALID_ARGUMENT", "message": "Unknown argument: dry_run.", "hint": "It takes: change_id."}
        else:
            data = {"dry_run": True, "before": {BRIGHTNESS: "50"}} | preview
        return web.json_response({"result": {"content": [{"text": to_text(data)}], "isError": "code" in data}})

    app.router.add_post("/mcp", answer)
    async with TestServer(app) as far, fleet_of([Entry("Old", far.make_url("/mcp"), "k" * 20)], folder) as site:
        await site.server.change(requireApproval=True)
        site.sent = sent
        yield site


@pytest.mark.parametrize("preview", [{}, {"plan": [], "truncated": {}}, {"plan": [{"does": "Cut off."}]}])
async def test_a_missing_or_cut_plan_needs_approval(tmp_path, preview):
    calls = [
        ("set_param", RAW | {"device": "Old"}),
        ("fleet_apply", APPLY | {"devices": ["Old"]}),
        ("undo_change", {"device": "Old", "change_id": 1}),
    ]
    async with older_camera(tmp_path, preview) as site:
        await site.agent.fails("NOT_SUPPORTED", "undo_change", device="Old", change_id=2)
        await site.agent.fails("NOT_FOUND", "undo_change", device="Old", change_id=9)
        for done, (tool, arguments) in enumerate(calls):
            await site.agent.fails("APPROVAL_PENDING", tool, **arguments)
            assert len(site.sent) == done
            await approve(site.server)
            await site.agent.call(tool, **arguments)
        assert site.sent == ["set_param", "set_param", "undo_change"]


async def test_a_write_with_an_empty_plan_is_not_sent_unapproved(tmp_path):
    async with older_camera(tmp_path, {"plan": []}) as site:
        assert (await site.agent.call("set_param", device="Old", **RAW))["verified"]
        assert site.sent == [] and await audited_writes(site) == []
