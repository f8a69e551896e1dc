"""Writes that start from what real cameras said. A recording acknowledges none, so only the request is judged."""


async def test_a_clock_that_has_not_synchronised(agent, replay):
    replay("P3285-unknown")
    client = (await agent.call("ntp_get_info"))["client"]
    assert (client["enabled"], client["synced"]) == (True, False)


async def test_merging_into_a_real_mqtt_configuration(agent, replay):
    replay("P3265-V-12.11.77")
    await agent.raw("mqtt_configure_client", server={"protocol": "ssl", "host": "broker.example.net"})
    (sent,) = agent.sent("mqtt/client.cgi", "configureClient")
    assert (sent["server"]["port"], sent["clientId"], sent["cleanSession"]) == (8883, "client_B8A44F100003", False)
    assert sent["ssl"] == {"validateServerCert": False} and sent["keepExistingPassword"] is False


async def test_merging_into_real_ntp_settings(agent, replay):
    replay("P3265-V-12.11.77")
    await agent.raw("ntp_set_client_configuration", maxpoll=12)
    (sent,) = agent.sent("ntp.cgi", "setNTPClientConfiguration")
    assert (sent["staticServers"], sent["maxpoll"]) == (["10.0.0.17"], 12) and "synced" not in sent


async def test_merging_into_a_real_stream_profile(agent, replay):
    replay("P3265-V-12.11.77")
    await agent.raw("streamprofile_update", profiles=[{"name": "pro_low", "description": "Preview"}])
    (sent,) = agent.sent("streamprofile.cgi", "update")[0]["streamProfile"]
    assert sent["name"] == "View Area 1_ACS_Pro_Low" and "fps=8" in sent["parameters"]


async def test_a_real_camera_without_signed_video(agent, replay):
    replay("P3245-LVE-11.11.192")
    await agent.fails("NOT_SUPPORTED", "signedvideo_set", enabled=True)
    assert agent.sent("param.cgi", "update") == []
