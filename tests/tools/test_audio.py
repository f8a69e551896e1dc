import pytest

from edgemcp.simulator.apis.media_clips import MediaClips
from edgemcp.simulator.parameters import Parameter


def update(group, **values):
    return [{"action": "update"} | {f"{group}.{name}": value for name, value in values.items()}]


def microphone(kind="mic", **signal):
    types = [{"id": kind, "signalingTypes": [{"id": "unbalanced", **signal}]}]
    return [{"id": "0", "inputs": [{"id": "0", "connectionTypes": types}]}]


def plugin(name, **settings):
    return [{"id": "0", "inputs": [{"id": "0", "plugins": [{"id": name, "settings": settings}]}]}]


async def test_sound_needs_both_switches(agent):
    config = await agent.call("get_audio_config")
    assert agent.sent("param.cgi") == [{"action": "list", "group": "Audio,AudioSource,Properties.Audio"}]
    assert config["sources"][0]["input"] is True and len(config["streams"][0]["because"]) == 2
    result = await agent.call("audio_set_enabled", enabled=True)
    switches = {"action": "update", "Audio.A0.Enabled": "yes", "AudioSource.A0.AudioSupport": "yes"}
    assert agent.sent("param.cgi", "update") == [switches]
    assert (result["before"], result["carries_sound"]) == ({"Enabled": False, "AudioSupport": False}, True)
    second = await agent.call("audio_set_enabled", enabled=True, configIndex=1)
    assert agent.sent("param.cgi", "update") == update("Audio.A1", Enabled="yes")
    assert second["before"] == {"Enabled": False, "AudioSupport": True}
    await agent.call("audio_set_enabled", enabled=False, configIndex=1, audioSupport=True)
    assert [stream["carries_sound"] for stream in (await agent.call("get_audio_config"))["streams"]] == [True, False]
    await agent.call("audio_set_enabled", enabled=False, configIndex=1)
    assert [stream["carries_sound"] for stream in (await agent.call("get_audio_config"))["streams"]] == [False, False]


async def test_a_muted_microphone_is_not_reported_as_heard(agent):
    await agent.call("audio_configure_source", inputGain="mute")
    assert (await agent.call("audio_set_enabled", enabled=True))["because"] == ["the input is muted"]


async def test_source_stream_and_global_settings(agent):
    result = await agent.call("audio_configure_source", name="007", inputGain="30.0", outputGain=-15, speakerAmp=True)
    sent = update("AudioSource.A0", Name="007", InputGain="30", OutputGain="-15", SpeakerAmp="yes")
    assert agent.sent("param.cgi", "update") == sent
    assert result["before"] == {"Name": "Audio", "InputGain": 15, "OutputGain": -30, "SpeakerAmp": False}
    await agent.call("audio_configure_stream", index=1, httpMessageType="multipart", source=0, nbrOfChannels=2)
    sent = update("Audio.A1", HTTPMessageType="multipart", Source="0", NbrOfChannels="2")
    assert agent.sent("param.cgi", "update") == sent
    await agent.call("audio_set_global_settings", maxListeners=0, dscp=46)
    assert agent.sent("param.cgi", "update") == update("Audio", MaxListeners="0", DSCP="46")
    settings = await agent.call("audio_get_settings")
    assert (settings["sources"][0]["Name"], settings["sources"][0]["InputGain"]) == ("007", 30)
    assert (settings["streams"][1]["NbrOfChannels"], settings["global"]["DSCP"]) == (2, 46)


@pytest.mark.parametrize("profile", ["q1656"])
@pytest.mark.parametrize(
    ("code", "tool", "arguments"),
    [
        ("INVALID_ARGUMENT", "audio_configure_source", {}),
        ("INVALID_ARGUMENT", "audio_set_global_settings", {}),
        ("INVALID_ARGUMENT", "audio_configure_source", {"inputGain": "loud"}),
        ("NOT_SUPPORTED", "audio_configure_source", {"name": "Hall", "speakerAmp": True}),
        ("NOT_FOUND", "audio_configure_source", {"index": 1, "name": "Hall"}),
        ("NOT_FOUND", "audio_configure_stream", {"source": 3}),
        ("NOT_FOUND", "audio_set_enabled", {"enabled": True, "configIndex": 5}),
    ],
)
async def test_refusals_write_nothing(agent, code, tool, arguments):
    await agent.fails(code, tool, **arguments)
    assert agent.sent("param.cgi", "update") == []


async def test_a_value_that_the_camera_refuses(agent):
    await agent.fails("INVALID_ARGUMENT", "audio_configure_source", inputType="digital")
    await agent.fails(
        "INVALID_ARGUMENT", "audiodevice_set_settings", devices=microphone(channels=[{"id": 0, "gain": 7}])
    )


@pytest.mark.parametrize("profile", ["minimal"])
async def test_a_camera_without_audio(agent):
    assert await agent.call("get_audio_config") == {"supported": False}
    for tool in ("audio_get_settings", "get_audio_urls", "mediaclip_list", "audiodevice_get_settings"):
        await agent.fails("NOT_SUPPORTED", tool)


async def test_urls_are_built_and_not_fetched(agent, simulator):
    simulator.device.parameters["Network.RTSP.Port"] = "8554"
    urls = await agent.call("get_audio_urls", host="https://cam.example")
    assert agent.sent("receive.cgi") == agent.sent("transmit.cgi") == []
    assert urls["listen_http"] == "https://cam.example/axis-cgi/audio/receive.cgi"
    assert urls["listen_rtsp"] == "rtsp://cam.example:8554/axis-media/media.amp?audio=1"
    assert urls["talk"]["url"] == "https://cam.example/axis-cgi/audio/transmit.cgi"
    assert urls["talk"]["content_types"][0] == "audio/basic" and urls["carries_sound"] is False
    await agent.call("audio_set_global_settings", duplexMode="get")
    urls = await agent.call("get_audio_urls")
    assert "talk" not in urls and [part["code"] for part in urls["unavailable"]] == ["NOT_CONFIGURED"]


async def test_a_device_change_keeps_the_rest_and_can_be_set_back(agent):
    offered = await agent.call("audiodevice_get_capabilities")
    assert agent.sent("audiodevicecontrol.cgi", "getDevicesCapabilities") == [{}]
    assert 45 in offered["devices"][0]["inputs"][0]["connectionTypes"][0]["signalingTypes"][0]["gainValues"]
    original = (await agent.call("audiodevice_get_settings"))["devices"]
    result = await agent.call("audiodevice_set_settings", devices=microphone(channels=[{"id": "0", "gain": 45}]))
    (sent,) = agent.sent("audiodevicecontrol.cgi", "setDevicesSettings")
    assert repr(sent["devices"]) == repr(original).replace("'gain': 15", "'gain': 45", 1)
    assert result["before"] == {"devices": microphone(channels=[{"id": 0, "gain": 15}])}
    heard, speaker = (await agent.call("audiodevice_get_settings"))["in_use"]
    assert (heard["connectionType"], heard["channels"][0]["gain"], speaker["output"]) == ("mic", 45, "0")
    await agent.call("audiodevice_set_settings", **result["before"])
    assert (await agent.call("audiodevice_get_settings"))["devices"] == original
    assert (await agent.call("audiodevice_set_settings", devices=original))["verified"] is True


async def test_hazardous_power_needs_consent_by_every_route(agent, simulator):
    assert await agent.call("audiodevice_get_hazardous_settings") == {"powerTypes": ["R12"]}
    assert agent.sent("audiodevicecontrol.cgi", "getHazardousSettings") == [{}]
    await agent.call("audiodevice_set_settings", devices=microphone(powerType="5V"))
    await agent.fails("CONFIRMATION_REQUIRED", "audiodevice_set_settings", devices=microphone(powerType="R12"))
    assert agent.sent("audiodevicecontrol.cgi", "setDevicesSettings") == []
    await agent.call("audiodevice_set_settings", devices=microphone(powerType="R12"), allowHazardousPower=True)
    line, mic = ([{"id": "0", "inputs": [{"id": "micro", "connectionTypeSelected": kind}]}] for kind in ("line", "mic"))
    await agent.call("audiodevice_set_settings", devices=line)
    await agent.fails("CONFIRMATION_REQUIRED", "audiodevice_set_settings", devices=mic)
    simulator.device.parameters["AudioSource.A0.MicrophonePowerType"] = "r12"
    await agent.call("audio_configure_source", microphonePower=False)
    await agent.fails("CONFIRMATION_REQUIRED", "audio_configure_source", microphonePower=True)
    await agent.call("audio_configure_source", microphonePower=True, allowHazardousPower=True)


async def test_analytics_plugins(agent):
    schemas = (await agent.call("audioanalytics_get_plugin_schemas"))["schemas"]
    assert agent.sent("audioanalytics.cgi", "getPluginsSchemas") == [{}]
    assert schemas[0]["properties"]["threshold"]["minimum"] == -180
    result = await agent.call("audioanalytics_set_plugins_settings", devices=plugin("adaptive", threshold=-6.5))
    plugins = [
        {"id": "AdaptiveAudioDetection", "settings": {"enable": False, "threshold": -6.5}},
        {"id": "Classification", "settings": {"enable": False}},
    ]
    tree = {"devices": [{"id": "0", "inputs": [{"id": "0", "plugins": plugins}], "outputs": []}]}
    assert agent.sent("audioanalytics.cgi", "setPluginsSettings") == [tree]
    assert result["before"] == {"devices": plugin("AdaptiveAudioDetection", threshold=-12)}
    assert await agent.call("audioanalytics_get_plugins_settings") == tree


async def test_mixer_plugins(agent):
    schema = (await agent.call("audiomixer_get_plugin_schema", plugin="gain"))["schema"]
    assert agent.sent("audiomixer.cgi", "getPluginSchema") == [{"plugin": "automaticGainControl"}]
    assert "target" in schema["properties"]
    await agent.fails("NOT_FOUND", "audiomixer_get_plugin_schema", plugin="reverb")
    await agent.call("audiomixer_set_plugins_settings", devices=plugin("voiceEnhancer", enabled=True))
    (sent,) = agent.sent("audiomixer.cgi", "setPluginsSettings")
    assert sent["devices"][0]["inputs"][0]["plugins"][1]["settings"] == {"enabled": True, "noiseSuppression": -6}
    assert await agent.call("audiomixer_get_plugins_settings") == sent


@pytest.mark.parametrize(
    ("code", "devices"),
    [
        ("INVALID_ARGUMENT", []),
        ("INVALID_ARGUMENT", plugin("Classification")),
        ("INVALID_ARGUMENT", plugin("Classification", enabled=True)),
        ("INVALID_ARGUMENT", plugin("Classification", enable=1)),
        ("INVALID_ARGUMENT", plugin("Classification", enable=True) * 2),
        ("NOT_FOUND", plugin("Gunshot", enable=True)),
    ],
)
async def test_a_plugin_change_names_only_what_the_camera_has(agent, code, devices):
    await agent.fails(code, "audioanalytics_set_plugins_settings", devices=devices)
    assert agent.sent("audioanalytics.cgi", "setPluginsSettings") == []


async def test_clips_are_played_renamed_and_removed(agent, simulator):
    played = await agent.call("mediaclip_play", clip="bell", repeat=-1, volume=0, audiodeviceid=0, audiooutputid=0)
    options = {"repeat": "-1", "volume": "0", "audiodeviceid": "0", "audiooutputid": "0"}
    assert agent.sent("mediaclip.cgi") == [{"action": "play", "clip": "0"} | options]
    assert played["verified"] is None and simulator.device.api(MediaClips).state["playing"] == 0
    await agent.call("mediaclip_stop")
    assert agent.sent("mediaclip.cgi") == [{"action": "stop"}]
    renamed = await agent.call("mediaclip_rename", clip=4, name="Stängt & låst")
    assert agent.sent("mediaclip.cgi") == [{"action": "update", "clip": "4", "name": "Stängt & låst"}]
    assert renamed["before"] == {"name": "Closing time"}
    await agent.call("mediaclip_remove", clip="door bell")
    assert agent.sent("mediaclip.cgi") == [{"action": "remove", "clip": "0"}]
    clips = (await agent.call("mediaclip_list"))["clips"]
    assert [(clip["clip"], clip["Name"]) for clip in clips] == [(4, "Stängt & låst"), (9, "Camera clicks")]


async def test_clip_refusals(agent, simulator):
    await agent.fails("NOT_FOUND", "mediaclip_remove", clip="bell")
    await agent.fails("NOT_FOUND", "mediaclip_play", clip=1)
    await agent.fails("INVALID_ARGUMENT", "mediaclip_play", clip=0, audiodeviceid=0)
    await agent.fails("INVALID_ARGUMENT", "mediaclip_rename", clip=0, name="a\nb")
    await agent.fails("CAMERA_ERROR", "mediaclip_play", clip=0, audiodeviceid=3, audiooutputid=0)
    simulator.device.parameters.remove("Properties.AudioClip")
    await agent.fails("NOT_SUPPORTED", "mediaclip_play", clip=0, volume=10)
    assert agent.sent("mediaclip.cgi") == []


@pytest.mark.parametrize(
    ("values", "carries_sound"),
    [
        ({"AudioSupport": "no"}, False),
        ({"A0.Channel.C0.InputGain": "mute", "A0.Channel.C1.InputGain": "mute"}, False),
        ({"A0.Channel.C0.InputGain": "mute", "A0.Channel.C1.InputGain": "inherit"}, True),
        ({"A0.InputGain": "mute", "A0.Channel.C0.InputGain": "inherit"}, False),
        ({"A0.InputGain": "mute", "A0.Channel.C0.InputGain": "15"}, True),
    ],
)
async def test_the_switch_of_all_sources_and_the_gain_of_each_channel_count(agent, simulator, values, carries_sound):
    await agent.call("audio_set_enabled", enabled=True)
    simulator.device.parameters.define("AudioSource", {name: Parameter(value) for name, value in values.items()})
    assert (await agent.call("get_audio_config"))["streams"][0]["carries_sound"] is carries_sound


async def test_listening_goes_by_the_source_of_the_stream(agent, simulator):
    define = simulator.device.parameters.define
    define("Properties.Audio.Source", {"A0.Input": Parameter("no"), "A1.Input": Parameter("yes")})
    define("AudioSource.A1", {"Name": Parameter("Second")})
    define("Audio.A0", {"Source": Parameter("1")})
    assert "unavailable" not in await agent.call("get_audio_urls")
