"""The zone is the snapshot's lower right quarter. The line runs up its middle, so its left is the picture's left."""

import asyncio
import io
from datetime import timedelta

import pytest
from PIL import Image, ImageChops

from edgemcp.demo import history
from edgemcp.simulator.apis.event_bus import EventBus
from edgemcp.simulator.apis.surroundings import Surroundings
from edgemcp.simulator.walks import stand, walk
from tests.simulator.test_object_analytics import AREA, FENCE, ZONE, call, save

LEFT, RIGHT = (0.25, 0.8), (0.75, 0.8)
LOITERING = {"conditions": [{"type": "individualTimeInArea", "data": [{"type": "human", "time": 10, "alarmTime": 1}]}]}


@pytest.fixture
def device(simulator):
    return simulator.device


@pytest.fixture
def heard(device):
    events = []
    device.api(EventBus).subscribe(lambda event: "Scenario7" in event.topic, events.append)
    return events


def alarms(heard):
    states = "".join(event.data.get("active", "") for event in heard)
    heard.clear()
    return states


async def test_an_area_alarms_for_those_in_it_by_the_cameras_clock(http, device, heard):
    await save(http, ZONE)
    await walk(device, [LEFT, (0.48, 0.8), (0.48, 0.48), (0.9, 0.48)])
    assert not heard
    device.step_clock(3600)
    before = device.now()
    await asyncio.gather(walk(device, [LEFT, RIGHT]), stand(device, (0.52, 0.52), 8))
    assert heard[0].time >= before and alarms(heard) == "10"


async def test_time_in_area_must_be_unbroken(http, device, heard):
    await save(http, ZONE | {"triggers": [AREA | LOITERING]})
    await stand(device, RIGHT, 9.9)
    await walk(device, [RIGHT, LEFT, RIGHT], 16)
    assert not heard
    await stand(device, RIGHT, 10.1)
    assert alarms(heard) == "10"


@pytest.mark.parametrize(("direction", "path"), [("leftToRight", [LEFT, RIGHT]), ("rightToLeft", [RIGHT, LEFT])])
async def test_a_fence_heeds_its_direction_and_its_ends(http, device, heard, direction, path):
    fence = FENCE | {"alarmDirection": direction, "vertices": [[0, -1], [0, -0.6], [0, -0.2]]}
    await save(http, ZONE | {"type": "fence", "triggers": [fence]})
    await walk(device, path[::-1], 2)
    await walk(device, [(x, 0.55) for x, _ in path], 2)
    assert not heard
    await walk(device, path, 2)
    assert alarms(heard) == "10"


async def test_classes_exclusions_and_filters(http, device, heard):
    corner = {"type": "excludeArea", "vertices": [[0.6, -1], [0.6, 0], [1, 0], [1, -1]]}
    filters = [corner, {"type": "sizePercentage", "width": 8, "height": 8}, {"type": "timeShortLivedLimit", "time": 2}]
    await save(http, ZONE | {"filters": filters, "objectClassifications": [{"type": "human"}]})
    await stand(device, RIGHT, 3, kind="car")
    await stand(device, (0.85, 0.8), 3)
    await stand(device, (0.6, 0.52), 3)  # Far away, and so about 6 % high.
    await stand(device, RIGHT, 1)
    assert not heard
    await stand(device, RIGHT, 3)
    assert alarms(heard) == "10"


async def test_a_line_counts_each_crossing(http, device, heard):
    line = {"type": "countingLine", "countingDirection": "leftToRight", "vertices": FENCE["vertices"]}
    await save(http, ZONE | {"type": "crosslinecounting", "triggers": [line]})
    await walk(device, [LEFT, RIGHT, LEFT, RIGHT], 3)
    await walk(device, [LEFT, RIGHT], 1, kind="truck")
    counts = (await call(http, "getAccumulatedCounts", {"scenario": 7}))["data"]
    assert (counts["totalHuman"], counts["totalTruck"], counts["totalCar"]) == (2, 1, 0)
    assert [event.data["total"] for event in heard] == ["1", "2", "3"]


async def test_occupancy_and_its_threshold(http, device, heard):
    threshold = {"enabled": True, "triggerDelay": 0, "thresholds": [{"level": 1, "type": "moreThan"}]}
    await save(http, ZONE | {"type": "occupancyInArea", "thresholdConfiguration": threshold})
    await asyncio.gather(stand(device, RIGHT, 3), stand(device, RIGHT, 6, kind="car"), stand(device, LEFT, 3))
    assert [event.data["total"] for event in heard if "total" in event.data] == ["1", "2", "1", "0"]
    assert alarms(heard) == "10"


@pytest.mark.parametrize(("rotation", "spot"), [(0, RIGHT), (90, (0.2, 0.75)), (180, (0.25, 0.2)), (270, (0.8, 0.25))])
async def test_the_zone_and_the_drawn_visitor_agree_in_a_turned_picture(http, device, heard, rotation, spot):
    async def snapshot():
        return Image.open(io.BytesIO(await (await http.get("/axis-cgi/jpg/image.cgi?resolution=320x180")).read()))

    await http.get(f"/axis-cgi/param.cgi?action=update&Image.I0.Appearance.Rotation={rotation}")
    x, y = 2 * spot[0] - 1, 1 - 2 * spot[1]
    await save(http, ZONE | {"triggers": [AREA | {"vertices": [[x - 0.1, y - 0.1], [x + 0.1, y - 0.1], [x, y + 0.1]]}]})
    empty = await snapshot()
    await stand(device, spot, 1)
    assert alarms(heard) == "10"
    (visitor,) = device.api(Surroundings).visitors
    assert visitor.path[0] == pytest.approx(RIGHT)
    device.now = lambda: visitor.start + timedelta(microseconds=1)
    left, top, right, bottom = ImageChops.difference(empty, await snapshot()).getbbox()
    assert left <= spot[0] * empty.width <= right and top <= spot[1] * empty.height <= bottom


async def test_a_switched_off_camera_sees_nobody_and_nobody_stands_in_the_sky(http, device, heard):
    await call(http, "setConfiguration", {"devices": [{"id": 1, "isActive": False}], "scenarios": [ZONE]})
    await stand(device, RIGHT, 1)
    assert not heard
    with pytest.raises(ValueError, match="sky"):
        await stand(device, (0.5, 0.1), 1)


async def test_the_demos_visitors_set_off_a_new_zone(http, device, monkeypatch):
    await save(http, ZONE)
    heard, sleep = asyncio.Queue(), asyncio.sleep
    device.api(EventBus).subscribe(lambda event: event.topic.endswith("Scenario7"), heard.put_nowait)
    monkeypatch.setattr(asyncio, "sleep", lambda _: sleep(0))
    demo = asyncio.create_task(history.keep_yard_busy(device))
    states = [(await heard.get()).data["active"] for _ in range(3)]
    demo.cancel()
    assert states == ["0", "1", "0"]
