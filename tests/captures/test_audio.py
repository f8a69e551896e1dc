"""The audio parameters of real cameras."""

import pytest


@pytest.mark.parametrize(
    ("device", "streams", "duplex", "gain", "reasons"),
    [("P3245-LVE-11.11.192", 8, "full", 15, 2), ("M1065-LW-9.10.1", 2, "half", 10, 1)],
)
async def test_cameras_with_audio(agent, replay, device, streams, duplex, gain, reasons):
    replay(device)
    config = await agent.call("get_audio_config")
    assert (len(config["streams"]), config["duplexMode"]) == (streams, duplex)
    assert len(config["streams"][0]["because"]) == reasons and "opus" in config["offers"]["Format"]
    settings = await agent.call("audio_get_settings")
    assert (settings["sources"][0]["InputGain"], settings["global"]["MaxListeners"]) == (gain, 20)
    urls = await agent.call("get_audio_urls")
    assert "unavailable" not in urls and "audio/axis-mulaw-128" in urls["talk"]["content_types"]
    (clip,) = (await agent.call("mediaclip_list"))["clips"]
    assert (clip["clip"], clip["Name"]) == (9, "Camera clicks")


async def test_a_spare_source_is_not_said_to_be_off(agent, replay):
    replay("P3245-LVE-11.11.192")
    assert (await agent.call("get_audio_config"))["sources"][1] == {"index": 1, "name": "Audio", "audioEncoding": "aac"}
    await agent.fails("INVALID_ARGUMENT", "audio_set_enabled", enabled=True, sourceIndex=1)


async def test_an_old_camera_has_no_play_options(agent, replay):
    replay("M1065-LW-9.10.1")
    assert "volume" in (await agent.fails("NOT_SUPPORTED", "mediaclip_play", clip=9, volume=20))["message"]


async def test_a_camera_without_audio(agent, replay):
    replay("Companion-Bullet-LE-9.80.2.2")
    assert await agent.call("get_audio_config") == {"supported": False}
    await agent.fails("NOT_SUPPORTED", "mediaclip_list")
