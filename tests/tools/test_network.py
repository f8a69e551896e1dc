async def test_reads(agent):
    assert (await agent.call("network_get_info"))["devices"][0]["name"] == "eth0"
    assert agent.sent("network_settings.cgi", "getNetworkInfo") == [{}]
    assert (await agent.call("ntp_get_info"))["client"]["synced"] is True
    assert agent.sent("ntp.cgi", "getNTPInfo") == [{}]
    assert (await agent.call("mdnssd_get_info"))["enabled"] is True
    assert agent.sent("mdnssd.cgi", "getMdnssdInfo") == [{}]
