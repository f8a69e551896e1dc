import pytest

from edgemcp.simulator.faults import Fault
from tests.support.agent import unlogged


@pytest.mark.parametrize(("profile", "base"), [("everything", "/log/v1"), ("q1656", "/log/v1beta")])
async def test_the_persistent_log_is_switched_under_the_path_that_the_camera_lists(agent, base):
    assert await agent.call("log_get_persistent_enabled") == {"enabled": False}
    assert agent.sent(f"{base}/persistent/enabled", "GET") == [{}]
    result = await agent.call("log_set_persistent_enabled", enabled=True)
    assert agent.sent(f"{base}/persistent/enabled", "PATCH") == [True]
    assert unlogged(result) == {"before": {"enabled": False}, "after": {"enabled": True}, "verified": True}
    assert (await agent.call("log_clear_persistent"))["verified"] is None
    assert agent.sent(f"{base}/persistent/clearLog", "POST") == [{}]
    assert await agent.call("log_get_persistent_enabled") == {"enabled": True}


async def test_a_message_is_seen_in_the_log(agent):
    result = await agent.call("log_write_message", message="Dörr bytt", severity=4)
    assert agent.sent("/log/v1/writeMessage", "POST") == [{"msg": "Dörr bytt", "severity": 4}]
    (line,) = (await agent.call("get_system_log", filterText="Dörr bytt"))["lines"]
    assert "WARNING" in line and result["after"] == {"occurrences": 1, "newest": line}


async def test_an_earlier_copy_does_not_verify_a_message(agent, simulator):
    for count in (1, 2):
        result = await agent.call("log_write_message", message="Set password=hunter2 today")
        assert result["after"]["occurrences"] == count and "hunter2" not in str(result)
    simulator.fault = Fault("ignore-writes")
    await agent.fails("NOT_APPLIED", "log_write_message", message="Set password=hunter2 today")


async def test_a_debug_message_is_not_looked_for(agent):
    assert (await agent.call("log_write_message", message="probe", severity=7))["verified"] is None
    assert agent.sent("/writeMessage") == [{"msg": "probe", "severity": 7}]


@pytest.mark.parametrize("message", ["", "  ", "one\ntwo", "one\n", "one\rtwo", "one\u2028two", "x" * 4097])
async def test_a_message_is_one_line(agent, message):
    await agent.fails("INVALID_ARGUMENT", "log_write_message", message=message)
    assert not agent.sent("/writeMessage")
