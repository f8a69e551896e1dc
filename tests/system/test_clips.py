import hashlib
import json
from datetime import timedelta

import pytest
from yarl import URL

from tests.support.clips import SHORT, record
from tests.support.fleet import keyed_clients
from tests.support.process import PROGRAM, require, run, start

pytestmark = pytest.mark.system


async def probed(where):
    require("ffprobe")
    status, output, errors = await run("ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json", where)
    assert (status, errors) == (0, "")
    (video,) = json.loads(output)["streams"]
    return video["codec_name"], int(video["nb_read_frames"]) > 0


async def test_a_player_opens_the_link_that_the_bridge_gives(server):
    clients = await keyed_clients(server)
    bridge = await start(PROGRAM, "stdio", "--url", clients.url, EDGEMCP_KEY=await clients.key())
    call = {
        "jsonrpc": "2.0",
        "id": 1,
        "method": "tools/call",
        "params": {"name": "recording_export", "arguments": SHORT},
    }
    try:
        bridge.stdin.write(f"{json.dumps(call)}\n".encode())
        result = json.loads(await bridge.stdout.readline())["result"]
        assert json.loads(result["content"][0]["text"]) == result["structuredContent"]
        url = URL(result["structuredContent"]["clips"][0]["url"])
        assert url.host == "127.0.0.1" and url.port != URL(clients.url).port
        assert await probed(url) == ("h264", True)
        await server.core.keys.revoke("test")
        assert (await server.http.get(url)).status == 403
    finally:
        await bridge.communicate(b"")
    assert bridge.returncode == 0


async def test_export_saves_clips_and_a_manifest_and_replaces_nothing(simulator, camera_url, tmp_path):
    first, folder = record(simulator, (0, 2), (10, 12)), tmp_path / "out"
    period = ("--start", first.isoformat(), "--end", (first + timedelta(seconds=12)).isoformat())
    camera = ("--camera", camera_url, "--user", simulator.login.user, "--data", tmp_path / "data")
    for files in (3, 6):
        status, output, errors = await run(
            PROGRAM, "export", *period, *camera, "-o", folder, EDGEMCP_PASSWORD=simulator.login.password
        )
        assert (status, len(list(folder.iterdir()))) == (0, files) and "No video from" in errors, errors
    manifest = json.loads((folder / output.splitlines()[-1]).read_text())
    assert manifest["device"]["SerialNumber"] and [gap["seconds"] for gap in manifest["gaps"]] == [8]
    for clip in manifest["clips"]:
        assert hashlib.sha256((folder / clip["file"]).read_bytes()).hexdigest() == clip["sha256"]
        assert await probed(folder / clip["file"]) == ("h264", True)
