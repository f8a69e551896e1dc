async def test_a_refused_ntp_write_changes_nothing(cgi):
    await cgi("ntp.cgi", "setNTPClientConfiguration", {"staticServers": [""]})
    refused = await cgi("ntp.cgi", "setNTPClientConfiguration", {"staticServers": ["a"], "maxpoll": 25})
    assert refused["error"]["code"] == 4004
    client = (await cgi("ntp.cgi", "getNTPInfo"))["data"]["client"]
    assert (client["staticServers"], client["synced"]) == ([], False)


async def test_the_friendly_name_is_a_parameter_of_48_bytes(cgi, simulator):
    assert (await cgi("mdnssd.cgi", "setMdnssdConfiguration", {"friendlyName": "å" * 25}))["error"]["code"] == 4004
    await cgi("mdnssd.cgi", "setMdnssdConfiguration", {"friendlyName": "Gate"})
    assert simulator.device.parameters["Network.Bonjour.FriendlyName"] == "Gate"


async def test_discover_finds_those_with_the_service(cgi):
    reply = await cgi("mdnssd.cgi", "discover", {"services": ["_axis-video._tcp"], "timeout": 1}, "1.1")
    assert [device["ipv4Addresses"] for device in reply["data"]["devices"]] == [["192.0.2.11"]]


async def test_the_mac_address_is_the_serial_number(cgi):
    data = (await cgi("network_settings.cgi", "getNetworkInfo"))["data"]
    assert data["devices"][0]["macAddress"] == "00:40:8c:51:a0:01"
