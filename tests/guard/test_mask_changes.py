import base64
import io

import pytest
from PIL import Image

from edgemcp.access import Caller
from edgemcp.errors import EdgeError
from edgemcp.settings import SettingsStore
from edgemcp.simulator.apis.privacy_masks import PrivacyMasks
from edgemcp.simulator.wire import html_reply
from edgemcp.vapix.admission import Admission
from edgemcp.vapix.exchange import Request
from tests.support.catalog import CATALOG
from tests.support.writes import remove_masks

ADD, WINDOW = CATALOG["privacy_mask_add"].example, {"name": "Neighbour's window"}
MIRROR = "Image.I0.Appearance.MirrorEnabled"
SHIFTS = [
    ("imagerotation_set", {"rotation": 180}),
    ("set_param", {"param": "root.ImageSource.I0.Rotation", "value": "180"}),
    ("set_params", {"params": {"Image.I0.Name": "New", "Image.I0.Appearance.Rotation": "180"}}),
    ("set_image_settings", {"params": {"MirrorEnabled": "yes"}}),
    ("dcparam_import", {"data": {MIRROR: "yes"}}),
    ("capturemode_set_mode", {"channel": 0, "captureModeId": 1}),
    ("devicemode_set_mode", {"mode": "double-panorama"}),
]
CHANGES = [
    ("privacy_mask_add", ADD),
    ("privacy_mask_remove", WINDOW),
    ("run_destructive_tool", {"tool": "privacy_mask_remove", "arguments": WINDOW}),
]


def state(simulator):
    return dict(simulator.device.parameters.values), repr([api.state for api in simulator.device.apis.values()])


def allow(agent, *, allowed=True):
    agent.core.store.save(agent.core.store.current.changed({"allowMaskChanges": allowed}))


async def approved(agent, tool, /, **arguments):
    """Makes a call that must first wait for a person, who must have been shown a picture."""
    before, approvals = state(agent.simulator), agent.core.safeguards.approvals
    waiting = await agent.fails("APPROVAL_PENDING", tool, **arguments)
    assert state(agent.simulator) == before and "privacy mask" in waiting["plan"][0]
    assert (await approvals.pictures(waiting["approval_id"]))[0]["jpeg"]
    await approvals.decide(waiting["approval_id"], approve=True)
    done = await agent.call(tool, **arguments)
    assert state(agent.simulator) != before
    return done


@pytest.mark.parametrize(("tool", "arguments"), CHANGES + SHIFTS)
async def test_it_needs_the_setting_and_then_a_person(agent, simulator, tool, arguments):
    before = state(simulator)
    assert "allowMaskChanges" in (await agent.fails("PERMISSION_DENIED", tool, **arguments))["hint"]
    assert state(simulator) == before and not await agent.core.safeguards.approvals.pending()
    allow(agent)
    await approved(agent, tool, **arguments)


@pytest.mark.parametrize(("tool", "arguments"), [*CHANGES[:2], SHIFTS[0]])
async def test_so_does_its_undo(agent, tool, arguments):
    allow(agent)
    done = await approved(agent, tool, **arguments)
    allow(agent, allowed=False)
    await agent.fails("PERMISSION_DENIED", "undo_change", change_id=done["change_id"])
    allow(agent)
    assert (await approved(agent, "undo_change", change_id=done["change_id"]))["after"] == done["before"]


async def test_a_person_needs_the_setting_and_no_approval(agent):
    person = Caller("console", is_person=True)
    assert (await agent.core.dispatcher.call(person, *SHIFTS[0])).data["code"] == "PERMISSION_DENIED"
    allow(agent)
    for call in (SHIFTS[0], CHANGES[1]):
        assert (await agent.core.dispatcher.call(person, *call)).data["verified"]


async def test_what_cannot_move_a_mask_is_free(agent, simulator):
    await agent.call("set_params", params={MIRROR: "no", "Image.I0.Name": "New"})
    remove_masks(simulator)
    await agent.call("imagerotation_set", rotation=180)


async def test_masks_that_cannot_be_read_count_as_masks(agent, simulator, monkeypatch):
    remove_masks(simulator)
    monkeypatch.setattr(PrivacyMasks, "_property", lambda *_: "listpxjson")
    monkeypatch.setattr("edgemcp.simulator.apis.privacy_masks.web.json_response", lambda _: html_reply(500, "Broken"))
    error = await agent.fails("PERMISSION_DENIED", "set_param", param=MIRROR, value="yes")
    assert "could not be read" in error["message"]


async def test_a_mask_that_only_the_cgi_lists_counts(agent, simulator):
    simulator.device.parameters.remove("Image.I0.Overlay.MaskWindows.M0")
    assert WINDOW["name"] in (await agent.fails("PERMISSION_DENIED", "imagerotation_set", rotation=90))["message"]


async def test_no_other_call_reaches_the_cgi_and_the_parameters_stay_shut(agent, simulator, monkeypatch):
    allow(agent)
    before, request = state(simulator), Request("/axis-cgi/privacymask.cgi", query={"action": "remove"} | WINDOW)
    with pytest.raises(EdgeError, match="privacy masks"):
        await agent.core.camera.for_call(None, Admission()).send(request)
    await agent.fails("PERMISSION_DENIED", "set_param", param="Image.I0.Overlay.MaskWindows.M0.Enabled", value="no")
    monkeypatch.setattr("edgemcp.camera.writing.parameters.update_parameters", lambda camera, _: camera.send(request))
    await agent.fails("PERMISSION_DENIED", "set_param", param="Image.I0.Name", value="New")
    assert state(simulator) == before


@pytest.mark.parametrize(
    "content", ['{"accessLevel": "full"}', '{"allowMaskChanges": true, "directPort": 0}', '{"allowMaskChanges": "on"}']
)
def test_it_is_off_after_an_upgrade_and_with_damaged_settings(tmp_path, content):
    (tmp_path / "settings.json").write_text(content)
    assert SettingsStore(tmp_path).current.allow_mask_changes is False


async def test_the_approver_sees_the_picture_that_the_key_withholds(keyed, server):
    await server.change(accessLevel="full", allowMaskChanges=True)
    key = await keyed.key(withholdImages=True)
    assert await keyed.code(key, "privacy_mask_add", **ADD) == "APPROVAL_PENDING"
    (waiting,) = (await server.get("approvals.cgi"))["approvals"]
    (shown,) = (await server.get(f"approvals.cgi?pictures={waiting['id']}"))["pictures"]
    picture = Image.open(io.BytesIO(base64.b64decode(shown["jpeg"])))
    red, green, blue = picture.getpixel((picture.width * 0.8, picture.height * 0.2))
    assert waiting["has_pictures"] and min(red, blue) > green
    await server.post("approvals.cgi", {"id": waiting["id"], "approve": True})
    assert (await server.get(f"approvals.cgi?pictures={waiting['id']}"))["pictures"] == []
    assert await keyed.code(key, "privacy_mask_add", **ADD) == "ok"
