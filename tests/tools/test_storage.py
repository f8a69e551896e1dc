import pytest


async def test_start_and_stop(agent):
    recordingid = (await agent.call("storage_start_recording", camera=2))["recordingid"]
    assert agent.sent("record/record.cgi") == [{"diskid": "SD_DISK", "options": "camera=2"}]
    assert len((await agent.fails("AMBIGUOUS", "storage_stop_recording"))["candidates"]) == 2
    await agent.call("storage_stop_recording", recordingid=recordingid)
    assert agent.sent("record/stop.cgi") == [{"recordingid": recordingid}]
    (recording,) = (await agent.call("storage_list_recordings", recordingid=recordingid))["recordings"]
    assert (recording["recordingstatus"], recording["source"]) == ("completed", "2")
    assert recording["stoptime"].endswith(("+01:00", "+02:00"))


async def test_pages_add_up(agent):
    everything = await agent.call("storage_list_recordings")
    first = await agent.call("storage_list_recordings", limit=2)
    rest = await agent.call("storage_list_recordings", offset=first["truncated"]["next_offset"])
    assert first["recordings"] + rest["recordings"] == everything["recordings"] and "truncated" not in rest


async def test_a_period_is_read_in_the_cameras_zone(agent):
    result = await agent.call("storage_list_recordings", start="2020-01-15", end="2020-07-15 12:00")
    (sent,) = agent.sent("record/list.cgi")
    assert (sent["starttime"], sent["stoptime"]) == ("2020-01-15T00:00:00+01:00", "2020-07-15T12:00:00+02:00")
    assert result["recordings"] == [] and result["stored"] > 0


@pytest.mark.parametrize(
    ("tool", "arguments", "code"),
    [
        ("storage_list_recordings", {"diskid": "USB"}, "NOT_FOUND"),
        ("storage_list_recordings", {"recordingid": "nope"}, "NOT_FOUND"),
        ("storage_list_recordings", {"start": "now", "end": "-1h"}, "INVALID_ARGUMENT"),
        ("storage_start_recording", {"diskid": "NetworkShare"}, "NOT_CONFIGURED"),
        ("storage_stop_recording", {"recordingid": "all"}, "NOT_FOUND"),
    ],
)
async def test_refusals(agent, tool, arguments, code):
    await agent.fails(code, tool, **arguments)
    assert agent.sent("record.cgi") == agent.sent("stop.cgi") == []
