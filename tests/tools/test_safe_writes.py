from dataclasses import replace

import pytest

from edgemcp.simulator.faults import Fault
from edgemcp.simulator.parameters import Parameter

SENSOR = "ImageSource.I0.Sensor"


async def test_describing_a_group(agent):
    described = {each["name"]: each for each in (await agent.call("describe_params", group=SENSOR))["parameters"]}
    assert agent.sent("param.cgi") == [{"action": "listdefinitions", "listformat": "xmlschema", "group": SENSOR}]
    facts = {"value": "50", "type": "int", "range": "0..100", "writable": True, "write_with": "set_image_settings"}
    assert described[f"{SENSOR}.Brightness"].items() >= facts.items()
    assert described[f"{SENSOR}.WDR"]["choices"] == ["on", "off"]
    await agent.fails("NOT_FOUND", "describe_params", group="Nope")


@pytest.mark.parametrize(
    ("name", "why"),
    [("Brand.Brand", "read-only"), ("Network.SSH.Enabled", "never"), ("PTZ.Various.V1.Locked", "allow-list")],
)
async def test_why_a_parameter_cannot_be_written(agent, name, why):
    (described,) = (await agent.call("describe_params", group=name))["parameters"]
    assert described["writable"] is False and why in described["why_not"]


async def test_a_search_has_fresh_values(agent):
    for value in ("10", "20"):
        await agent.call("set_param", param=f"{SENSOR}.Sharpness", value=value)
        assert [
            each["value"] for each in (await agent.call("describe_params", search="SENSOR sharp"))["parameters"]
        ] == [value]


@pytest.mark.usefixtures("without_masks")
async def test_values_go_out_in_the_cameras_spelling(agent):
    values = {f"{SENSOR}.WDR": "OFF", "Image.I0.Appearance.MirrorEnabled": True, f"{SENSOR}.Contrast": " 070"}
    await agent.call("set_params", params=values)
    assert agent.sent("param.cgi", "update") == [
        {"action": "update"} | dict(zip(values, ("off", "yes", "70"), strict=True))
    ]
    assert (await agent.call("get_image_settings"))["settings"][f"{SENSOR}.WDR"] == "off"


async def test_nothing_is_written_unless_all_fits(agent):
    values = {f"{SENSOR}.Brightness": 10, f"{SENSOR}.Contrast": 101, f"{SENSOR}.WDR": "maybe", "Brand.Brand": "x"}
    message = (await agent.fails("INVALID_ARGUMENT", "set_params", params=values))["message"]
    assert all(words in message for words in ("0..100", "one of on, off", "read-only"))
    assert agent.sent("param.cgi", "update") == []


async def test_a_password_is_known_by_its_type_too(agent, simulator):
    simulator.device.parameters.define("Image.I0", {"Code": Parameter("1234", password=True)})
    await agent.fails("PERMISSION_DENIED", "set_param", param="Image.I0.Code", value="0000")


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("set_param", {"param": f"{SENSOR}.Brightness", "value": 1}),
        ("set_params", {"params": {"Image.I0.Name": "a", f"root.{SENSOR}.Brightness": 1}}),
        ("set_image_settings", {"params": {"Brightness": 1}}),
        ("dcparam_import", {"data": {f"{SENSOR}.Brightness": 1}}),
    ],
)
async def test_the_allow_list_binds_every_tool_that_names_parameters(agent, tool, arguments):
    agent.allow("Image", f"{SENSOR}.Bright")
    assert "allow-list" in (await agent.fails("PERMISSION_DENIED", tool, **arguments))["message"]
    agent.allow("Image", "root.imagesource.*")
    await agent.call(tool, **arguments)


@pytest.mark.parametrize(
    "name", ["Network.SSH.Enabled", "HTTPS.Port", "SNMP.Enabled", "Image.I0.Overlay.MaskWindows.M0.Enabled"]
)
async def test_no_allow_list_opens_the_protected_ones(agent, name):
    agent.allow("*", name)
    assert "never" in (await agent.fails("PERMISSION_DENIED", "set_param", param=name, value="no"))["message"]


async def test_a_dry_run_shows_what_would_change(agent):
    result = await agent.call("set_param", param=f"{SENSOR}.WDR", value="OFF", dry_run="true")
    assert (result["before"], result["would_be"]) == ({f"{SENSOR}.WDR": "on"}, {f"{SENSOR}.WDR": "off"})
    assert "change_id" not in result and (await agent.call("get_activity"))["changes"] == []
    await agent.fails("INVALID_ARGUMENT", "set_param", param=f"{SENSOR}.WDR", value="x", dry_run=True)


async def test_undo(agent):
    change = (await agent.call("set_image_settings", params={"Brightness": 80, "Contrast": 50}))["change_id"]
    (listed,) = (await agent.call("get_activity"))["changes"]
    assert (listed["change_id"], listed["undoable"], listed["before"][f"{SENSOR}.Brightness"]) == (change, True, "50")
    undone = await agent.call("undo_change", change_id=change)
    assert agent.sent("param.cgi", "update")[0][f"{SENSOR}.Brightness"] == "50"
    assert (await agent.call("get_image_settings"))["settings"][f"{SENSOR}.Brightness"] == "50"
    assert (await agent.call("get_activity"))["changes"][1]["undone_by"] == undone["change_id"]
    assert "already" in (await agent.fails("NOT_SUPPORTED", "undo_change", change_id=change))["message"]


async def test_undo_refusals(agent, simulator):
    change = (await agent.call("set_param", param="Image.I0.Name", value="Mine"))["change_id"]
    simulator.device.parameters["Image.I0.Name"] = "Someone else's"
    error = await agent.fails("INVALID_ARGUMENT", "undo_change", change_id=change)
    assert error["now"] == {"Image.I0.Name": "Someone else's"} and agent.sent("param.cgi", "update") == []
    simulator.device.parameters["Image.I0.Name"] = "Mine"
    simulator.fault = Fault("ignore-writes")
    await agent.fails("NOT_APPLIED", "undo_change", change_id=change)
    agent.allow()
    await agent.fails("PERMISSION_DENIED", "undo_change", change_id=change)
    simulator.fault = None
    lasting = await agent.call("orientationaid_set_north")
    assert lasting["undoable"] is False
    await agent.fails("NOT_SUPPORTED", "undo_change", change_id=lasting["change_id"])
    await agent.fails("NOT_FOUND", "undo_change", change_id=99)


@pytest.mark.parametrize(
    ("tool", "arguments", "name"),
    [
        ("signedvideo_set", {"enabled": True}, "Image.I0.MPEG.SignedVideo.Enabled"),
        ("guardtour_set_running", {"group": "G0", "running": True}, "GuardTour.G0.Running"),
        ("imagerotation_set", {"rotation": 180, "autoRotationEnabled": True}, "ImageSource.I0.AutoRotationEnabled"),
    ],
)
@pytest.mark.usefixtures("without_masks")
async def test_tools_with_their_own_read_back_check_the_definitions_too(agent, simulator, tool, arguments, name):
    definitions = simulator.device.parameters.definitions
    definitions[name] = replace(definitions[name], security="7707")
    assert "read-only" in (await agent.fails("INVALID_ARGUMENT", tool, **arguments))["message"]
    assert agent.sent("param.cgi", "update") == []
