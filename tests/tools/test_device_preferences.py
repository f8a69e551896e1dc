import pytest

from edgemcp.simulator.apis.geolocation import Geolocation


async def test_finding_the_device(agent, simulator):
    assert (await agent.call("find_my_device", durationSeconds=60))["verified"] is None
    assert agent.sent("findmydevice.cgi", "find") == [{"duration": 60}]
    await agent.fails("BUSY", "find_my_device")
    assert (await agent.call("stop_find_my_device"))["verified"] is None
    assert agent.sent("findmydevice.cgi", "stop") == [{}] and simulator.requests[0].json["apiVersion"] == "1.1"
    await agent.call("find_my_device")
    assert "findmydevice" in str(await agent.call("get_api_list"))


@pytest.mark.parametrize("profile", ["q1656"])
async def test_a_camera_without_a_signal_or_regional_settings(agent):
    await agent.fails("NOT_SUPPORTED", "find_my_device")
    await agent.fails("NOT_SUPPORTED", "regionalsettings_get")


async def test_feature_flags(agent):
    on = {"flagValues": {"sim.new_player": True}}
    assert (await agent.call("featureflag_set", **on))["before"] == {"flagValues": {"sim.new_player": False}}
    assert agent.sent("featureflag.cgi", "set") == [on]
    assert await agent.call("featureflag_get", names=["sim.new_player"]) == on
    assert agent.sent("featureflag.cgi", "get") == [{"names": ["sim.new_player"]}]
    assert [flag["value"] for flag in (await agent.call("featureflag_list_all"))["flags"]] == [True, False]
    assert agent.sent("featureflag.cgi", "listAll") == [{}]
    await agent.fails("NOT_FOUND", "featureflag_set", flagValues={"nope": True})
    await agent.fails("INVALID_ARGUMENT", "featureflag_set", flagValues={})


async def test_units(agent):
    assert (await agent.call("regionalsettings_set", length="us_customary"))["before"] == {"length": "metric"}
    assert agent.sent("regionalsettings.cgi", "setRegionalSettings") == [{"units": {"length": "us_customary"}}]
    assert await agent.call("regionalsettings_get") == {"units": {"length": "us_customary"}}
    assert agent.sent("regionalsettings.cgi", "getRegionalSettings") == [{}]


async def test_a_position_is_padded_and_an_unset_one_is_not_zero(agent):
    assert await agent.call("geolocation_get_position") == {"lat": None, "lng": None, "heading": None, "text": ""}
    assert agent.sent("geolocation/get.cgi") == [{}]
    await agent.call("geolocation_set_position", lat=5.5, lng=-8.25, heading=360, text="Roof & <mast>")
    sent = {"lat": "05.5000000", "lng": "-008.2500000", "heading": "0", "text": "Roof & <mast>"}
    assert agent.sent("geolocation/set.cgi") == [sent]
    await agent.call("geolocation_set_position", lat=-1e-9, lng=180)
    assert await agent.call("geolocation_get_position") == {"lat": 0, "lng": 180, "heading": 0, "text": "Roof & <mast>"}


@pytest.mark.parametrize(
    ("lat", "lng", "degrees"),
    [
        ("51.0", "-0.1", (51, -0.1)),
        ("+5130.6", "-00215.3", (51.51, -2.255)),
        ("-003036", "1410009.9", (-0.51, 141.00275)),
    ],
)
async def test_every_unit_is_read_as_degrees(agent, simulator, lat, lng, degrees):
    simulator.device.api(Geolocation).state = {"lat": lat, "lng": lng}
    position = await agent.call("geolocation_get_position")
    assert (position["lat"], position["lng"]) == degrees


@pytest.mark.parametrize("lat", ["", "130.5", "91", "5175.0", "north"])
async def test_a_coordinate_that_is_none_is_not_guessed_at(agent, simulator, lat):
    simulator.device.api(Geolocation).state = {"lat": lat, "lng": "013"}
    await agent.fails("BAD_REPLY", "geolocation_get_position")
