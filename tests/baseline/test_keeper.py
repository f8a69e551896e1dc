import pytest

from edgemcp.baseline import keeper
from edgemcp.baseline.keeper import DailyKeeper
from edgemcp.errors import EdgeError
from edgemcp.simulator.faults import Fault
from edgemcp.storage.clock import DAY
from tests.support.journal import until

BRIGHTNESS = "ImageSource.I0.Sensor.Brightness"


class Days:
    """A keeper whose time passes only when it is told to."""

    def __init__(self, agent, host):
        self.core, self.host, self.has_lock = agent.core, host, True
        self.restart()

    def restart(self):
        core = self.core
        self.keeper = DailyKeeper(core.baselines, core.camera, core.safeguards.clock, lambda: self.has_lock)

    async def kept_after(self, seconds):
        self.host.run(seconds)
        await self.keeper.keep_if_due()
        return len(await self.core.baselines.all())


@pytest.fixture(autouse=True)
def _few_sections(monkeypatch):
    monkeypatch.setattr(keeper, "section_names", lambda _: ["image", "overlays", "scenarios"])


@pytest.fixture
def days(agent, host_clock, monkeypatch):
    for module in ("store", "document"):
        monkeypatch.setattr(f"edgemcp.baseline.{module}.time", host_clock)
    return Days(agent, host_clock)


async def test_one_is_kept_only_on_a_day_that_something_differs(days, simulator):
    assert [await days.kept_after(seconds) for seconds in (200, 701, DAY + 1)] == [0, 1, 1]
    simulator.device.parameters[BRIGHTNESS] = "71"
    assert [await days.kept_after(seconds) for seconds in (DAY - 600, 601)] == [1, 2]


async def test_a_restart_is_not_a_new_day(days, simulator):
    await days.kept_after(901)
    simulator.device.parameters[BRIGHTNESS] = "71"
    days.restart()
    assert [await days.kept_after(seconds) for seconds in (901, DAY)] == [1, 2]


async def test_sections_that_fail_in_turn_are_no_difference(days, simulator):
    await days.kept_after(901)
    simulator.device.parameters[BRIGHTNESS] = "71"
    for path in ("objectanalytics", "dynamicoverlay", "objectanalytics"):
        simulator.fault = Fault("500", path)
        assert await days.kept_after(DAY + 1) == 2
    assert list((await days.core.baselines.latest_automatic()).document.unavailable) == ["scenarios"]


async def test_a_camera_that_does_not_answer_is_asked_again_after_an_hour(days, simulator):
    simulator.fault = Fault("500")
    with pytest.raises(EdgeError):
        await days.kept_after(901)
    simulator.fault = None
    assert [await days.kept_after(seconds) for seconds in (60, 3600)] == [0, 1]


@pytest.mark.parametrize("step", [400 * DAY, -400 * DAY])
async def test_nothing_is_dated_by_a_clock_in_doubt_and_the_days_go_on(days, simulator, step):
    await days.kept_after(901)
    simulator.device.parameters[BRIGHTNESS] = "71"
    days.host.step(step)
    assert [await days.kept_after(seconds) for seconds in (DAY + 1, 60, DAY)] == [1, 1, 2]


async def test_only_the_process_with_the_lock_keeps_one(days):
    days.has_lock = False
    assert await days.kept_after(DAY) == 0
    days.has_lock = True
    assert await days.kept_after(60) == 1


async def test_it_starts_with_the_journal(agent, monkeypatch):
    monkeypatch.setattr(keeper, "FIRST_SECONDS", (0, 0))
    monkeypatch.setattr(keeper, "LOOK_SECONDS", 0.02)
    async with agent.core.journaling():
        await until(agent.core.baselines.database.path.exists)
        (kept,) = await agent.core.baselines.all()
    assert (kept.reason, kept.has_picture) == ("daily", False)
