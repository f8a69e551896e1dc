async def test_geometry_snaps_to_the_grid_and_stays_on_the_canvas(cgi):
    async def write(method, area, **geometry):
        params = {"viewArea": {"id": area, "rectangularGeometry": geometry}}
        reply = await cgi("viewarea/configure.cgi", method, params)
        listed = (await cgi("viewarea/info.cgi", "list"))["data"]["viewAreas"][1]["rectangularGeometry"]
        return reply["error"]["code"] if "error" in reply else tuple(listed.values())

    rest = {"horizontalSize": 645, "verticalOffset": 0, "verticalSize": 360}
    assert await write("setGeometry", 1000002, horizontalOffset=13, **rest) == (8, 640, 0, 360)
    assert await write("setGeometry", 1000002, horizontalOffset=3500, **rest) == 202
    assert await write("resetGeometry", 2) == 200
    assert await write("resetGeometry", 1000002) == (0, 3840, 0, 2160)
