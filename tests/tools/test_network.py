import pytest

from edgemcp.simulator.apis.network import Ntp


async def test_reads(agent):
    assert (await agent.call("network_get_info"))["devices"][0]["name"] == "eth0"
    assert agent.sent("network_settings.cgi", "getNetworkInfo") == [{}]
    assert (await agent.call("ntp_get_info"))["client"]["synced"] is True
    assert agent.sent("ntp.cgi", "getNTPInfo") == [{}]
    assert (await agent.call("mdnssd_get_info"))["enabled"] is True
    assert agent.sent("mdnssd.cgi", "getMdnssdInfo") == [{}]


async def test_new_time_servers_keep_the_rest(agent):
    result = await agent.call("ntp_set_client_configuration", staticServers=["ntp.example.net", ""])
    settings = {"enabled": True, "NTSEnabled": False, "serversSource": "static", "minpoll": 6, "maxpoll": 10}
    settings |= {"staticServers": ["ntp.example.net"], "staticNTSKEServers": []}
    assert agent.sent("ntp.cgi", "setNTPClientConfiguration") == [settings | {"NTSKEServerCACerts": []}]
    assert result["after"] == settings and "note" not in result
    assert (await agent.call("ntp_get_info"))["client"]["staticServers"] == ["ntp.example.net"]


@pytest.mark.parametrize(
    ("arguments", "note"),
    [
        ({"staticServers": ["a"], "serversSource": "DHCP"}, "only if DHCP"),
        ({"staticServers": ["a"], "enabled": False}, "enabled is false"),
        ({"staticServers": ["a"], "NTSEnabled": True}, "staticServers is not in use"),
        ({"NTSEnabled": True}, "cannot synchronise"),
    ],
)
async def test_servers_that_will_not_set_the_clock_are_pointed_out(agent, arguments, note):
    assert note in (await agent.call("ntp_set_client_configuration", **arguments))["note"]


@pytest.mark.parametrize("arguments", [{}, {"minpoll": 11}, {"staticServers": list("abcdef")}])
async def test_refused_ntp_settings(agent, arguments):
    await agent.fails("INVALID_ARGUMENT", "ntp_set_client_configuration", **arguments)
    assert agent.sent("ntp.cgi", "setNTPClientConfiguration") == []


async def test_a_setting_that_the_firmware_lacks(agent, simulator):
    del simulator.device.api(Ntp).state["staticNTSKEServers"]
    await agent.fails("NOT_SUPPORTED", "ntp_set_client_configuration", staticNTSKEServers=["a"])


async def test_the_friendly_name_is_limited_in_bytes(agent):
    await agent.fails("INVALID_ARGUMENT", "mdnssd_set_configuration")
    assert (
        "50 bytes"
        in (await agent.fails("INVALID_ARGUMENT", "mdnssd_set_configuration", friendlyName="å" * 25))["message"]
    )
    await agent.call("mdnssd_set_configuration", friendlyName="å" * 24)
    assert agent.sent("mdnssd.cgi", "setMdnssdConfiguration") == [{"friendlyName": "å" * 24}]
    assert await agent.call("mdnssd_get_info") == {"enabled": True, "friendlyName": "å" * 24}


async def test_discovery(agent, simulator):
    (device,) = (await agent.call("mdnssd_discover", services=["_axis-video._tcp"], timeoutSeconds=15))["devices"]
    assert agent.sent("mdnssd.cgi", "discover") == [{"services": ["_axis-video._tcp"], "timeout": 15}]
    assert simulator.requests[0].json["apiVersion"] == "1.1" and device["ipv4Addresses"] == ["192.0.2.11"]
    await agent.fails("INVALID_ARGUMENT", "mdnssd_discover", services=["_http._tcp", "cameras"])
