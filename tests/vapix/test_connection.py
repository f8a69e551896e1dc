import pytest
from yarl import URL

from edgemcp.camera.device.system import read_identity
from edgemcp.net.tls import Trust
from edgemcp.simulator.faults import Fault
from edgemcp.vapix.exchange import Request
from tests.support.certificates import certificate_in
from tests.support.errors import raises
from tests.support.process import free_port


@pytest.fixture
async def https(simulator, tmp_path):
    certificate = certificate_in(tmp_path)
    async with simulator.serving(tls=certificate.context) as certificate.url:
        yield certificate


async def test_an_unknown_certificate_names_the_flags_and_its_fingerprint(https, connect):
    with raises("CAMERA_UNREACHABLE", https.fingerprint) as caught:
        await read_identity(connect(https.url))
    assert all(flag in caught.value.hint for flag in ("--fingerprint", "--ca-file", "--insecure"))


async def test_each_way_to_trust_it(https, connect):
    pasted = f"sha256 Fingerprint={https.fingerprint.upper()}"
    for trust in (Trust(ca_file=https.ca_file), Trust(fingerprint=pasted), Trust(insecure=True)):
        assert await read_identity(connect(https.url, trust=trust))


async def test_another_certificate_than_the_pinned_one_gets_no_password(https, connect, simulator):
    with raises("CAMERA_UNREACHABLE", "not the pinned one"):
        await read_identity(connect(https.url, trust=Trust(fingerprint="ab" * 32)))
    assert not simulator.requests


async def test_requests_share_a_connection(simulator, camera_url, connect):
    camera = connect(camera_url)
    for _ in range(5):
        await read_identity(camera)
    assert len({id(request.raw.protocol) for request in simulator.requests}) == 1


@pytest.mark.parametrize(
    ("kind", "code", "words"),
    [("endless", "BAD_REPLY", "8 MB"), ("cut-off", "BAD_REPLY", "cut off"), ("drop", "CAMERA_UNREACHABLE", "lost")],
)
async def test_broken_replies(simulator, camera_url, connect, kind, code, words):
    simulator.fault = Fault(kind)
    with raises(code, words):
        await read_identity(connect(camera_url))


async def test_silence(simulator, camera_url, connect):
    simulator.fault = Fault("hang")
    with raises("CAMERA_UNREACHABLE", "within 0.05 s"):
        await read_identity(connect(camera_url, timeout=0.05))


async def test_a_write_by_get_is_never_sent_twice(simulator, camera_url, connect):
    camera = connect(camera_url)
    await read_identity(camera)
    simulator.fault = Fault("drop", times=1)
    with raises("OUTCOME_UNKNOWN"):
        await camera.send(Request("/axis-cgi/com/ptz.cgi", query={"rpan": 5}, write=True))
    assert [request.query for request in simulator.requests].count({"rpan": "5"}) == 1


async def test_a_write_that_never_left_is_known_not_to_have_happened(connect):
    with raises("CAMERA_UNREACHABLE", "Cannot connect"):
        await connect(URL(f"http://127.0.0.1:{free_port()}")).send(Request("/x", write=True))


async def test_a_redirect_is_not_followed(answering):
    with raises("BAD_REPLY", "https://"):
        await read_identity(await answering("", 302, {"Location": "/elsewhere"}))
