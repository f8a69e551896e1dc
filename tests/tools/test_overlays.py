async def test_listing(agent):
    overlays = await agent.call("overlay_list", camera=1)
    assert agent.sent("dynamicoverlay.cgi", "list") == [{"camera": 1}]
    assert [overlay["identity"] for overlay in overlays["textOverlays"] + overlays["imageOverlays"]] == [1, 2]
    assert (await agent.call("overlay_get_capabilities", camera=1))["maxTextLength"] == 512
    assert agent.sent("dynamicoverlay.cgi", "getOverlayCapabilities") == [{}]
