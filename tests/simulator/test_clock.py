from datetime import datetime
from zoneinfo import ZoneInfo

import pytest


@pytest.mark.parametrize(("profile", "zone"), [("everything", "Europe/Stockholm"), ("minimal", None)])
async def test_local_time_is_the_same_moment_in_the_cameras_zone(cgi, zone):
    data = (await cgi("time.cgi", "getAll"))["data"]
    moment = datetime.fromisoformat(data["dateTime"])
    assert data["localDateTime"] == moment.astimezone(ZoneInfo("Europe/Stockholm")).isoformat()
    assert data.get("timeZone") == zone
    assert "Europe/Prague" in data["timeZones"]
