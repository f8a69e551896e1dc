import pytest

from edgemcp.catalog.moving import starts_move
from tests.support.catalog import CATALOG


@pytest.mark.parametrize(
    ("name", "arguments", "expected"),
    [
        ("ptz_move", {"move": "left"}, True),
        ("ptz_move", {"move": "left", "device": "Gate"}, True),
        ("ptz_move", {"move": "stop"}, False),
        ("ptz_move", {"move": "left", "dry_run": True}, False),
        ("ptz_move", {"move": ["nowhere"]}, False),
        ("ptz_continuous_move", {}, False),
        ("ptz_preset_save", {"name": "Gate"}, False),
        ("unknown", {}, False),
    ],
)
def test_only_a_call_that_runs_a_motor_is_a_move(name, arguments, expected):
    assert starts_move(CATALOG, name, arguments) is expected
    assert starts_move(CATALOG, "run_write_tool", {"tool": name, "arguments": arguments}) is expected
