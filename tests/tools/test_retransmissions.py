from datetime import datetime, timedelta

import pytest


async def test_retransmissions_are_asked_for_with_a_bare_number(agent):
    assert await agent.call("network_get_tcp_retransmissions") == {"retransmissions": 150, "period": "last 24 h"}
    assert agent.sent("/network-diagnostics/v1/netstats/tcpRetransmissions", "POST") == [24]
    assert (await agent.call("network_get_tcp_retransmissions", hours=0))["retransmissions"] == 294


async def test_spikes_are_in_the_cameras_time(agent):
    now = datetime.fromisoformat((await agent.call("get_time"))["localDateTime"])
    result = await agent.call("network_get_tcp_retransmission_spikes", count=2)
    assert agent.sent("/netstats/tcpRetransmissionSpikes", "POST") == [2]
    assert [spike["retransmissions"] for spike in result["spikes"]] == [57, 88] and result["more_may_exist"]
    latest = datetime.fromisoformat(result["spikes"][-1]["timestamp"])
    assert latest.utcoffset() and abs(now - latest - timedelta(minutes=90)) < timedelta(minutes=5)
    everything = await agent.call("network_get_tcp_retransmission_spikes", count=0)
    assert len(everything["spikes"]) == 3 and not everything["more_may_exist"]


@pytest.mark.parametrize("profile", ["q1656", "minimal"])
async def test_a_camera_without_the_api_does_not_report_zero(agent):
    await agent.fails("NOT_SUPPORTED", "network_get_tcp_retransmissions")
    await agent.fails("NOT_SUPPORTED", "network_get_tcp_retransmission_spikes")
