async def test_status(agent):
    result = await agent.call("mqtt_get_client_status")
    assert agent.sent("mqtt/client.cgi", "getClientStatus") == [{}]
    assert result["status"].keys() == {"state", "connectionStatus"} and result["config"]["password"] == "***"
