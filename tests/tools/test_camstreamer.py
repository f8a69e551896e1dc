import json
from datetime import datetime
from types import SimpleNamespace

import pytest

from edgemcp.common.redaction import masked_url
from edgemcp.simulator.apis.camstreamer import CamOverlay, CamStreamer, CamSwitcher
from edgemcp.simulator.wire import text_reply
from tests.support.catalog import each_tool

KEY = "k3y"
"""In every secret of the simulated apps."""
KEYED_URL = f"rtmp://live.example.com/app/{KEY}"


@each_tool(lambda tool: tool.toolset == "camstreamer")
async def test_no_key_reaches_a_result(agent, tool):
    assert KEY not in json.dumps(await agent.call(tool.name, **tool.example))


@pytest.mark.parametrize(
    ("status", "body", "code"),
    [
        (200, f'{{"status":200,"data":{{"streamList":[{{"url":"{KEYED_URL}"', "BAD_REPLY"),
        (200, f'{{"status":200,"data":["{KEYED_URL}"]}}', "BAD_REPLY"),
        (200, f'{{"status":200,"data":{{"url":"{KEYED_URL}"}}}}', "BAD_REPLY"),
        (200, f'{{"status":500,"message":"Cannot reach {KEYED_URL}","data":{{}}}}', "CAMERA_ERROR"),
        (500, f'{{"message":"Cannot reach {KEYED_URL}"}}', "CAMERA_ERROR"),
        (500, KEYED_URL, "CAMERA_ERROR"),
    ],
)
async def test_no_key_reaches_an_error(agent, simulator, status, body, code):
    simulator.replay = SimpleNamespace(handler=lambda path: "local" in path and (lambda _: text_reply(body, status)))
    error = await agent.fails(code, "camstreamer_list_streams")
    assert KEY not in json.dumps(error) and ("Cannot reach" in error["message"]) == ("Cannot reach" in body)


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("rtmps://me:k3y@host.example:443/app/k3y", "rtmps://host.example:443/***"),
        ("srt://[2001:db8::1]:9000?streamid=k3y", "srt://[2001:db8::1]:9000/***"),
        ("udp://239.0.0.1:1234", "udp://239.0.0.1:1234"),
        ("rtmp://k3y:12/34@host.example/app", "***"),
        ("rtmp://host.example k3y", "***"),
        ("k3y", "***"),
        ("", None),
        (None, None),
    ],
)
def test_a_url_is_cut_to_its_host(url, shown):
    assert masked_url(url) == shown


async def test_starting_a_stream(agent, simulator):
    assert (await agent.call("camstreamer_stream_status", stream_id="gate"))["is_streaming"] is False
    assert agent.sent("get_streamstat.cgi") == [{"stream_id": "4102"}]
    result = await agent.call("camstreamer_control_stream", stream_id=4102, enabled=True)
    assert agent.sent("set_stream_enabled.cgi", "POST") == [{"stream_id": "4102", "enabled": "1"}]
    assert not any(request.query for request in simulator.requests if request.method == "POST")
    assert (result["before"], result["after"]) == ({"enabled": False}, {"enabled": True})
    status = await agent.call("camstreamer_stream_status", stream_id="gate")
    assert status["is_streaming"] is True and datetime.fromisoformat(status["stream_bytes_time"]).tzinfo
    assert (await agent.call("camstreamer_list_streams"))["streams"][0] == {
        "stream_id": "4101",
        "title": "Yard live",
        "platform": "youtube_rtmp",
        "enabled": True,
        "active": True,
        "trigger": "manual",
        "input": "CRS",
        "output": "video",
        "destination": "rtmp://live.example.com/***",
    }
    assert agent.sent("camstreamer/stream_list.cgi") == [{"action": "get"}]


async def test_a_live_stream_is_not_restarted(agent):
    await agent.call("camstreamer_control_stream", stream_id=4101, enabled=True)
    assert agent.sent("set_stream_enabled.cgi") == []


@pytest.mark.parametrize(("age", "cgi"), [("old_paths", "stream/set.cgi"), ("old_format", "set_stream_enabled.cgi")])
async def test_older_streams(agent, simulator, age, cgi):
    simulator.device.api(CamStreamer).state[age] = True
    await agent.fails("NOT_FOUND", "camstreamer_control_stream", stream_id=7, enabled=True)
    await agent.call("camstreamer_control_stream", stream_id=4101, enabled=False)
    assert agent.sent(cgi) == [{"stream_id": "4101", "enabled": "0"}]
    streams = (await agent.call("camstreamer_list_streams"))["streams"]
    assert [stream["enabled"] for stream in streams] == [False, False] and KEY not in json.dumps(streams)


@pytest.mark.parametrize("base", ["/local/camswitcher/api", "/local/camswitcher"])
async def test_the_queue(agent, simulator, base):
    simulator.device.api(CamSwitcher).state["base"] = base
    await agent.call("camswitcher_queue_playlist", playlist_name="tour")
    assert agent.sent(f"{base}/playlist_queue_push.cgi") == [{"playlist_name": "p0a1"}]
    skipped = await agent.call("camswitcher_play_next")
    assert agent.sent(f"{base}/playlist_queue_play_next.cgi") == [{}]
    assert (skipped["before"], skipped["after"]) == (["p0b2", "p0a1"], ["p0a1"])
    assert await agent.call("camswitcher_get_queue") == {"queue": [{"id": "p0a1", "niceName": "Site tour"}]}
    await agent.call("camswitcher_clear_queue")
    assert agent.sent(f"{base}/playlist_queue_clear.cgi") == [{}]
    assert await agent.call("camswitcher_get_queue") == {"queue": []}
    assert agent.sent(f"{base}/playlist_queue_list.cgi") == [{}]
    assert (await agent.call("camswitcher_play_next"))["verified"] is None


@pytest.mark.parametrize(("name", "key"), [("loop", "p0b2"), ("Intro", "s1a2"), ("dock", "c9f8"), ("p0b2", "p0b2")])
async def test_switching_sends_the_id(agent, simulator, name, key):
    assert (await agent.call("camswitcher_switch_playlist", playlist_name=name))["verified"] is None
    assert agent.sent("playlist_switch.cgi") == [{"playlist_name": key}]
    assert simulator.device.api(CamSwitcher).state["playing"] == key
    playlists = (await agent.call("camswitcher_list_playlists"))["playlists"]
    assert agent.sent("playlists.cgi") == [{"action": "get"}]
    assert [step["id"] for step in playlists[0]["stream_list"]] == ["c9f8", "s1a2"]


async def test_a_part_of_an_id_names_no_playlist(agent):
    await agent.fails("NOT_FOUND", "camswitcher_switch_playlist", playlist_name="b2")


async def test_clips_and_output(agent):
    clip = {"id": "s1a2", "niceName": "Intro", "channel": "av", "duration": 12, "storage": "SD_DISK"}
    assert await agent.call("camswitcher_list_clips") == {"clips": [clip]}
    assert agent.sent("clips.cgi") == [{"action": "get"}]
    assert (await agent.call("camswitcher_output_info"))["rtsp_url"] == "rtsp://127.0.0.1:1554/***"
    assert agent.sent("output_info.cgi") == [{}]


async def test_a_graphic(agent, simulator):
    fields = {"home": "1 & 2", "away team": "Åre"}
    hidden = await agent.call(
        "camoverlay_update_graphic_text",
        service_id=2,
        fields=fields,
        colors={"home": "#0080ff", "away team": "255000009"},
    )
    colors = {"home_color": "000128255", "away team_color": "255000009"}
    assert agent.sent("customGraphics.cgi", "POST") == [{"action": "update_text", "service_id": "2"} | fields | colors]
    assert simulator.device.api(CamOverlay).state["on_screen"]["2"] == fields and "disabled" in hidden["note"]
    await agent.call("camoverlay_set_service_enabled", service_id="score", enabled=True)
    assert agent.sent("api/enabled.cgi", "POST") == [{"id_2": "1"}]
    listed = await agent.call("camoverlay_list_services")
    assert agent.sent("services.cgi") == [{"action": "get"}] and listed["app_enabled"] is True
    assert (listed["services"][1]["enabled"], listed["services"][1]["fields"]) == (True, ["home", "away team"])


@pytest.mark.parametrize(("saves", "verified", "saved"), [(False, None, "Open until six"), (True, True, "Shut")])
async def test_a_ticker(agent, simulator, saves, verified, saved):
    simulator.device.api(CamOverlay).saves_ticker_text = saves
    assert (await agent.call("camoverlay_infoticker", service_id="news", text="Shut"))["verified"] is verified
    assert agent.sent("infoticker.cgi", "GET") == [{"service_id": "1", "text": "Shut"}]
    assert (await agent.call("camoverlay_list_services"))["services"][0]["saved_text"] == saved


async def test_a_ticker_fed_from_a_url(agent, simulator):
    simulator.device.api(CamOverlay).state["services"]["1"] |= {"sourceType": "url", "source": KEYED_URL}
    listed = await agent.call("camoverlay_list_services")
    assert listed["services"][0]["source_url"] == "rtmp://live.example.com/***" and KEY not in json.dumps(listed)


@pytest.mark.parametrize(
    ("code", "arguments"),
    [
        ("INVALID_ARGUMENT", {"fields": {"action": "update_image"}}),
        ("INVALID_ARGUMENT", {"fields": {"service_id": "1"}}),
        ("INVALID_ARGUMENT", {"fields": {}}),
        ("INVALID_ARGUMENT", {"colors": {"home": "256000000"}}),
        ("INVALID_ARGUMENT", {"colors": {"away team": "#000000"}}),
        ("INVALID_ARGUMENT", {"service_id": "News"}),
        ("NOT_FOUND", {"fields": {"guest": "1"}}),
        ("NOT_FOUND", {"service_id": 9}),
    ],
)
async def test_refused_graphic_text(agent, code, arguments):
    await agent.fails(code, "camoverlay_update_graphic_text", **{"service_id": 2, "fields": {"home": "1"}} | arguments)
    assert agent.sent("customGraphics.cgi") == []


async def test_an_old_service_names_its_one_view_area(agent, simulator):
    service = simulator.device.api(CamOverlay).state["services"]["1"]
    del service["cameraList"]
    service["camera"] = 2
    assert (await agent.call("camoverlay_list_services"))["services"][0]["cameraList"] == [2]
