import json
from datetime import timedelta

import pytest

from edgemcp.simulator.apis.privacy_masks import PrivacyMasks
from edgemcp.simulator.apis.snapshot import Snapshot
from tests.support.agent import picture_in
from tests.support.catalog import CATALOG
from tests.support.writes import prepare_masks

BOX = ((0.6, 0.1), (0.6, 0.3), (0.9, 0.3), (0.9, 0.1))


@pytest.fixture(autouse=True)
def allowed(agent):
    prepare_masks(CATALOG["privacy_mask_add"], agent)


def points(pairs):
    return [{"x": x, "y": y} for x, y in pairs]


def colour(picture, x, y):
    return picture.getpixel((round(x * picture.width), round(y * picture.height)))


@pytest.mark.parametrize(("rotation", "mirror"), [("0", "no"), ("90", "no"), ("270", "yes")])
async def test_the_camera_hides_the_place_that_was_pointed_at(agent, simulator, rotation, mirror):
    simulator.device.parameters.update("ImageSource.I0.Rotation", rotation)
    simulator.device.parameters["Image.I0.Appearance.MirrorEnabled"] = mirror
    assert max(colour(picture_in(await agent.raw("take_snapshot")), 0.75, 0.2)) > 40
    done = await agent.call("privacy_mask_add", name="A & B", points=points(BOX))
    assert done["after"]["mask"]["name"] == "A & B" and ("rotated" in done["note"]) == (rotation != "0")
    assert max(colour(picture_in(await agent.raw("take_snapshot")), 0.75, 0.2)) < 25
    red, green, blue = colour(picture_in(await agent.raw("privacy_mask_remove", name="A & B", dry_run=True)), 0.75, 0.2)
    assert min(red, blue) > green + 30


async def test_pixels_are_of_the_largest_resolution_clockwise_from_the_top_left(agent, simulator):
    simulator.device.parameters["Image.I0.Appearance.Resolution"] = "1280x720"
    simulator.device.parameters["Properties.PrivacyMask.Polygon"] = "no"
    width, height = map(int, simulator.device.profile.resolutions[0].split("x"))
    await agent.call("privacy_mask_add", name="Half", points=points([(1, 0.5), (1, 0), (0.5, 0), (0.5, 0.5)]))
    left, right, bottom = width // 2, width - 1, height // 2
    polygon = f"{left},0:{right},0:{right},{bottom}:{left},{bottom}"
    assert agent.sent("privacymask.cgi", "add") == [{"action": "add", "name": "Half", "pxpolygon": polygon}]
    assert (await agent.call("privacy_mask_list"))["masks"][-1]["position"][0] == {"x": left, "y": 0}


async def test_a_mask_is_removed_by_its_name(agent):
    await agent.call("privacy_mask_remove", name="0")
    assert agent.sent("privacymask.cgi", "remove") == [{"action": "remove", "name": "Neighbour's window"}]
    assert (await agent.call("privacy_mask_list"))["masks"] == []


@pytest.mark.parametrize(
    ("limits", "arguments", "said"),
    [
        ({}, {"name": "Neighbour's window"}, "already"),
        ({}, {"name": "x" * 129}, "128"),
        ({}, {"name": "two\nlines"}, "name"),
        ({}, {"points": points(BOX[:2])}, "3"),
        ({}, {"points": points([(0, 0), (1, 1), (1, 0), (0, 0.5)])}, "crosses itself"),
        ({}, {"points": points([(0, 0), (0.5, 0), (1, 0)])}, "no area"),
        ({"MaxNbrOfCorners": "3"}, {}, "at most 3 points"),
        ({"MaxNbrOfPrivacyMasks": "1"}, {}, "at most 1 privacy masks"),
        ({"Polygon": "no"}, {"points": points(BOX[:3])}, "rectangles"),
    ],
)
async def test_bad_names_and_geometry_are_refused_unsent(agent, simulator, limits, arguments, said):
    for name, value in limits.items():
        simulator.device.parameters[f"Properties.PrivacyMask.{name}"] = value
    arguments = {"name": "New", "points": points(BOX)} | arguments
    assert said in (await agent.fails("INVALID_ARGUMENT", "privacy_mask_add", **arguments))["message"]
    assert not agent.sent("privacymask.cgi", "add")


async def test_a_part_of_the_sensor_and_a_part_of_a_name_are_refused(agent):
    await agent.fails("NOT_SUPPORTED", "privacy_mask_add", name="New", points=points(BOX), camera="2")
    assert (await agent.raw("privacy_mask_remove", name="window")).is_error
    assert not agent.sent("privacymask.cgi", "remove")


async def test_a_mask_that_was_off_is_not_promised_back(agent, simulator):
    simulator.device.api(PrivacyMasks).state[0]["enabled"] = False
    assert (await agent.call("privacy_mask_remove", name="0"))["undoable"] is False


async def test_a_recording_has_the_masks_of_its_own_time(agent, simulator):
    device = simulator.device
    earlier = device.now() - timedelta(seconds=1)
    await agent.call("privacy_mask_add", name="New", points=points(BOX))
    old, new = (device.api(Snapshot).recorded(at, 1, (320, 180)) for at in (earlier, device.now()))
    assert colour(old, 0.75, 0.2) != colour(new, 0.75, 0.2) == (0, 0, 0)


async def test_a_snapshot_draws_masks_and_zones(agent):
    result = await agent.raw("take_snapshot", outlines=True)
    drawn = json.loads(result.content[-1].text)
    red, green, blue = colour(picture_in(result), 0.05, 0.07)
    assert min(red, blue) > green + 30 and "unavailable" not in drawn
    assert drawn["outlines"]["masks"] == ["Neighbour's window"] and drawn["outlines"]["zones"]
    await agent.fails("INVALID_ARGUMENT", "take_snapshot", outlines=True, rotation=0)


async def test_masks_that_cannot_be_drawn_are_not_reported_as_none(agent, simulator):
    simulator.device.parameters["Properties.PrivacyMask.Query"] = "list"
    drawn = await agent.call("take_snapshot", outlines=True)
    assert "masks" not in drawn["outlines"] and [each["part"] for each in drawn["unavailable"]] == ["masks"]
