"""A camera that reboots, hangs, changes its password, drops connections or never ends a reply."""

import asyncio
import time

from benchmarks.stress.ledger import Ledger
from benchmarks.stress.rig import eventually, refusal
from benchmarks.stress.witness import events_on
from edgemcp.simulator.faults import Fault

_WRITE = {"param": "Image.I0.Name", "value": "during the fault"}


def _event_sockets(rig):
    requests = [request.raw for request in rig.simulator.requests if "ws-data-stream" in request.path]
    return [request.transport for request in requests if request.transport]


def _cut_events(rig):
    for transport in _event_sockets(rig):
        transport.abort()


async def _outage(rig, begin, codes, seconds=0):
    """Calls fail with one of the codes while it lasts. Afterwards all works again, with no help."""
    await rig.set_up()
    ledger = Ledger(rig)
    async with events_on(rig) as witness:
        await witness.recovers()
        await ledger.each_once()
        begin()
        started = time.monotonic()
        errors = await asyncio.gather(refusal(rig.call("get_time")), refusal(rig.call("set_param", **_WRITE)))
        took = time.monotonic() - started
        assert {error.code for error in errors} <= codes and took < 50, (errors, took)
        await asyncio.sleep(seconds)
        rig.simulator.fault = None
        back = await witness.recovers()
        await ledger.each_once()
        await ledger.verify()
    return f"{errors[0].code} in {took:.1f} s; journal back in {back:.0f} s; peak {rig.peak_mb:.0f} MB"


async def reboots(rig):
    return await _outage(rig, rig.simulator.device.reboot, {"CAMERA_UNREACHABLE"}, 5)


async def hangs(rig):
    def begin():
        rig.simulator.fault = Fault("hang")
        for transport in _event_sockets(rig):  # It stays open, but nothing comes through.
            transport.pause_reading()
            transport.write = lambda _data: None

    return await _outage(rig, begin, {"CAMERA_UNREACHABLE"}, 8)


async def drops_connections(rig):
    def begin():
        rig.simulator.fault = Fault("drop")
        _cut_events(rig)

    return await _outage(rig, begin, {"CAMERA_UNREACHABLE"}, 3)


async def endless_reply(rig):
    def begin():
        rig.simulator.fault = Fault("endless")
        _cut_events(rig)

    return await _outage(rig, begin, {"BAD_REPLY"}, 3)


async def drops_a_write(rig):
    await rig.set_up()
    rig.simulator.fault = Fault("drop", "firmwaremanagement.cgi")
    error = await refusal(rig.call("reboot_camera", confirm=True))
    sent = sum("firmwaremanagement.cgi" in request.path for request in rig.simulator.requests)
    rows = (await rig.get("audit.cgi?kind=write&tool=reboot"))["rows"]
    assert (error.code, sent, [row["outcome"] for row in rows]) == ("OUTCOME_UNKNOWN", 1, [error.code]), (error, sent)
    return "OUTCOME_UNKNOWN, sent once, and audited"


async def changes_its_password(rig):
    await rig.set_up()
    login, first, times = rig.simulator.login, rig.simulator.login.password, []

    async def answers():
        return await rig.call("get_time")

    async def change_back():
        login.password = first

    async def enter_new():
        await rig.post("settings.cgi", {"vapixPass": login.password})

    async with events_on(rig) as witness:
        for correct in (change_back, enter_new):
            login.password, login.failures = "another-password", 0
            _cut_events(rig)
            for _ in range(100):
                assert (await refusal(rig.call("get_time"))).code == "CAMERA_AUTH"
                await asyncio.sleep(0.1)
            assert login.failures < 30, f"{login.failures} failed logins"
            failures = login.failures
            await correct()
            times.append(await eventually(answers))
            await witness.recovers()
    told = f"CAMERA_AUTH; {failures} failed logins for 100 calls"
    return f"{told}; back {times[0]:.0f} s after it is changed back, {times[1]:.0f} s after the new one is entered"
