from datetime import datetime

import pytest

from edgemcp.simulator.recurrence import Recurrence

NIGHT = "DTSTART:19700101T180000\nDTEND:19700102T060000\nRRULE:FREQ="


@pytest.mark.parametrize(
    ("rule", "active", "inactive"),
    [
        ("WEEKLY;BYDAY=MO,FR", "2026-03-06T18:00", "2026-03-06T17:59:59"),
        ("WEEKLY;BYDAY=MO,FR", "2026-03-07T05:59:59", "2026-03-07T06:00"),
        ("WEEKLY;BYDAY=MO,FR", "2026-03-10T03:00", "2026-03-09T03:00"),
        ("WEEKLY;INTERVAL=2", "1970-01-15T19:00", "1970-01-08T19:00"),
        ("DAILY", "2026-03-08T01:00", "2026-03-08T12:00"),
        ("MONTHLY;BYDAY=-1MO", "2026-03-30T19:00", "2026-03-23T19:00"),
        ("YEARLY;BYMONTH=3", "2026-03-01T19:00", "2026-04-01T19:00"),
    ],
)
def test_intervals(rule, active, inactive):
    schedule = Recurrence.parse(NIGHT + rule)
    assert schedule.is_active(datetime.fromisoformat(active))
    assert not schedule.is_active(datetime.fromisoformat(inactive))


@pytest.mark.parametrize("rule", ["DAILY;COUNT=3", "DAILY;BYDAY=MO", "WEEKLY;BYDAY=1MO", "WEEKLY;INTERVAL=0", "OFTEN"])
def test_what_a_camera_does_not_take(rule):
    with pytest.raises(ValueError, match="schedule"):
        Recurrence.parse(NIGHT + rule)
