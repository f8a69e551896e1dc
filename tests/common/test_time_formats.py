from datetime import datetime
from zoneinfo import ZoneInfo

from edgemcp.common.times import format_local, format_millis, format_time, format_timestamp

LUND = ZoneInfo("Europe/Stockholm")


def test_a_time_is_cut_to_its_precision():
    moment = datetime(2025, 7, 1, 12, 0, 59, 999_600, LUND)
    assert format_time(moment) == "2025-07-01T12:00:59+02:00"
    assert format_time(moment, "milliseconds") == "2025-07-01T12:00:59.999+02:00"
    assert format_time(moment, "auto") == "2025-07-01T12:00:59.999600+02:00"


def test_the_offset_tells_a_repeated_hour_apart():
    assert format_timestamp(1_761_438_600, LUND) == "2025-10-26T02:30:00+02:00"
    assert format_millis(1_761_442_200_999, LUND) == "2025-10-26T02:30:00+01:00"


def test_a_local_time_has_an_offset():
    written = datetime.fromisoformat(format_local(1_761_438_600.7))
    assert written.tzinfo is not None and written.timestamp() == 1_761_438_600
