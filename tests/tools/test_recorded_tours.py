def statuses(listed):
    return [tour["status"] for tour in listed["tours"]]


async def test_list(agent):
    assert (await agent.call("recordedtour_list", camera="close-up"))["tours"] == [
        {"recordedTourId": 2, "niceName": "gate-detail", "status": "recording", "camera": 2}
        | {"defaultLoopDelaySeconds": 60}
    ]
    assert agent.sent("recordedtour/list.cgi", "POST") == [{"schemaversion": "1", "camera": "2"}]
    await agent.fails("NOT_FOUND", "recordedtour_list", camera=99)


async def test_recording_stops_a_guard_tour_and_blocks_playback(agent):
    await agent.call("guardtour_set_running", group="G0", running=True)
    made = await agent.call("recordedtour_record", camera=1, niceName="dock", recordedTourId=7)
    assert agent.sent("/record.cgi") == [
        {"schemaversion": "1", "camera": "1", "nicename": "dock", "recordedtourid": "7"}
    ]
    assert (made["recordedTourId"], made["verified"]) == (7, True)
    assert (await agent.call("guardtour_list"))["tours"][0]["running"] is False
    assert (await agent.fails("CAMERA_ERROR", "recordedtour_play", recordedTourId=0))["camera"]["code"] == "60"
    await agent.call("recordedtour_stop_recording", recordedTourId="dock")
    assert agent.sent("stoprecording.cgi") == [{"schemaversion": "1", "recordedtourid": "7"}]
    assert statuses(await agent.call("recordedtour_list")) == ["stopped", "stopped", "recording", "stopped"]


async def test_zero_is_an_id_and_not_all(agent):
    played = await agent.call("recordedtour_play", recordedTourId=0, loop=True, loopDelaySeconds=0)
    assert agent.sent("/play.cgi") == [{"schemaversion": "1", "recordedtourid": "0", "loop": "1", "loopdelay": "0"}]
    assert played["verified"] is None and "loops" in played["note"]
    assert statuses(await agent.call("recordedtour_list")) == ["playing", "stopped", "recording"]
    assert (await agent.call("recordedtour_play", recordedTourId=0))["verified"] is None
    await agent.call("recordedtour_stop_playback", recordedTourId=0)
    assert agent.sent("stopplayback.cgi") == [{"schemaversion": "1", "recordedtourid": "0"}]
    assert statuses(await agent.call("recordedtour_list")) == ["stopped", "stopped", "recording"]


async def test_no_id_stops_all(agent):
    await agent.call("recordedtour_stop_playback")
    assert agent.sent("stopplayback.cgi") == [{"schemaversion": "1"}]
    assert statuses(await agent.call("recordedtour_list")) == ["stopped", "stopped", "recording"]


async def test_refusals(agent):
    await agent.fails("INVALID_ARGUMENT", "recordedtour_record", camera=1, recordedTourId=0)
    await agent.fails("INVALID_ARGUMENT", "recordedtour_record", camera=1, niceName="two words")
    await agent.fails("INVALID_ARGUMENT", "recordedtour_play", recordedTourId=0, loopDelaySeconds=5)
    await agent.fails("NOT_FOUND", "recordedtour_stop_playback", recordedTourId="")
