import hashlib
from datetime import datetime, timedelta
from pathlib import Path

import av

from edgemcp.simulator.apis.storage import Recordings
from tests.support.clips import SHORT, record


async def test_without_a_listener_the_clip_is_saved_and_replaces_no_file(agent):
    (clip,) = (await agent.call("recording_export", **SHORT))["clips"]
    (sent,) = agent.sent("exportrecording.cgi")
    assert agent.sent("export/properties.cgi")[0] | {"exportformat": "matroska"} == sent
    content = Path(clip["saved_to"]).read_bytes()
    assert (len(content), hashlib.sha256(content).hexdigest()) == (clip["bytes"], clip["sha256"])
    with av.open(clip["saved_to"]) as video:
        assert abs(video.duration / 1e6 - clip["seconds"]) < 1.5 and "mp4" in video.format.name
    period = {"start": sent["starttime"], "end": sent["stoptime"]}
    (again,) = (await agent.call("recording_export", **period))["clips"]
    assert again["saved_to"] == clip["saved_to"].replace(".mp4", "-2.mp4") and "url" not in clip


async def test_each_recording_is_a_clip_and_the_gap_is_named(agent, simulator):
    first = record(simulator, (0, 2), (10, 12))
    result = await agent.call(
        "recording_export", start=first.isoformat(), end=(first + timedelta(seconds=15)).isoformat()
    )

    def spans(entries):
        return [
            tuple((datetime.fromisoformat(each[edge]) - first).total_seconds() for edge in ("start", "end"))
            for each in entries
        ]

    assert (spans(result["clips"]), spans(result["gaps"])) == ([(0, 2), (10, 12)], [(2, 10), (12, 15)])


async def test_limits_and_missing_video_are_errors(agent, simulator):
    assert "at most 6 hours" in (await agent.fails("INVALID_ARGUMENT", "recording_export", start="-7h"))["message"]
    await agent.fails("NOT_FOUND", "recording_export", **SHORT, camera=99)
    record(simulator, *((n * 3, n * 3 + 1) for n in range(21)))
    assert "21 recordings" in (await agent.fails("INVALID_ARGUMENT", "recording_export", start="-2h"))["message"]
    simulator.device.api(Recordings).state.clear()
    await agent.fails("NOT_FOUND", "recording_export", **SHORT)
