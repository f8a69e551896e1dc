import pytest

from edgemcp.simulator.apis.device_mode import DeviceMode

pytestmark = pytest.mark.usefixtures("without_masks")


async def test_a_mode_is_pending_until_the_restart(agent, simulator):
    result = await agent.call("devicemode_set_mode", mode="panorama")
    assert agent.sent("/device-mode/v1beta/mode", "PATCH") == ["double-panorama"]
    assert result["after"] == {"activeMode": "fisheye", "mode": "double-panorama", "restartRequired": True}
    assert "privacy masks" in result["note"]
    simulator.device.reboot()
    assert await agent.call("devicemode_get") == {
        "activeMode": "double-panorama",
        "mode": "double-panorama",
        "restartRequired": False,
        "availableModes": ["fisheye", "double-panorama"],
    }


async def test_the_active_mode_cancels_a_pending_one(agent):
    await agent.call("devicemode_set_mode", mode="double-panorama")
    result = await agent.call("devicemode_set_mode", mode="fisheye")
    assert result["after"]["restartRequired"] is False and "note" not in result


async def test_an_unknown_mode_is_not_sent(agent):
    assert len((await agent.fails("NOT_FOUND", "devicemode_set_mode", mode="quad"))["candidates"]) == 2
    assert not agent.sent("/mode")


async def test_the_modes_may_be_a_list(agent, monkeypatch):
    monkeypatch.setattr(DeviceMode, "tree", lambda _: {"mode": "wide", "availableModes": [{"id": "wide"}]})
    assert (await agent.call("devicemode_get"))["availableModes"] == ["wide"]
