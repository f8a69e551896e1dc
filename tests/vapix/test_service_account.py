from types import SimpleNamespace

import pytest

from edgemcp.camera.device.apps import read_apps
from edgemcp.camera.device.system import read_identity
from edgemcp.simulator.device import Device
from edgemcp.simulator.faults import Fault
from edgemcp.simulator.profiles import PROFILES
from edgemcp.simulator.server import Simulator
from edgemcp.vapix import client, service_account
from edgemcp.vapix.admission import Admission
from edgemcp.vapix.client import Camera
from edgemcp.vapix.connection import Target
from edgemcp.vapix.exchange import Request
from edgemcp.vapix.login import Credentials
from edgemcp.vapix.service_account import ServiceAccount
from tests.support.errors import raises


@pytest.fixture
async def rig(simulator, camera_url, monkeypatch):
    """The service account reaches `simulator`, and the typed login another, so that the way taken shows."""
    rig = SimpleNamespace(now=0.0, fetches=0, bus_is_up=True, accepted=True, typed=None)
    monkeypatch.setattr(service_account, "time", SimpleNamespace(monotonic=lambda: rig.now))

    async def fetch():
        if not rig.bus_is_up:
            raise FileNotFoundError("no bus")
        rig.fetches += 1
        simulator.login.password = f"secret-{rig.fetches}" if rig.accepted else "never"
        return Credentials("root", f"secret-{rig.fetches}")

    rig.other = Simulator(Device(PROFILES["q1656"]))
    async with rig.other.serving() as url:
        rig.login = Target(url, Credentials("root", rig.other.login.password))
        rig.camera = Camera(lambda: rig.typed, ServiceAccount(camera_url, fetch)).for_call(None, Admission())
        yield rig
        await rig.camera.close()


async def model(rig):
    return (await read_identity(rig.camera))["ProdNbr"]


async def test_the_typed_login_serves_until_the_bus_is_up(rig):
    rig.bus_is_up = False
    with raises("NOT_CONFIGURED", "no bus"):
        await model(rig)
    rig.typed = rig.login
    assert await model(rig) == "Q1656"
    rig.bus_is_up, rig.now = True, 3
    assert await model(rig) == "SIM-4K"


async def test_it_is_fetched_once_and_renewed_when_refused(rig, simulator):
    await model(rig)
    await model(rig)
    simulator.login.password = "cleared"
    assert (await model(rig), rig.fetches) == ("SIM-4K", 2)


async def test_accounts_that_never_work_do_not_use_up_the_cameras_200(rig):
    rig.accepted = False
    for rig.now in range(0, 86400, 120):
        with raises("CAMERA_AUTH"):
            await model(rig)
    assert rig.fetches < 40


async def test_one_api_that_refuses_it_gets_the_typed_login(rig, simulator):
    simulator.fault = Fault("401", "basicdeviceinfo")
    with raises("PERMISSION_DENIED"):
        await model(rig)
    rig.typed = rig.login
    assert (await model(rig), rig.fetches) == ("Q1656", 1)
    assert "samplecounter" in [app["Name"] for app in await read_apps(rig.camera)]


async def test_a_write_with_a_lost_reply_is_not_tried_under_the_other_login(rig, simulator):
    rig.typed, simulator.fault = rig.login, Fault("drop")
    with raises("OUTCOME_UNKNOWN"):
        await rig.camera.send(Request("/x", write=True))
    assert not rig.other.requests


async def test_a_login_for_another_host_is_never_mixed_with_the_service_account(rig, monkeypatch):
    rig.typed = rig.login
    monkeypatch.setattr(client, "is_loopback", lambda _: False)
    assert (await model(rig), rig.fetches, rig.camera.is_local) == ("Q1656", 0, False)
