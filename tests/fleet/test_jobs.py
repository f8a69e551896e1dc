"""Writes that outlast their call: each camera is written once, whatever happens to the job or to EdgeMCP."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from types import SimpleNamespace

import pytest

from edgemcp.access import Caller, Level
from edgemcp.cli.config import Config
from edgemcp.cli.fleet import open_fleet
from edgemcp.fleet.jobs import run, runner, store
from edgemcp.fleet.tools import writing
from edgemcp.guard.dispatcher import InnerCalls
from edgemcp.simulator.device import Device
from edgemcp.simulator.profiles import PROFILES
from edgemcp.simulator.server import Simulator
from tests.fleet.test_sweeps import names
from tests.support.agent import in_own_task
from tests.support.fleet import by_login

BRIGHTNESS = "ImageSource.I0.Sensor.Brightness"
APPLY = {"tool": "set_param", "arguments": {"param": BRIGHTNESS, "value": "70"}, "tag": "all", "dry_run": False}
ADMIN = Caller("admin", is_limited=False)


@asynccontextmanager
async def three_cameras():
    async with AsyncExitStack() as stack:
        cameras = {name: Simulator(Device(PROFILES["q1656"])) for name in "ABC"}
        urls = {name: await stack.enter_async_context(camera.serving()) for name, camera in cameras.items()}
        yield cameras, [by_login(name, urls[name], cameras[name], ("all",)) for name in cameras]


@pytest.fixture
async def held(tmp_path, monkeypatch):
    """Three cameras. Calls answer at once, and the write to B does not return until `release` is set."""
    monkeypatch.setattr(writing, "ANSWER_SECONDS", 0)
    apply, site = InnerCalls.apply, SimpleNamespace(reached=asyncio.Event(), release=asyncio.Event(), written=[])

    async def apply_and_hold(self, plan, seconds=None):
        site.written.append(plan.call.arguments["device"])
        outcome = await apply(self, plan, seconds)
        if site.written[-1] == "B":
            site.reached.set()
            await site.release.wait()
        return outcome

    monkeypatch.setattr(InnerCalls, "apply", apply_and_hold)
    async with in_own_task(three_cameras()) as (site.cameras, site.entries):
        site.open = lambda entries=site.entries: open_fleet(Config(tmp_path, Level.FULL), entries)
        yield site


async def call(core, name, caller=ADMIN, /, **arguments):
    return (await core.dispatcher.call(caller, name, arguments)).data


async def start(held, core, caller=ADMIN, **more):
    answer = await call(core, "fleet_apply", caller, **APPLY | more)
    assert (answer["state"], answer["complete"], answer["not_reached"]) == ("running", False, [])
    await held.reached.wait()
    return answer["job"]


async def start_and_close(held, caller=None, **more):
    """Closes the fleet between B and C."""
    async with held.open() as core:
        job = await start(held, core, await caller(core) if caller else ADMIN, **more)
        closing = asyncio.create_task(core.router.jobs._closing.wait())
        closing.add_done_callback(lambda _: held.release.set())
    assert held.written == ["A", "B"]
    return job


async def keyed(core, name="agent"):
    token = await core.keys.create({"name": name, "level": "full"}, Level.FULL)
    return Caller(f"direct:{name}", key=await core.keys.admit([token], None))


async def test_a_job_goes_on_after_its_call_and_a_repeated_call_is_refused(held):
    async with held.open() as core:
        job = await start(held, core)
        state = await call(core, "fleet_job", job=job, wait_seconds=0)
        assert (names(state["applied"]), state["waiting"], state["not_reached"]) == (["A"], ["B", "C"], [])
        assert (await call(core, "fleet_apply", **APPLY))["code"] == "BUSY"
        held.release.set()
        assert (await call(core, "fleet_job", job=job))["complete"]
    assert held.written == ["A", "B", "C"]
    assert {camera.device.parameters.values[BRIGHTNESS] for camera in held.cameras.values()} == {"70"}


async def test_a_job_is_resumed_after_a_restart_without_being_asked_for(held):
    job = await start_and_close(held, keyed)
    async with held.open() as core:
        while len(held.written) < 3:
            await asyncio.sleep(0.01)
        assert names((await call(core, "fleet_job", job=job))["applied"]) == held.written == ["A", "B", "C"]


async def test_a_write_in_flight_at_a_kill_is_unknown_and_not_repeated(held, monkeypatch):
    monkeypatch.setattr(runner, "_GRACE_SECONDS", 0)
    async with held.open() as core:
        job = await start(held, core)
    async with held.open() as core:
        state = await call(core, "fleet_job", job=job)
    assert [(row["device"], row["code"]) for row in state["failed"]] == [("B", "OUTCOME_UNKNOWN")]
    assert (state["state"], state["not_reached"], held.written) == ("failed", ["C"], ["A", "B"])


@pytest.mark.parametrize("cause", ["changed after", "same address", "hours old"])
async def test_a_resumed_job_runs_only_what_was_planned(held, monkeypatch, cause):
    job = await start_and_close(held)
    if cause == "changed after":
        held.cameras["C"].device.parameters.values[BRIGHTNESS] = "12"
    elif cause == "same address":
        held.entries[2] = replace(held.entries[2], url=held.entries[0].url)
    else:
        monkeypatch.setattr(run, "LONGEST_RUN_SECONDS", 0)
    async with held.open() as core:
        state = await call(core, "fleet_job", job=job)
    assert cause in state["stopped_by"]["message"] and (state["not_reached"], held.written) == (["C"], ["A", "B"])


async def test_a_secret_is_not_stored_and_its_job_is_not_resumed(held, tmp_path):
    arguments = {"param": "Image.I0.Name", "value": "password=correct-horse"}
    job = await start_and_close(held, arguments=arguments)
    assert not any(b"correct-horse" in file.read_bytes() for file in tmp_path.glob("jobs.db*"))
    async with held.open() as core:
        assert "cannot be resumed" in (await call(core, "fleet_job", job=job))["stopped_by"]["message"]


@pytest.mark.parametrize("cause", ["revoked", "Approvals were turned on"])
async def test_a_job_ends_when_its_caller_loses_the_right(held, cause):
    async with held.open() as core:
        job = await start(held, core, await keyed(core))
        if cause == "revoked":
            await core.keys.revoke("agent")
        else:
            core.store.save(core.store.current.changed({"requireApproval": True}))
        held.release.set()
        state = await call(core, "fleet_job", job=job)
    assert cause in state["stopped_by"]["message"] and held.written == ["A", "B"]


async def test_another_key_neither_sees_nor_cancels_a_job(held):
    async with held.open() as core:
        owner, other = await keyed(core), await keyed(core, "other")
        job = await start(held, core, owner)
        assert (await call(core, "fleet_job", other, job=job, cancel=True))["code"] == "NOT_FOUND"
        assert (await call(core, "fleet_job", other))["jobs"] == []
        assert [each["job"] for each in (await call(core, "fleet_job", owner))["jobs"]] == [job]
        held.release.set()
        assert (await call(core, "fleet_job", owner, job=job))["complete"]


async def test_a_second_process_leaves_a_job_alone_and_can_cancel_it(held):
    async with held.open() as core:
        job = await start(held, core)
        async with held.open() as second:
            assert (await call(second, "fleet_job", job=job, cancel=True))["waiting"] == ["B", "C"]
        held.release.set()
        state = await call(core, "fleet_job", job=job)
    assert (state["state"], names(state["applied"]), state["not_reached"]) == ("cancelled", ["A", "B"], ["C"])


async def test_jobs_are_bounded_in_number_and_age(held, monkeypatch):
    monkeypatch.setattr(store, "MOST_RUNNING", 1)
    async with held.open() as core:
        job = await start(held, core, devices=["B"])
        assert "running already" in (await call(core, "fleet_apply", **APPLY, devices=["C"]))["message"]
        held.release.set()
        await call(core, "fleet_job", job=job)
        monkeypatch.setattr(runner, "KEPT_DAYS", 0)
        newer = (await call(core, "fleet_apply", **APPLY, devices=["C"]))["job"]
        assert [each["job"] for each in (await call(core, "fleet_job"))["jobs"]] == [newer]


async def test_a_write_names_its_cameras(held):
    async with held.open() as core:
        assert "devices, tag or both" in (await call(core, "fleet_apply", **APPLY | {"tag": None}))["message"]
