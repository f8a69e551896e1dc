"""Every write joins these tests by existing."""

import copy

from edgemcp.catalog.undo import UndoRule
from edgemcp.common.json import matches_subset
from tests.support.catalog import CATALOG, each_tool
from tests.support.writes import prepare_masks

NOT_UNDOABLE = {
    # They remove something.
    *("camerapairing_remove", "camswitcher_clear_queue"),
    *("factory_default", "log_clear_persistent", "mediaclip_remove", "netpairing_remove", "recordinggroup_delete"),
    "remotestorage_remove",
    # They act, and set nothing.
    "aoa_test_scenario",
    *("autofocus", "camswitcher_play_next", "find_my_device", "mediaclip_play", "mediaclip_stop", "reboot_camera"),
    *("recordedtour_stop_recording", "stop_find_my_device", "storage_stop_recording"),
    "action_rule_test",
    # No tool removes what they make.
    *("camswitcher_queue_playlist", "log_write_message", "recordedtour_record", "storage_start_recording"),
    # The camera does not show all of the old state or the new.
    *("camoverlay_infoticker", "camoverlay_update_graphic_text", "camswitcher_switch_playlist", "capturemode_set_mode"),
    *("orientationaid_set_north", "recordedtour_play", "recordedtour_stop_playback"),
}
# On a factory-new camera the one changes nothing, and the other sets what cannot be unset.
NEEDS_FIRST = {
    "mqtt_deactivate_client": ("mqtt_activate_client", {}),
    "geolocation_set_position": ("geolocation_set_position", {"lat": 1, "lng": 2, "heading": 3}),
}

each_write = each_tool(lambda tool: tool.takes_dry_run and not tool.changes_store)
each_undoable = each_tool(lambda tool: tool.takes_dry_run and not tool.changes_store and tool.name not in NOT_UNDOABLE)


def state_of(device):
    return dict(device.parameters.values), {
        kind.__name__: copy.deepcopy(api.state) for kind, api in device.apis.items()
    }


def removes(tool):
    return isinstance(tool.undo, UndoRule) and tool.undo.removes


async def prepare(tool, agent):
    prepare_masks(tool, agent)
    if tool.name in NEEDS_FIRST:
        name, arguments = NEEDS_FIRST[tool.name]
        await agent.call(name, **arguments)


@each_write
async def test_a_dry_run_changes_nothing_and_shows_what_the_real_call_does(tool, agent, simulator):
    prepare_masks(tool, agent)
    before, boot = state_of(simulator.device), simulator.device.boot_id
    preview = await agent.call(tool.name, **tool.example, dry_run=True)
    assert preview["dry_run"] is True and "verified" not in preview and preview["would_send"]
    assert (state_of(simulator.device), simulator.device.boot_id) == (before, boot)
    done = await agent.call(tool.name, **tool.example)
    if "before" in done:
        assert preview["before"] == done["before"]
    if "would_be" in preview:
        assert matches_subset(done["after"], preview["would_be"])


def test_the_exceptions_are_writes():
    assert all(CATALOG[name].takes_dry_run for name in NOT_UNDOABLE)


@each_tool(lambda tool: tool.name in NOT_UNDOABLE)
async def test_what_cannot_be_undone_says_so(tool, agent):
    prepare_masks(tool, agent)
    done = await agent.call(tool.name, **tool.example)
    assert done["undoable"] is False
    await agent.fails("NOT_SUPPORTED", "undo_change", change_id=done["change_id"])


@each_undoable
async def test_every_other_write_is_undone(tool, agent):
    await prepare(tool, agent)
    done = await agent.call(tool.name, **tool.example)
    assert done["undoable"] is True
    undone = await agent.call("undo_change", change_id=done["change_id"])
    assert undone["verified"] is True and "not_restored" not in undone
    assert undone["after"] == done["before"] != done["after"]
    assert (await agent.call(tool.name, **tool.example, dry_run=True))["before"] == done["before"]


@each_undoable
async def test_a_later_change_from_outside_stops_the_undo(tool, agent, simulator):
    await prepare(tool, agent)
    with simulator.device.forgetting():
        done = await agent.call(tool.name, **tool.example)
    state = state_of(simulator.device)
    error = await agent.fails(
        "NOT_FOUND" if removes(tool) else "INVALID_ARGUMENT", "undo_change", change_id=done["change_id"]
    )
    assert removes(tool) or error["left"] != error["now"]
    assert state_of(simulator.device) == state
