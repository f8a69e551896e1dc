"""What other real devices said."""

import json

import pytest

from edgemcp.common.redaction import MASK


async def test_a_fixed_dome_with_its_ptz_switched_off(agent, replay):
    replay("P3245-LVE-11.11.192")
    capabilities = await agent.call("get_capabilities")
    assert capabilities["ptz"] == {"supported": True, "digital": True, "enabled": False}
    assert capabilities["features"]["audio"] is True and "unavailable" not in capabilities
    views = (await agent.call("get_view_areas"))["view_areas"]
    assert [view["enabled"] for view in views] == [True] + [False] * 7


async def test_a_whole_real_parameter_tree_is_masked_only_where_it_is_secret(agent, replay):
    replay("P3245-LVE-11.11.192")
    parameters, offset = {}, 0
    while offset is not None:
        page = await agent.call("get_params", offset=offset)
        parameters |= page["parameters"]
        offset = page.get("truncated", {}).get("next_offset")
    assert {name.rpartition(".")[2] for name, value in parameters.items() if MASK in value} == {
        *("V1ReadCommunity", "V1WriteCommunity", "Community", "ProxyPassword", "PrivateKeyPassword")
    }


async def test_a_long_real_log(agent, replay):
    replay("Companion-Bullet-LE-9.80.2.2")
    log = await agent.call("get_system_log")
    assert log["truncated"]["total"] == log["in_log"] > len(log["lines"]) and len(json.dumps(log)) < 31_000


@pytest.mark.parametrize(("device", "pan"), [("Q6411-LE-unknown", 60.73), ("kane610-mixed", 51.2891)])
async def test_real_ptz_cameras(agent, replay, device, pan):
    replay(device)
    assert (await agent.call("ptz_query"))["position"]["pan"] == pan
    assert "rpan=[offset]" in (await agent.call("ptz_capabilities"))["commands"]


async def test_a_real_preset_list_and_an_empty_disk(agent, replay):
    replay("kane610-mixed")
    assert (await agent.call("ptz_preset_list"))["presets"] == [{"number": 1, "name": "Home"}]
    replay("oadm-mixed")
    assert await agent.call("storage_list_recordings") == {"recordings": [], "matching": 0, "stored": 0}


async def test_a_camera_with_four_lenses_is_not_guessed_at(agent, replay):
    replay("P3735-PLE-13.0.114")
    assert (await agent.fails("AMBIGUOUS", "set_zoom_focus", zoom=2))["candidates"] == ["0", "1", "2", "3"]
