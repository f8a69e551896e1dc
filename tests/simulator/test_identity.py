import aiohttp


async def test_a_request_without_login_is_challenged(camera_url):
    async with aiohttp.request("POST", camera_url / "axis-cgi/basicdeviceinfo.cgi") as response:
        assert response.status == 401
        assert response.headers["WWW-Authenticate"].startswith("Digest ")


async def test_one_unknown_property_fails_the_call(cgi):
    reply = await cgi("basicdeviceinfo.cgi", "getProperties", {"propertyList": ["ProdNbr", "Nope"]})
    assert reply["error"]["code"] == 1000


async def test_a_newer_version_than_the_cameras_is_refused(cgi):
    assert (await cgi("basicdeviceinfo.cgi", "getAllProperties", version="1.4"))["error"]["code"] == 2003
    assert (await cgi("basicdeviceinfo.cgi", "getAllProperties"))["data"]["propertyList"]["ProdNbr"] == "SIM-4K"
