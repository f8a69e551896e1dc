import pytest

from edgemcp.simulator.apis import zipstream
from tests.support.agent import unlogged

V1 = {"schemaversion": "1"}


def column(status, name):
    return [channel[name] for channel in status["channels"]]


async def test_the_lists(agent):
    assert (await agent.call("zipstream_list_strengths"))["strengths"] == ["off", "10", "20", "30", "40", "50"]
    assert agent.sent("zipstream/liststrengths.cgi") == [V1]
    assert await agent.call("zipstream_list_gop_modes") == {"gopModes": ["fixed", "dynamic"]}
    assert agent.sent("zipstream/listgopmodes.cgi") == [V1]
    assert await agent.call("zipstream_list_fps_modes") == {"fpsModes": ["fixed", "dynamic"]}
    assert agent.sent("zipstream/listfpsmodes.cgi") == [V1]
    assert (await agent.call("zipstream_list_profiles"))["profiles"][1] == {"Name": "storage", "MaxLevel": 2}
    assert agent.sent("zipstream/listprofiles.cgi") == [V1]


async def test_one_view_by_name_and_then_all(agent):
    one = await agent.call("zipstream_set_strength", strength="Off", camera="gate")
    assert agent.sent("setstrength.cgi") == [V1 | {"strength": "off", "camera": "2"}]
    assert unlogged(one) == {
        "camera": 2,
        "camera_name": "Gate close-up",
        "cameras": [2],
        "before": {"strength": "10"},
        "after": {"strength": "off"},
        "verified": True,
    }
    every = await agent.call("zipstream_set_strength", strength=30)
    assert agent.sent("setstrength.cgi") == [V1 | {"strength": "30"}]
    assert every["before"] == {"channels": [{"camera": 1, "strength": "10"}, {"camera": 2, "strength": "off"}]}
    assert (every["cameras"], every["after"]) == ([1, 2], {"strength": "30"})
    assert column(await agent.call("zipstream_get_status"), "Strength") == ["30", "30"]


async def test_a_change_that_misses_one_channel_is_not_applied(agent, simulator, monkeypatch):
    def store(tree, name, value):
        if name.startswith("Image.I0."):
            tree.values[name] = value

    monkeypatch.setattr(type(simulator.device.parameters), "__setitem__", store)
    await agent.fails("NOT_APPLIED", "zipstream_set_min_fps", minfps=5)


async def test_gop_and_frame_rate(agent):
    await agent.call("zipstream_set_gop", maxgoplength=600, camera=1)
    assert agent.sent("setgop.cgi") == [V1 | {"maxgoplength": "600", "camera": "1"}]
    await agent.call("zipstream_set_fps_mode", fpsmode="dynamic", camera=1)
    assert agent.sent("setfpsmode.cgi") == [V1 | {"fpsmode": "dynamic", "camera": "1"}]
    assert (await agent.call("zipstream_set_min_fps", minfps=5, camera=1))["before"] == {"minfps": 0}
    assert agent.sent("setminfps.cgi") == [V1 | {"minfps": "5", "camera": "1"}]
    status = await agent.call("zipstream_get_status")
    assert [column(status, name) for name in ("GopMode", "MaxGopLength", "FpsMode", "MinFps")] == [
        *(["fixed", "fixed"], [600, 300], ["dynamic", "fixed"], [5, 0])
    ]


async def test_a_profile_keeps_what_is_not_named(agent):
    await agent.call("zipstream_set_profile", profile="storage", profilelevel=2, camera=2)
    levels = {"level": "2", "profilelevel": "2"}
    assert agent.sent("setprofile.cgi") == [V1 | levels | {"profile": "storage", "camera": "2"}]
    await agent.call("zipstream_set_profile", profile="storage")
    status = await agent.call("zipstream_get_status")
    assert (column(status, "Profile"), column(status, "ProfileLevel")) == (["storage"] * 2, [0, 2])
    await agent.call("zipstream_set_profile", profile="networkloadbalancing", gradualdecoderefresh="low")
    kept = await agent.call("zipstream_set_profile", profile="networkloadbalancing", profilelevel=1)
    assert kept["after"] == {"profile": "networkloadbalancing", "profilelevel": 1, "gradualdecoderefresh": "low"}


async def test_a_status_without_the_profile_is_completed_from_the_parameters(agent, monkeypatch):
    monkeypatch.setattr(zipstream, "_STATUS", ("Strength", "GopMode", "MaxGopLength"))
    result = await agent.call("zipstream_set_profile", profile="storage")
    assert (result["before"]["profile"], result["after"]["profile"]) == ("classic", "storage")


@pytest.mark.parametrize(
    ("code", "tool", "arguments"),
    [
        ("INVALID_ARGUMENT", "zipstream_set_strength", {"strength": "15"}),
        ("INVALID_ARGUMENT", "zipstream_set_strength", {"strength": "20", "camera": 0}),
        ("NOT_FOUND", "zipstream_set_strength", {"strength": "20", "camera": 7}),
        ("NOT_FOUND", "zipstream_set_strength", {"strength": "20", "camera": ""}),
        ("INVALID_ARGUMENT", "zipstream_set_gop", {}),
        ("INVALID_ARGUMENT", "zipstream_set_profile", {"profile": "classic", "profilelevel": 2}),
        ("INVALID_ARGUMENT", "zipstream_set_profile", {"profile": "storage", "gradualdecoderefresh": "low"}),
    ],
)
async def test_refusals(agent, simulator, code, tool, arguments):
    values = dict(simulator.device.parameters.values)
    await agent.fails(code, tool, **arguments)
    assert simulator.device.parameters.values == values
