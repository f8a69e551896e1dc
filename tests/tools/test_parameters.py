import json

import pytest

from edgemcp.simulator.parameters import Parameter
from tests.support.agent import unlogged


async def test_a_missing_group_is_named_beside_those_found(agent):
    result = await agent.call("get_params", group="root.Brand.Brand, Nope")
    assert agent.sent("param.cgi") == [{"action": "list", "group": "Brand.Brand,Nope"}]
    assert result["parameters"] == {"Brand.Brand": "AXIS"}
    assert [(gap["part"], gap["code"]) for gap in result["unavailable"]] == [("Nope", "NOT_FOUND")]
    await agent.fails("NOT_FOUND", "get_params", group="Nope")


async def test_secrets_are_masked_and_their_lookalikes_are_not(agent):
    parameters = (await agent.call("get_params", group="SNMP,System"))["parameters"]
    assert parameters["SNMP.V1ReadCommunity"] == "***" and "-community" not in json.dumps(parameters)
    assert parameters["System.RootPwdSet"] == "yes"
    assert parameters["System.PreventDoSAttack.ActivatePasswordThrottling"] == "On"


async def test_a_large_tree_comes_in_pages_that_add_up(agent, simulator):
    simulator.device.parameters.define("Big", {f"P{n}": Parameter("é" * 20) for n in range(2000)})
    seen, offset = {}, 0
    while offset is not None:
        result = await agent.raw("get_params", group="Big", offset=offset)
        assert len(result.content[0].text.encode()) <= 30_000
        seen |= result.structured_content["parameters"]
        offset = result.structured_content.get("truncated", {}).get("next_offset")
    assert len(seen) == 2000


@pytest.mark.parametrize("value", ["Gate & yard=1", "", "100% 駐車場 + é"])
async def test_a_value_stays_one_value(agent, value):
    result = await agent.call("set_param", param="root.Image.I0.Name", value=value)
    assert agent.sent("param.cgi", "update") == [{"action": "update", "Image.I0.Name": value}]
    assert unlogged(result) == {
        "before": {"Image.I0.Name": "Yard"},
        "after": {"Image.I0.Name": value},
        "verified": True,
    }
    assert (await agent.call("get_params", group="Image.I0.Name"))["parameters"] == {"Image.I0.Name": value}


@pytest.mark.parametrize(
    ("param", "value", "code"),
    [
        ("Image.I0.Appearance.Compression", "101", "INVALID_ARGUMENT"),
        ("Image.I0.Name", "two\nlines", "INVALID_ARGUMENT"),
        ("Image.I0.Nope", "1", "NOT_FOUND"),
        ("Image.I0", "1", "NOT_FOUND"),
        ("action", "remove", "INVALID_ARGUMENT"),
        ("Image.I0.Name&Network.SSH.Enabled", "yes", "INVALID_ARGUMENT"),
        ("Brand.Brand", "Other", "INVALID_ARGUMENT"),
        ("ROOT.network.SSH.Enabled", "yes", "PERMISSION_DENIED"),
        ("Image.I0.Overlay.MaskWindows.M0.Enabled", "no", "PERMISSION_DENIED"),
    ],
)
async def test_a_refused_write_changes_nothing_and_leaves_the_login_usable(agent, simulator, param, value, code):
    before = dict(simulator.device.parameters.values)
    await agent.fails(code, "set_param", param=param, value=value)
    assert simulator.device.parameters.values == before
    await agent.call("get_device_info")


async def test_a_write_that_the_camera_denies_leaves_the_login_usable(agent, monkeypatch):
    monkeypatch.setattr(Parameter, "writable", False)
    await agent.fails("PERMISSION_DENIED", "set_param", param="Image.I0.Name", value="Other")
    await agent.call("get_device_info")


async def test_a_read_only_time_zone_says_where_it_is_changed(agent):
    agent.allow("Time")
    error = await agent.fails("INVALID_ARGUMENT", "set_param", param="Time.POSIXTimeZone", value="UTC0")
    assert "System > Time and location" in error["hint"]
