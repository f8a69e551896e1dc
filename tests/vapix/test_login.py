import asyncio
from types import SimpleNamespace

import pytest
from multidict import CIMultiDict
from yarl import URL

from edgemcp.camera.device.system import read_identity
from edgemcp.simulator.faults import Fault
from edgemcp.simulator.login import SCHEMES
from edgemcp.vapix import connection, login
from edgemcp.vapix.parameters.param_cgi import read_parameters
from tests.support.errors import raises


@pytest.mark.parametrize("scheme", SCHEMES)
async def test_every_scheme(simulator, camera_url, connect, scheme):
    simulator.login.schemes, simulator.login.password = (scheme,), 'på"ss: wörd'
    assert await read_parameters(connect(camera_url), "Brand.Brand", "Image.*.Name")
    assert simulator.login.failures == 0


async def test_the_strongest_digest_wins_wherever_it_stands(simulator, camera_url, connect):
    simulator.login.schemes = ("Basic", "MD5", "SHA-256")
    await read_identity(connect(camera_url))
    assert "algorithm=SHA-256" in simulator.requests[-1].raw.headers["Authorization"]


def test_challenges_in_one_header_are_told_apart():
    header = 'Negotiate, Basic realm="a, Digest b", Digest realm="x", nonce="y=", algorithm=MD5, qop="auth,auth-int"'
    found = [challenge.strip() for challenge in login._CHALLENGE.findall(header)]
    assert found == ["Negotiate", 'Basic realm="a, Digest b"', header[header.index('Digest realm="x"') :]]


async def test_basic_is_not_sent_in_clear_over_a_network(simulator, camera_url, connect, monkeypatch):
    simulator.login.schemes = ("Basic",)
    monkeypatch.setattr(login, "is_loopback", lambda _: False)
    with raises("CAMERA_AUTH", "https://"):
        await read_identity(connect(camera_url))
    assert not simulator.requests and simulator.login.failures == 0


async def test_an_unknown_scheme_is_named(answering):
    camera = await answering("", 401, {"WWW-Authenticate": 'Digest realm="a", nonce="b", algorithm=SHA-512-256'})
    with raises("CAMERA_AUTH", "SHA-512-256"):
        await read_identity(camera)


# The second is how aiohttp reads a Latin-1 byte.
@pytest.mark.parametrize("broken", ['Digest realm="a"', 'Digest realm="Entr\udce9", nonce="n"'])
async def test_a_challenge_that_cannot_be_answered_is_not_kept(broken):
    sign_in, challenges = login.Login(login.Credentials("root", "hunter2")), [broken, 'Digest realm="a", nonce="n"']
    request = SimpleNamespace(url=URL("http://127.0.0.1/x"), method="GET", headers=CIMultiDict(), body=b"")

    async def send(sent):
        if "Authorization" in sent.headers:
            return SimpleNamespace(status=200, headers=CIMultiDict())
        headers = CIMultiDict({"WWW-Authenticate": challenges.pop(0)})
        return SimpleNamespace(status=401, headers=headers, release=lambda: None)

    with raises("CAMERA_AUTH", "challenge"):
        await sign_in(request, send)
    assert (await sign_in(request, send)).status == 200


async def test_many_calls_at_once_on_a_camera_that_voids_its_nonce(simulator, camera_url, connect):
    simulator.login.nonce_per_challenge = True
    camera = connect(camera_url)
    for _ in range(2):
        assert len(await asyncio.gather(*(read_identity(camera) for _ in range(20)))) == 20
        simulator.login.nonce = "expired"
    assert simulator.login.failures == 0


async def test_a_request_that_hangs_after_its_challenge_holds_up_no_other(simulator, camera_url, connect):
    camera, simulator.fault = connect(camera_url), Fault("hang", "param.cgi")
    hanging = asyncio.create_task(read_parameters(camera, "Brand"))
    assert await asyncio.create_task(read_identity(camera)) and not hanging.done()
    hanging.cancel()


async def test_a_wrong_password_is_not_tried_again_for_a_while(simulator, camera_url, connect, monkeypatch):
    camera = connect(camera_url, "wrong")
    for _ in range(30):
        with raises("CAMERA_AUTH", "refused the login of 'root'"):
            await read_identity(camera)
    assert simulator.login.failures <= 3
    simulator.login.password = "wrong"
    later = connection.time.monotonic() + 6
    monkeypatch.setattr(connection, "time", type("Clock", (), {"monotonic": staticmethod(lambda: later)}))
    assert await read_identity(camera)


async def test_a_burst_with_a_wrong_password_stays_under_the_cameras_lock_out(simulator, camera_url, connect):
    camera = connect(camera_url, "wrong")
    errors = await asyncio.gather(*(read_identity(camera) for _ in range(40)), return_exceptions=True)
    assert {error.code for error in errors} == {"CAMERA_AUTH"}
    assert simulator.login.failures < 20


@pytest.mark.parametrize("status", ["401", "403"])
async def test_one_forbidden_api_does_not_pause_the_others(simulator, camera_url, connect, status):
    camera, simulator.fault = connect(camera_url), Fault(status, "basicdeviceinfo")
    with raises("PERMISSION_DENIED", "basicdeviceinfo.cgi"):
        await read_identity(camera)
    assert await read_parameters(camera, "Brand")
