import pytest


async def test_profiles(agent):
    profiles = (await agent.call("streamprofile_list", names="low"))["streamProfile"]
    assert agent.sent("streamprofile.cgi", "list") == [{"streamProfileName": []}]
    assert [profile["name"] for profile in profiles] == ["Low"]
    await agent.fails("NOT_FOUND", "streamprofile_list", names=["Nope"])


async def test_signed_video(agent):
    assert await agent.call("signedvideo_get", channel=1) == {"camera": 2, "channel": 1, "enabled": False}
    assert agent.sent("param.cgi") == [{"action": "list", "group": "Image.I1.MPEG.SignedVideo"}]


async def test_zipstream(agent):
    (status,) = (await agent.call("zipstream_get_status", camera=2))["channels"]
    assert agent.sent("zipstream/getstatus.cgi") == [{"schemaversion": "1", "camera": "2"}]
    assert (status["Channel"], status["Strength"]) == (2, "10")


@pytest.mark.parametrize("profile", ["minimal"])
async def test_an_older_camera(agent):
    assert (await agent.call("zipstream_get_status"))["channels"][0]["Strength"] == "10"
    await agent.fails("NOT_SUPPORTED", "signedvideo_get")


async def test_the_life_of_a_profile(agent):
    night = {"name": "Night shift", "description": "", "parameters": "fps=5"}
    created = await agent.call("streamprofile_create", profiles=[{"name": "Night shift", "parameters": "fps=5"}])
    assert agent.sent("streamprofile.cgi", "create") == [{"streamProfile": [night]}]
    assert (created["names"], created["after"]) == (["Night shift"], {"profiles": [night]})

    dim = night | {"description": "Dim"}
    updated = await agent.call("streamprofile_update", profiles=[{"name": "night", "description": "Dim"}])
    assert agent.sent("streamprofile.cgi", "update") == [{"streamProfile": [dim]}]
    assert updated["before"] == {"profiles": [night]}
    assert (await agent.call("streamprofile_list", names=["Night shift"]))["streamProfile"] == [dim]

    await agent.call("streamprofile_remove", names=created["names"])
    assert agent.sent("streamprofile.cgi", "remove") == [{"streamProfileName": [{"name": "Night shift"}]}]
    assert [each["name"] for each in (await agent.call("streamprofile_list"))["streamProfile"]] == ["Low", "High"]


@pytest.mark.parametrize(
    ("code", "method", "arguments"),
    [
        ("INVALID_ARGUMENT", "create", {"profiles": [{"name": "Low", "parameters": "fps=1"}]}),
        ("INVALID_ARGUMENT", "create", {"profiles": [{"name": "Gård", "parameters": "fps=1"}]}),
        ("INVALID_ARGUMENT", "create", {"profiles": [{"name": "A", "parameters": "720p at 15 fps"}]}),
        ("INVALID_ARGUMENT", "create", {"profiles": [{"name": "A", "parameters": "fps=1"}] * 2}),
        ("INVALID_ARGUMENT", "update", {"profiles": [{"name": "Low"}]}),
        ("NOT_FOUND", "update", {"profiles": [{"name": "Nope", "description": "x"}]}),
        ("NOT_FOUND", "remove", {"names": ["Low", "Hig"]}),
    ],
)
async def test_refused_profile_writes(agent, code, method, arguments):
    await agent.fails(code, f"streamprofile_{method}", **arguments)
    assert agent.sent("streamprofile.cgi", method) == []


async def test_signing_one_view(agent):
    result = await agent.call("signedvideo_set", channel=1, enabled=True)
    assert agent.sent("param.cgi", "update") == [{"action": "update", "Image.I1.MPEG.SignedVideo.Enabled": "yes"}]
    assert result["before"] == {"channel": 1, "enabled": False}
    assert (await agent.call("signedvideo_get", channel=1))["enabled"] is True
    assert (await agent.call("signedvideo_get"))["enabled"] is False


async def test_running_streams(agent):
    result = await agent.call("streamstatus_list")
    assert agent.sent("streamstatus.cgi", "getAllStreams") == [{}]
    assert result["streams"][0]["destination_address"] == "192.0.2.7" and "RTSP only" in result["note"]


async def test_a_producer_keeps_its_other_channels(agent):
    off = {"channel": 2, "enabled": False}
    await agent.call("metadataproducer_set_enabled", producers=[{"name": "motion tracker", "videochannels": [off]}])
    tracker = {"name": "VideoMotionTracker", "videochannels": [{"channel": 1, "enabled": True}, off]}
    assert agent.sent("analyticsmetadataconfig.cgi", "setEnabledProducers") == [{"producers": [tracker]}]
    listed = await agent.call("metadataproducer_list", producers=["motion"])
    assert agent.sent("analyticsmetadataconfig.cgi", "listProducers") == [{}]
    assert listed == {"producers": [tracker | {"niceName": "Motion tracker"}]}


async def test_metadata_samples(agent):
    assert len((await agent.call("metadataproducer_get_sample"))["producers"]) == 2
    assert agent.sent("analyticsmetadataconfig.cgi") == [{}]
    (sample,) = (await agent.call("metadataproducer_get_sample", producers=["scene"]))["producers"]
    assert agent.sent("config.cgi", "getSupportedMetadata") == [{"producers": ["AnalyticsSceneDescription"]}]
    assert sample["sampleFrameXML"].startswith("<tt:Frame")


async def test_unknown_producers_and_channels(agent):
    await agent.fails("NOT_FOUND", "metadataproducer_list", producers=["Nope"])
    await agent.fails("NOT_FOUND", "metadataproducer_get_sample", producers=["Nope"])
    ninth = [{"name": "motion", "videochannels": [{"channel": 9, "enabled": True}]}]
    assert (await agent.fails("NOT_FOUND", "metadataproducer_set_enabled", producers=ninth))["candidates"] == [1, 2]
