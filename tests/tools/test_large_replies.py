"""Pictures and logs that are larger than a result may be."""

import asyncio
import io

import pytest
from aiohttp import web
from PIL import Image

from edgemcp.camera.device import logs
from edgemcp.catalog.attachments import MAX_PICTURE_BYTES
from edgemcp.vapix.stream import Stream


@pytest.fixture
def serve(simulator, monkeypatch):
    """Makes one CGI answer with the bytes that a function makes of its arguments."""

    def serve(name, body_for):
        def answer(request):
            return web.Response(body=body_for(request.args))

        handler = simulator.device.handler
        monkeypatch.setattr(simulator.device, "handler", lambda path: answer if name in path else handler(path))

    return serve


def jpeg_of(size):
    file = io.BytesIO()
    Image.new("L", (16, 9)).save(file, "JPEG")
    return file.getvalue()[:-2].ljust(size - 2, b"\0") + b"\xff\xd9"


async def test_a_picture_that_clients_would_drop_is_compressed_harder(agent, serve):
    serve("image.cgi", lambda args: jpeg_of(1_300_000 if int(args["compression"]) < 70 else MAX_PICTURE_BYTES))
    facts = await agent.call("take_snapshot", compression=30)
    assert (facts["bytes"], facts["compression"]) == (MAX_PICTURE_BYTES, 70)
    assert "compressed harder" in facts["note"]
    assert "note" not in await agent.call("take_snapshot", compression=80)


async def test_four_huge_pictures_at_once_are_made_smaller_and_never_held(agent, serve, monkeypatch):
    huge, small, held, read_up_to = jpeg_of(7_500_000), jpeg_of(90_000), [], Stream.read_up_to

    async def measured(stream, limit):
        held.append(len(body := await read_up_to(stream, limit)))
        return body

    monkeypatch.setattr(Stream, "read_up_to", measured)
    serve("image.cgi", lambda args: huge if args["resolution"] == "3840x2160" else small)
    calls = (agent.call("take_snapshot", resolution="3840X2160", compression=0) for _ in range(4))
    for facts in await asyncio.gather(*calls):
        assert facts["bytes"] == 90_000 and "lower resolution" in facts["note"]
    assert max(held) < 800_000


async def test_a_picture_that_never_fits_is_an_error(agent, serve):
    serve("image.cgi", lambda _: jpeg_of(MAX_PICTURE_BYTES + 1))
    assert "700000" in (await agent.fails("CAMERA_ERROR", "take_snapshot", resolution="1920x1080"))["message"]


def log_of(count):
    lines = (f"2026-03-03T09:00:00 axis [ INFO ] Größe {'.' * 150} line {number};\r\n" for number in range(count))
    return "".join(lines).encode()


@pytest.mark.parametrize("tool", ["get_system_log", "get_access_log", "auditlog_get"])
async def test_a_log_of_ten_megabytes_is_filtered(agent, serve, tool):
    serve("log.cgi", lambda _: log_of(50_000))
    found = await agent.call(tool, filterText="LINE 49999;")
    assert (found["matching"], found["in_log"]) == (1, 50_000)
    assert found["lines"][0].endswith("line 49999;") and "left_out" not in found


async def test_no_line_is_split_between_chunks_and_dropped_lines_are_counted(agent, serve, monkeypatch):
    monkeypatch.setattr(logs, "MAX_KEPT_CHARACTERS", 2100)
    serve("log.cgi", lambda _: log_of(3000))
    found = await agent.call("get_system_log", filterText=f"größe {'.' * 150} line")
    assert (found["matching"], found["in_log"], len(found["lines"])) == (3000, 3000, 10)
    assert found["lines"][-1].endswith("line 2999;") and "oldest 2990" in found["left_out"]
    assert "left_out" not in await agent.call("auditlog_get", filterText="line", tail=10)
    assert "oldest 2 " in (await agent.call("auditlog_get", filterText="line", tail=12))["left_out"]


async def test_the_limits_of_a_log_and_of_a_line(agent, serve, monkeypatch):
    serve("accesslog.cgi", lambda _: b"-----" + bytes(9 * 2**20))
    assert "line of over 8 MB" in (await agent.fails("BAD_REPLY", "get_access_log"))["message"]
    monkeypatch.setattr(logs, "MAX_LOG_BYTES", 2**20)
    serve("systemlog.cgi", lambda _: log_of(6000))
    assert "limit of 1 MB" in (await agent.fails("BAD_REPLY", "get_system_log"))["message"]
