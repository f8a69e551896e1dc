from datetime import timedelta

import pytest

from edgemcp.camera.recording import retention
from edgemcp.camera.recording.recordings import ExportProperties
from edgemcp.simulator.apis.storage import Disks, Recordings
from edgemcp.simulator.faults import Fault


@pytest.fixture
def profile():
    return "q1656"


@pytest.fixture
def card(simulator):
    return simulator.device.api(Disks).state["SD_DISK"]


@pytest.fixture
def record(simulator):
    def add(hours_ago, hours, **more):
        start = simulator.device.now() - timedelta(hours=hours_ago)
        simulator.device.api(Recordings).add(start, hours and start + timedelta(hours=hours), **more)

    return add


@pytest.fixture
def kb_a_second(monkeypatch):
    """By view area."""
    rates = {"1": 100, "2": 10}

    async def properties(_, recording, start, end):
        rate = rates[recording.source]
        return ExportProperties(rate and rate * (end - start).total_seconds(), start)

    monkeypatch.setattr(retention, "read_export_properties", properties)
    return rates


async def status(agent):
    return (await agent.call("storage_status"))["disks"][0]


@pytest.mark.usefixtures("kb_a_second")
@pytest.mark.parametrize(
    ("policy", "age", "days", "limit"), [("fifo", 7, 7, "age"), ("fifo", 30, 10, "size"), ("none", 7, 10, "size")]
)
async def test_size_or_age_is_the_limit(agent, card, record, policy, age, days, limit):
    card.update(totalsize=86_400_000, cleanupmaxage=age, cleanuppolicy=policy)
    record(50, None, kind="continuous")
    disk = await status(agent)
    assert (disk["days_it_will_hold"], disk["limited_by"], disk["days_by_size"]) == (days, limit, 10)
    assert ("Clean-up is off" in disk["forecast_note"]) is (policy == "none")


@pytest.mark.usefixtures("kb_a_second")
async def test_quiet_hours_and_each_views_own_rate_count(agent, record):
    record(40, 1)
    for hours_ago in range(1, 21):
        record(hours_ago, 0.1)
    record(12, 10, source=2)
    assert (await status(agent))["recorded_kb_per_day"] == 2 * 3600 * 100 + 10 * 3600 * 10


@pytest.mark.parametrize(
    ("recorded", "rate", "reason"),
    [(None, 1, "no recordings"), ((0.2, 0.1), 1, "an hour"), ((50, 2), 1, "last day"), ((5, 2), None, "the size")],
)
async def test_without_a_rate_there_is_no_number(agent, record, kb_a_second, recorded, rate, reason):
    kb_a_second["1"] = rate
    if recorded:
        record(*recorded)
    disk = await status(agent)
    assert disk["days_it_will_hold"] is disk["limited_by"] is None and reason in disk["forecast_note"]


async def test_a_failed_forecast_keeps_the_rest(agent, simulator, record):
    record(48, None)
    assert (await status(agent))["days_it_will_hold"] > 0
    simulator.fault = Fault("500", "export/properties")
    result = await agent.call("storage_status")
    assert (result["disks"][0]["days_kept"], result["disks"][0]["days_it_will_hold"]) == (2, None)
    assert [part["part"] for part in result["unavailable"]] == ["days_it_will_hold of SD_DISK"]
