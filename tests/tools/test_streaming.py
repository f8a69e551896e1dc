import pytest


async def test_profiles(agent):
    profiles = (await agent.call("streamprofile_list", names="low"))["streamProfile"]
    assert agent.sent("streamprofile.cgi", "list") == [{"streamProfileName": []}]
    assert [profile["name"] for profile in profiles] == ["Low"]
    await agent.fails("NOT_FOUND", "streamprofile_list", names=["Nope"])


async def test_signed_video(agent):
    assert await agent.call("signedvideo_get", channel=1) == {"channel": 1, "enabled": False}
    assert agent.sent("param.cgi") == [{"action": "list", "group": "Image.I1.MPEG.SignedVideo"}]


async def test_zipstream(agent):
    (status,) = (await agent.call("zipstream_get_status", camera=2))["channels"]
    assert agent.sent("zipstream/getstatus.cgi") == [{"schemaversion": "1", "camera": "2"}]
    assert (status["Channel"], status["Strength"]) == (2, "10")


@pytest.mark.parametrize("profile", ["minimal"])
async def test_an_older_camera(agent):
    assert (await agent.call("zipstream_get_status"))["channels"][0]["Strength"] == "10"
    await agent.fails("NOT_SUPPORTED", "signedvideo_get")
