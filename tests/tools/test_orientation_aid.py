import pytest

from edgemcp.simulator.apis.orientation_aid import OrientationAid

CGI = "ptz-orientationaid.cgi"
TAG = {"id": "2", "text": "Gate", "display": True}


async def test_north_and_compass(agent, simulator):
    await agent.call("ptz_absolute_move", pan=30)
    assert (await agent.call("orientationaid_set_north"))["verified"] is None
    assert agent.sent(CGI, "setNorth") == [{}] and simulator.device.api(OrientationAid).state["north"] == 30
    await agent.call("orientationaid_set_compass_state", enabled=True)
    assert agent.sent(CGI, "setCompassState") == [{"enabled": True}]
    assert await agent.call("orientationaid_get_compass_state") == {"enabled": True}
    assert agent.sent(CGI, "getCompassState") == [{}]


async def test_the_older_major_version(agent, simulator):
    simulator.device.api(OrientationAid).state["version"] = "1.0"
    assert (await agent.call("orientationaid_set_compass_state", enabled=True))["verified"] is True


async def test_tags(agent):
    entries = [{"id": "4", "display": False}, {"id": "2", "display": False}]
    result = await agent.call("orientationaid_set_tag_state", tags=[{"id": "park", "display": False}, entries[1]])
    assert agent.sent(CGI, "setTagState") == [{"tagList": entries}] and result["after"] == {"tags": entries}
    assert [tag["display"] for tag in (await agent.call("orientationaid_list_tags"))["tags"]] == [True, False] * 2
    assert agent.sent(CGI, "listTags") == [{}]
    await agent.fails("NOT_FOUND", "orientationaid_set_tag_state", tags=[{"id": 9, "display": True}])
    await agent.fails("INVALID_ARGUMENT", "orientationaid_set_tag_state", tags=[entries[0]] * 2)
    await agent.fails("INVALID_ARGUMENT", "orientationaid_set_tag_state", tags=[])


@pytest.mark.parametrize("data", [TAG, [TAG], {"tags": [TAG]}])
async def test_any_wrapper_of_the_tags_is_read(agent, simulator, monkeypatch, data):
    monkeypatch.setattr(OrientationAid, "_list_tags", lambda *_: data)
    simulator.device.factory_default()
    assert await agent.call("orientationaid_list_tags") == {"tags": [TAG]}


async def test_empty_data_is_not_no_tags(agent, simulator, monkeypatch):
    monkeypatch.setattr(OrientationAid, "_list_tags", lambda *_: {})
    simulator.device.factory_default()
    await agent.fails("BAD_REPLY", "orientationaid_list_tags")
