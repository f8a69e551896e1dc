import asyncio

import pytest
from aiohttp import web

from edgemcp.common.slots import Slots
from edgemcp.simulator.faults import Fault
from edgemcp.vapix.exchange import MAX_REPLY_BYTES, Request
from edgemcp.vapix.stream import CHUNK_BYTES
from tests.support.errors import raises

LOG = Request("/axis-cgi/systemlog.cgi")


async def read(camera, request=LOG):
    async with camera.stream(request) as stream:
        await stream.require_success_status()
        return [chunk async for chunk in stream.chunks()]


async def test_a_body_over_the_limit_of_a_reply_arrives_whole_in_small_chunks(answering):
    body = bytes(range(256)) * (MAX_REPLY_BYTES // 200)
    camera, seen = await answering(body, headers={"X-Name": "clip"}), []
    camera.watch(seen.append)
    async with camera.stream(LOG) as stream:
        assert (stream.status, stream.headers["x-name"]) == (200, "clip")
        chunks = [chunk async for chunk in stream.chunks()]
    assert b"".join(chunks) == body
    assert max(map(len, chunks)) <= CHUNK_BYTES
    assert not seen


async def test_it_logs_in_shares_its_connection_and_is_watched(simulator, camera_url, connect):
    camera, seen = connect(camera_url), []
    camera.watch(seen.append)
    assert b"".join(await read(camera)) == (await camera.send(LOG)).body
    assert seen[0].body == seen[1].body
    assert len({id(request.raw.protocol) for request in simulator.requests}) == 1


async def test_a_wrong_login(camera_url, connect):
    with raises("CAMERA_AUTH", "refused the login"):
        await read(connect(camera_url, "wrong"))


async def test_a_write_needs_an_admission(simulator, camera_url, connect):
    with raises("INTERNAL", "not sent"):
        await read(connect(camera_url).for_call(None), Request("/axis-cgi/restart.cgi"))
    assert not simulator.requests


@pytest.mark.parametrize(
    ("status", "code", "words"),
    [
        (302, "BAD_REPLY", "redirected"),
        (403, "PERMISSION_DENIED", "does not allow"),
        (404, "NOT_SUPPORTED", "has no"),
        (500, "CAMERA_ERROR", "disk failed"),
    ],
)
async def test_statuses(answering, status, code, words):
    with raises(code, words):
        await read(await answering("disk failed", status))


@pytest.mark.parametrize(
    ("kind", "code", "words"), [("cut-off", "BAD_REPLY", "cut off"), ("drop", "CAMERA_UNREACHABLE", "lost")]
)
async def test_broken_replies(simulator, camera_url, connect, kind, code, words):
    simulator.fault = Fault(kind)
    with raises(code, words):
        await read(connect(camera_url))


async def test_a_body_that_stalls(aiohttp_raw_server, connect):
    done = asyncio.Event()

    async def handler(request):
        response = web.StreamResponse()
        await response.prepare(request)
        await response.write(b"start")
        await done.wait()
        return response

    camera = connect((await aiohttp_raw_server(handler)).make_url("").origin(), timeout=0.1)
    with raises("CAMERA_UNREACHABLE", "within 0.1 s"):
        await read(camera)
    done.set()


async def test_leaving_early_frees_the_slot(simulator, camera_url, connect):
    slots = Slots("requests", lambda: 1, 0)
    camera = connect(camera_url).for_call(slots)
    simulator.fault = Fault("endless")
    async with camera.stream(LOG) as stream:
        assert 10 < len(await stream.read_up_to(10)) <= 10 + CHUNK_BYTES
        assert not slots.is_idle
    simulator.fault = None
    assert b"System log" in b"".join(await read(camera))
