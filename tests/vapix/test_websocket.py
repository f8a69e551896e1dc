import asyncio
from contextlib import AsyncExitStack

import pytest
from aiohttp import web

from edgemcp.camera.device.system import read_identity
from edgemcp.camera.events.subscription import subscribe
from edgemcp.net.tls import Trust
from edgemcp.simulator.faults import Fault
from edgemcp.simulator.login import SCHEMES
from edgemcp.vapix.dialects.websocket import open_socket
from edgemcp.vapix.exchange import Request
from tests.support.certificates import certificate_in
from tests.support.errors import raises

READY = "tns1:Device/tnsaxis:Status/SystemReady"


async def ready(camera):
    async with subscribe(camera, READY) as subscription:
        return [event.data["ready"] async for event in subscription.during(1)]


@pytest.mark.parametrize("scheme", SCHEMES)
async def test_the_handshake_logs_in(simulator, camera_url, connect, scheme):
    simulator.login.schemes = (scheme,)
    assert await ready(connect(camera_url)) == ["1"]
    assert simulator.requests[-1].method == "MESSAGE"


async def test_a_wrong_password_pauses_sockets_and_requests_alike(simulator, camera_url, connect):
    camera = connect(camera_url, "wrong")
    with raises("CAMERA_AUTH"):
        await ready(camera)
    failures = simulator.login.failures
    for use in (ready, read_identity):
        with raises("CAMERA_AUTH", "waits"):
            await use(camera)
    assert simulator.login.failures == failures


async def test_a_certificate_must_be_trusted(simulator, connect, tmp_path):
    certificate = certificate_in(tmp_path)
    async with simulator.serving(tls=certificate.context) as url:
        with raises("CAMERA_UNREACHABLE", certificate.fingerprint):
            await ready(connect(url))
        assert await ready(connect(url, trust=Trust(fingerprint=certificate.fingerprint))) == ["1"]


async def test_no_redirect_is_followed(answering):
    with raises("BAD_REPLY", "redirected"):
        await ready(await answering("", 302, {"Location": "/elsewhere"}))


@pytest.mark.parametrize(
    ("kind", "after", "code", "words"),
    [
        ("403", 0, "PERMISSION_DENIED", ""),
        ("html", 0, "BAD_REPLY", "a WebSocket"),
        ("endless", 1, "BAD_REPLY", "8 MB"),
        ("json-error", 1, "CAMERA_ERROR", "8000"),
        ("empty-json", 1, "BAD_REPLY", "acknowledgement"),
        ("drop", 1, "CAMERA_UNREACHABLE", "lost"),
    ],
)
async def test_failures(simulator, camera_url, connect, kind, after, code, words):
    simulator.fault = Fault(kind, after=after)
    with raises(code, words):
        await ready(connect(camera_url))


async def test_open_sockets_leave_room_for_requests(camera_url, connect):
    camera = connect(camera_url)
    async with asyncio.timeout(30), AsyncExitStack() as stack:
        for _ in range(9):  # More than go at once before the login is proven.
            await stack.enter_async_context(subscribe(camera, READY))
        assert await read_identity(camera)


async def test_pings_are_answered_and_early_messages_are_kept(aiohttp_raw_server, connect):
    async def camera(request):
        socket = web.WebSocketResponse(autoping=False)
        await socket.prepare(request)
        asked = await socket.receive_json()
        await socket.ping(b"there?")
        await socket.send_json({"method": "early", "pong": bytes((await socket.receive()).data).decode()})
        await socket.send_json({"id": asked["id"], "result": 7})
        await socket.pong((await socket.receive()).data)
        await socket.receive()
        return socket

    async with open_socket(connect((await aiohttp_raw_server(camera)).make_url("").origin()), Request("/")) as socket:
        assert await socket.call("ask", {}) == 7
        assert [message.json["pong"] async for message in socket.listen(0)] == ["there?"]
