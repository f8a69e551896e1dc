"""What the clock believes, and which dates it calls old, through steps and restarts."""

import random

import pytest

from edgemcp.storage.clock import DAY, Clock

YEAR = 365 * DAY


@pytest.fixture
def start(tmp_path, host_clock):
    def started():
        clock = Clock(tmp_path / "clock.json")
        clock.now()
        return clock

    return started


def is_aged(clock, date, seconds):
    return any(first <= date < last for first, last in clock.aged(seconds))


@pytest.mark.parametrize(
    ("step", "doubt"),
    [(YEAR, "has stepped 365 days ahead"), (-3600, "has stepped 60 minutes back"), (-50 * YEAR, "has not been set")],
)
def test_a_step_is_doubted_until_it_is_taken_back(start, host_clock, step, doubt):
    clock = start()
    host_clock.step(step)
    clock.now()
    host_clock.run(1800)
    assert clock.doubt().startswith(doubt)
    assert clock.steady() == pytest.approx(host_clock.time() - step, abs=1)
    host_clock.step(-step)
    assert clock.doubt() is None


@pytest.mark.parametrize(("step", "wait"), [(600, 600), (-600, 600), (YEAR, DAY)])
def test_a_step_that_lasts_is_believed(start, host_clock, step, wait):
    clock = start()
    host_clock.step(step)
    before = clock.latest()
    host_clock.run(wait + 1)
    assert clock.doubt() is None and clock.latest() >= before


async def test_time_does_not_run_backwards_across_a_boot_at_1970(start, host_clock):
    clock, real = start(), host_clock.time()
    await clock.remember_passing(real - 1)
    host_clock.set(10)
    clock = start()
    assert clock.latest() >= real - 1 and clock.unknown_before() >= real - 2
    host_clock.set(real + 100)
    assert clock.doubt() is None and clock.unknown_before() == 0


async def test_a_start_a_year_ahead_is_doubted_and_forgotten(start, host_clock):
    await start().close()
    host_clock.step(YEAR)
    clock = start()
    assert clock.doubt() == "is 365 days later than when EdgeMCP last ran"
    await clock.close()
    host_clock.step(-YEAR)
    assert start().latest() == pytest.approx(host_clock.time(), abs=1)


async def test_a_pc_that_runs_an_hour_a_day_prunes_in_the_end(start, host_clock):
    await start().close()
    written, aged = host_clock.time(), []
    for _ in range(26):
        clock = start()
        host_clock.run(3600)
        aged.append(is_aged(clock, written, DAY))
        await clock.close()
        host_clock.step(23 * 3600)
    assert not any(aged[:23]) and aged[-1]


def test_a_right_clock_prunes_on_time(start, host_clock):
    clock = start()
    host_clock.run(100 * DAY)
    assert clock.aged(30 * DAY) == [(0, pytest.approx(host_clock.time() - 30 * DAY, abs=120))]


@pytest.mark.parametrize("text", ["", "{", '{"trusted": NaN}', '{"stretches": [[1]]}'])
def test_a_damaged_file_only_delays_pruning(tmp_path, start, host_clock, text):
    (tmp_path / "clock.json").write_text(text)
    clock = start()
    assert clock.doubt() is None and not is_aged(clock, host_clock.time() - DAY + 60, DAY)


@pytest.mark.parametrize("seed", range(10))
async def test_no_row_is_aged_before_its_time_has_run(start, host_clock, seed):
    chance, clock, real, ran, rows = random.Random(seed), start(), host_clock.time(), 0, []
    for _ in range(100):
        if chance.random() < 0.3:
            host_clock.set(chance.choice([10, *(real + ran + error for error in (0, 0, 0, YEAR, -YEAR, 3600, -DAY))]))
        if chance.random() < 0.1:
            await clock.close()
            clock = start()
        rows.append((clock.now(), ran))
        host_clock.run(seconds := chance.choice([1, 600, 3600, DAY / 2]))
        ran += seconds
        aged = clock.aged(2 * DAY)
        young = [date for date, written in rows if ran - written < 2 * DAY - 1]
        assert not [date for date in young for first, last in aged if first <= date < last]
