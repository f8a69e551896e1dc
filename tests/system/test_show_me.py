"""What happened last night? On the demo with default settings, two calls show it and a third hands over the clip."""

import json
from datetime import datetime

import aiohttp
import pytest
from mcp import Client

from tests.support.agent import picture_in
from tests.support.process import PROGRAM, require, run, running

pytestmark = pytest.mark.system


async def test_last_nights_intruder(tmp_path):
    require("ffprobe")
    async with running(PROGRAM, "demo", "--port", "0", "--data", tmp_path / "data") as (_, url), Client(url) as client:
        recap = await client.call_tool(
            "events_recap", {"start": "yesterday", "end": "today", "limit": 100, "kind": ["fence"]}
        )
        (incident,) = recap.structured_content["incidents"]
        period = {"start": incident["start"], "end": incident["end"]}

        shown = await client.call_tool("objects_search", period | {"object_class": "person", "pictures": True})
        (person,) = json.loads(shown.content[-1].text)["objects"]
        label = person["image"]
        start, end, taken = map(datetime.fromisoformat, (*period.values(), label["time"]))
        assert (label["source"], label["camera"]) == ("recording", 1) and start < taken < end
        picture = picture_in(shown).convert("L")
        picture.save(tmp_path / "intruder.png")
        coat, ground = picture.getpixel((575, 490)), picture.getpixel((650, 490))
        assert coat < ground / 2, "The intruder's black coat should stand out against the lit yard."

        (clip,) = (await client.call_tool("recording_export", period)).structured_content["clips"]
        async with aiohttp.request("GET", clip["url"], raise_for_status=True) as response:
            (path := tmp_path / "clip").write_bytes(await response.read())
    status, output, errors = await run("ffprobe", "-v", "error", "-show_streams", "-show_format", "-of", "json", path)
    assert (status, errors) == (0, "")
    probed = json.loads(output)
    assert (
        probed["streams"][0]["codec_name"] == "h264" and float(probed["format"]["duration"]) >= incident["seconds"] - 1
    )
