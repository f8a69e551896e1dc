from dataclasses import replace

import pytest

from edgemcp.simulator.apis.ptz import Ptz
from edgemcp.simulator.faults import Fault
from edgemcp.simulator.parameters import constant, integer


async def test_a_tour_from_creation_to_removal(agent):
    made = await agent.call(
        "guardtour_create", name="Dag & natt å", camNbr="close-up", randomEnabled=True, timeBetweenSequencesMinutes=5
    )
    values = {"Name": "Dag & natt å", "CamNbr": "2", "RandomEnabled": "yes", "TimeBetweenSequences": "5"}
    assert agent.sent("param.cgi", "add") == [
        {"action": "add", "group": "GuardTour", "template": "guardtour"}
        | {f"GuardTour.G.{name}": value for name, value in values.items()}
    ]
    assert (made["group"], made["before"], made["verified"]) == ("G1", None, True)
    started = await agent.call("guardtour_set_running", group="natt", running=True)
    assert agent.sent("param.cgi", "update") == [{"action": "update", "GuardTour.G1.Running": "yes"}]
    assert (started["before"], started["after"]) == ({"running": False}, {"running": True})
    assert "no stops" in started["note"]
    assert (await agent.call("guardtour_list"))["tours"][1] == {
        "group": "G1",
        "name": "Dag & natt å",
        "running": True,
        "camNbr": 2,
        "randomEnabled": True,
        "timeBetweenSequencesMinutes": 5,
        "stops": [],
    }
    await agent.call("guardtour_remove", group="root.GuardTour.G1")
    assert agent.sent("param.cgi", "remove") == [{"action": "remove", "group": "GuardTour.G1"}]
    assert [tour["group"] for tour in (await agent.call("guardtour_list"))["tours"]] == ["G0"]
    assert agent.sent("param.cgi") == [{"action": "list", "group": "GuardTour,Properties.GuardTour"}]


async def test_stops_are_added_last_and_listed_in_tour_order(agent):
    added = await agent.call(
        "guardtour_add_preset", group="night", presetNbr="park", moveSpeedPercent=40, waitTime=2, waitTimeUnit="Minutes"
    )
    values = {"PresetNbr": "4", "Position": "3", "MoveSpeed": "40", "WaitTime": "2", "WaitTimeViewType": "Minutes"}
    assert agent.sent("param.cgi", "add") == [
        {"action": "add", "group": "GuardTour.G0.Tour", "template": "tour"}
        | {f"GuardTour.G0.Tour.T.{name}": value for name, value in values.items()}
    ]
    assert added["tourEntry"] == "T2" and "note" not in added
    await agent.call("guardtour_remove_preset", group="G0", tourEntry="t0")
    assert agent.sent("param.cgi", "remove") == [{"action": "remove", "group": "GuardTour.G0.Tour.T0"}]
    hasty = await agent.call("guardtour_add_preset", group="G0", presetNbr=1, position=9, waitTime=0)
    assert "at least 1 s" in hasty["note"]
    stops = (await agent.call("guardtour_list"))["tours"][0]["stops"]
    assert [(stop["tourEntry"], stop["presetName"]) for stop in stops] == [
        ("T1", "Loading bay"),
        ("T2", "Parking"),
        ("T0", "Home"),
    ]


async def test_a_missing_preset_is_refused_and_marked(agent, simulator):
    simulator.device.api(Ptz).remove_preset(2)
    await agent.fails("NOT_FOUND", "guardtour_add_preset", group="G0", presetNbr=2)
    assert (await agent.call("guardtour_list"))["tours"][0]["stops"][0]["presetMissing"] is True
    simulator.fault = Fault("500", "ptz.cgi")
    listed = await agent.call("guardtour_list")
    assert "presetMissing" not in listed["tours"][0]["stops"][0] and listed["unavailable"]


@pytest.mark.parametrize(
    "group", ["StreamProfile.S0", "G0,Image.I0", "G*", "GuardTour", "G0.Tour.T0", "G7", "Night", ""]
)
async def test_only_a_whole_tour_is_ever_removed(agent, group):
    await agent.fails("NOT_FOUND", "guardtour_remove", group=group)
    await agent.fails("NOT_FOUND", "guardtour_remove_preset", group=group, tourEntry="T0")
    await agent.fails("NOT_FOUND", "guardtour_remove_preset", group="G0", tourEntry=group)
    assert agent.sent("param.cgi", "remove") == []


async def test_an_id_is_not_a_part_of_another(agent, simulator):
    tree = simulator.device.parameters
    tree.define("GuardTour.G10", tree.templates["guardtour"].members)
    await agent.fails("NOT_FOUND", "guardtour_set_running", group="G1", running=True)


async def test_refusals(agent):
    await agent.fails("INVALID_ARGUMENT", "guardtour_create", name="<b>")
    await agent.fails("NOT_FOUND", "guardtour_create", camNbr=99)


def alter_template(simulator, **changes):
    templates = simulator.device.parameters.templates
    templates["guardtour"] = replace(templates["guardtour"], **changes)


@pytest.fixture
def no_long_pauses(simulator):
    members = simulator.device.parameters.templates["guardtour"].members
    alter_template(simulator, members=members | {"TimeBetweenSequences": integer(0, 0, 9)})


@pytest.mark.usefixtures("no_long_pauses")
async def test_the_half_made_tour_of_a_refused_add_is_removed(agent):
    error = await agent.fails("INVALID_ARGUMENT", "guardtour_create", timeBetweenSequencesMinutes=10)
    assert "Nothing was added" in error["message"]
    assert len((await agent.call("guardtour_list"))["tours"]) == 1


@pytest.mark.usefixtures("no_long_pauses")
@pytest.mark.parametrize("kind", ["500", "ignore-writes"])
async def test_a_half_made_tour_that_stays_is_named(agent, simulator, kind):
    simulator.fault = Fault(kind, "param.cgi", after=4)
    error = await agent.fails("OUTCOME_UNKNOWN", "guardtour_create", timeBetweenSequencesMinutes=10)
    assert error["left_behind"] == "GuardTour.G1" and "GuardTour.G1.Name" in simulator.device.parameters


async def test_a_full_camera_removes_nothing(agent, simulator):
    alter_template(simulator, limit=1)
    assert "limit" in (await agent.fails("CAMERA_ERROR", "guardtour_create"))["message"]
    assert agent.sent("param.cgi", "remove") == []


@pytest.mark.parametrize("profile", ["q1656"])
async def test_no_tours_differs_from_no_support(agent, simulator):
    assert await agent.call("guardtour_list") == {"tours": [], "maxTours": 100, "minWaitSeconds": 1}
    simulator.device.parameters.define("Properties.GuardTour", {"GuardTour": constant("no")})
    await agent.fails("NOT_SUPPORTED", "guardtour_list")
