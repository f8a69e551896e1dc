import io
from datetime import UTC, datetime, timedelta

import pytest
from PIL import Image, ImageChops, ImageStat

from edgemcp.demo.history import Past
from edgemcp.simulator.apis.snapshot import Snapshot
from edgemcp.simulator.apis.storage import Disks, Recordings
from edgemcp.simulator.apis.surroundings import Surroundings

SIZE = (640, 360)


async def test_less_light_gives_a_darker_snapshot(http, simulator):
    levels = []
    for light in ("day", "night", "dark", "black"):
        simulator.device.api(Surroundings).light = light
        body = await (await http.get("/axis-cgi/jpg/image.cgi?resolution=320x180")).read()
        levels.append(ImageStat.Stat(Image.open(io.BytesIO(body)).convert("L")).mean[0])
    assert levels == sorted(set(levels), reverse=True) and levels[-1] < 5


def test_the_demos_intruder_is_drawn_at_night_where_the_data_says(simulator):
    device = simulator.device
    Past(device, datetime(2025, 1, 16, 12, tzinfo=UTC)).furnish_camera()
    at, surroundings = datetime.fromisoformat("2025-01-15T22:41:07+01:00"), device.api(Surroundings)
    ((x, y),) = [spot for each in surroundings.visitors if (spot := each.spot(at))]
    seen = device.api(Snapshot).recorded(at, 1, SIZE)
    surroundings.visitors.clear()
    left, top, right, bottom = ImageChops.difference(seen, device.api(Snapshot).recorded(at, 1, SIZE)).getbbox()
    assert left < x * SIZE[0] < right and bottom == pytest.approx(y * SIZE[1], abs=5) and bottom - top > 30
    assert ImageStat.Stat(seen.convert("HSV")).mean[1] == 0


@pytest.mark.parametrize("profile", ["q1656"])
def test_a_recording_takes_its_size_from_the_card(simulator):
    device, now = simulator.device, datetime.now(UTC)
    empty = device.api(Disks).free_kb("SD_DISK", now)
    device.api(Recordings).add(now - timedelta(seconds=1024), None)
    assert empty - device.api(Disks).free_kb("SD_DISK", now) == device.api(Recordings).video.bytes_per_second
