"""The cases that a tool's example does not reach."""

import pytest

from tests.support.catalog import CATALOG

NIGHT = CATALOG["eventschedule_create"].example["schedule"]
BROKER = {"protocol": "tcp", "host": "broker.example.net"}


async def undo(agent, done):
    return await agent.call("undo_change", change_id=done["change_id"])


async def refused(agent, done, code="INVALID_ARGUMENT"):
    return await agent.fails(code, "undo_change", change_id=done["change_id"])


@pytest.mark.parametrize(
    ("tool", "first", "then"),
    [
        ("datatransform_update", None, {"outputTopic": "object_count", "newOutputTopic": "com.axis.dt.other"}),
        ("eventschedule_update", None, {"id": "After Hours", "name": "Closed"}),
        ("netpairing_set_nice_name", None, {"id": "Yard siren", "niceName": "Horn"}),
        ("mediaclip_rename", None, {"clip": "bell", "name": "Chime"}),
        ("overlay_set_text", None, {"params": {"identity": 1, "text": "100%", "position": "0.5,0.5"}}),
        (
            "light_set_intensity",
            {"lightID": "led0", "intensity": 9, "automatic": True},
            {"lightID": "IR", "intensity": 5},
        ),
        ("daynight_set_configuration", {"autotune": False, "nightDayShiftLevel": 30}, {"autotune": True}),
        ("daynight_set_configuration", {"autotune": True}, {"autotune": False, "nightDayShiftLevel": 30}),
        ("audio_set_enabled", {"enabled": False, "audioSupport": True}, {"enabled": True}),
        ("remotestorage_set_failover", {"diskSelection": "MANUAL", "diskId": "SD_DISK"}, {"disable": True}),
        (
            "zipstream_set_profile",
            {"profile": "networkloadbalancing", "gradualdecoderefresh": "low"},
            {"profile": "storage"},
        ),
        ("set_zoom_focus", None, {"zoom": 1.5, "focus": 0.2}),
        ("mqtt_configure_client", None, {"server": BROKER, "connectMessage": {"topic": "a", "message": "b"}}),
    ],
)
async def test_renames_and_side_effects_are_set_back(agent, tool, first, then):
    if first:
        await agent.call(tool, **first)
    done = await agent.call(tool, **then)
    assert (await undo(agent, done))["after"] == done["before"] != done["after"]


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("zipstream_set_strength", {"strength": "30", "camera": "Gate"}),
        ("set_image_settings", {"params": {"Compression": "77"}, "camera": "Gate"}),
        ("viewarea_reset_geometry", {"id": "Gate"}),
        ("viewarea_set_geometry", CATALOG["viewarea_set_geometry"].example | {"id": "Gate"}),
        ("ptz_relative_move", {"rpan": 10, "camera": "Yard"}),
        ("ptz_preset_save", {"name": "New", "camera": "Yard"}),
    ],
)
async def test_a_view_that_was_renamed_since_is_still_the_one_meant(agent, tool, arguments):
    done = await agent.call(tool, **arguments)
    await agent.call("set_params", params={"Image.I0.Name": "North", "Image.I1.Name": "South"})
    assert (await undo(agent, done))["after"] == done["before"]


async def test_an_id_that_is_gone_is_not_taken_for_part_of_a_name(agent):
    await agent.call("eventschedule_create", id="night", name="A", schedule=NIGHT)
    done = await agent.call("eventschedule_update", id="night", name="Night shift")
    await agent.call("eventschedule_remove", id="night")
    await agent.call("eventschedule_create", name="Night shift", schedule=NIGHT)
    await refused(agent, done, "NOT_FOUND")


async def test_zipstream_channels_each_get_their_own_value_back(agent):
    await agent.call("zipstream_set_strength", strength="off", camera=2)
    done = await agent.call("zipstream_set_strength", strength=30)
    later = await agent.call("zipstream_set_strength", strength=40, camera=2)
    await refused(agent, done)
    assert agent.sent("setstrength.cgi") == []
    await undo(agent, later)
    assert len((await undo(agent, done))["changes"]) == 2
    assert [each["Strength"] for each in (await agent.call("zipstream_get_status"))["channels"]] == ["10", "off"]


async def test_a_value_that_was_named_but_stayed_is_not_overwritten_later(agent):
    done = await agent.call("set_image_settings", params={"Brightness": 80, "Contrast": 50})
    await agent.call("set_image_settings", params={"Contrast": 60})
    await refused(agent, done)


async def test_a_later_change_to_another_setting_stays(agent):
    done = await agent.call("overlay_set_text", params={"identity": 1, "text": "New"})
    await agent.call("overlay_set_text", params={"identity": 1, "textColor": "red"})
    assert (await undo(agent, done))["after"] == done["before"] | {"textColor": "red"}


async def test_an_id_that_now_names_another_item_is_not_removed(agent):
    done = await agent.call("overlay_add_text", params={"text": "Mine"})
    await agent.call("overlay_remove", identity=done["identity"])
    assert (await agent.call("overlay_add_text", params={"text": "Theirs"}))["identity"] == done["identity"]
    assert (await refused(agent, done))["now"]["text"] == "Theirs"


async def test_a_tour_that_has_got_stops_is_not_removed(agent):
    tour = await agent.call("guardtour_create", name="Weekend")
    stop = await agent.call("guardtour_add_preset", group="Weekend", presetNbr="Gate")
    await refused(agent, tour)
    await undo(agent, stop)
    assert (await undo(agent, tour))["after"] is None


async def test_a_preset_that_was_saved_anew_is_not_removed(agent):
    done = await agent.call("ptz_preset_save", name="New")
    await agent.call("ptz_relative_move", rpan=20)
    assert (await agent.call("ptz_preset_save", name="New"))["undoable"] is True
    await refused(agent, done)


async def test_a_removal_needs_the_approval_of_its_tool(agent):
    done = await agent.call("overlay_add_text", params={"text": "Mine"})
    agent.core.store.save(agent.core.store.current.changed({"requireApproval": True}))
    await refused(agent, done, "APPROVAL_PENDING")


@pytest.mark.parametrize(
    "arguments",
    [
        {"server": BROKER, "keepExistingPassword": False, "clientId": "x"},
        {"server": BROKER | {"host": "other.example.net"}, "keepExistingPassword": True},
    ],
)
async def test_a_change_that_involves_the_broker_password_is_not_undoable(agent, arguments):
    assert (await agent.call("mqtt_configure_client", **arguments))["undoable"] is False
