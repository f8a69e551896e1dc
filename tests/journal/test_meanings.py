"""What the camera sends is found under the kind that an agent would ask for, and only once."""

import sqlite3
from contextlib import closing

import pytest

from edgemcp.camera.events.model import Event
from edgemcp.journal.episodes import Episodes
from edgemcp.journal.files import Files
from edgemcp.journal.labels import Labels
from edgemcp.journal.reclassify import reclassify
from edgemcp.journal.schema import MIGRATIONS
from edgemcp.journal.topics import APP
from edgemcp.simulator.apis.applications import Applications
from edgemcp.simulator.apis.image_health import ImageHealth
from edgemcp.simulator.apis.io_ports import IoPorts
from edgemcp.simulator.apis.object_analytics import ObjectAnalytics
from edgemcp.simulator.faults import Fault
from tests.support.watch import outcomes

BLOCK, BLOCK_COPY = (f"{root}/AXISImageHealthAnalytics/Block" for root in (APP, "AcapOnvifEvent"))
GATE = f"{APP}/ObjectAnalytics/Device1Scenario2"


async def labels_of(agent):
    await (labels := Labels()).refresh(agent.core.camera)
    return labels


async def stored(agent, *events):
    journal, labels = agent.core.journal, await labels_of(agent)
    async with journal.listening(agent.core.camera, "events", trusted_for=60) as feed:
        episodes = Episodes(feed, labels, lambda: False)
        for step, event in enumerate(events):
            episodes.take(event, journal.clock.now() - 9000 + 100 * step)
        return (await agent.call("events_search", order="oldest"))["events"]


def changes(topic, item, *values, **source):
    return [Event(topic, source=source, data={item: value}, operation="Changed") for value in values]


def make_time_in_area(simulator):
    trigger = simulator.device.api(ObjectAnalytics).state["scenarios"][0]["triggers"][0]
    trigger["conditions"] = [{"type": "individualTimeInArea", "data": [{"type": "human", "time": 30}]}]


async def test_an_image_health_alarm_on_four_topics_is_one_tampering(agent, simulator, watching):
    for is_active in (True, False):
        simulator.device.api(ImageHealth).trigger("Block", active=is_active)
    await watching.heard()
    (event,) = (await agent.call("events_search"))["events"]
    assert (event["kind"], event["scenario"]) == ("tampering", "Image Health Analytics - Block")


async def test_the_onvif_copy_alone_is_enough(agent):
    assert [each["kind"] for each in await stored(agent, *changes(BLOCK_COPY, "active", "1", "0"))] == ["tampering"]


@pytest.mark.parametrize(("declares_the_first", "count"), [(True, 0), (False, 1)])
async def test_a_twin_counts_where_the_first_is_lacking(agent, monkeypatch, declares_the_first, count):
    if not declares_the_first:
        monkeypatch.setattr(IoPorts, "topics", lambda _: [])
    found = await stored(agent, *changes("tns1:Device/Trigger/DigitalInput", "LogicalState", "1", "0", InputToken="0"))
    assert [each["kind"] for each in found] == ["input"] * count


async def test_a_twin_is_a_repeat_once_the_first_was_heard(agent, monkeypatch):
    monkeypatch.setattr(IoPorts, "topics", lambda _: [])
    twin = changes("Device/Trigger/DigitalInput", "LogicalState", "1", InputToken="0")
    assert len(await stored(agent, *changes("Device/IO/Port", "state", "1", port="0"), *twin)) == 1


async def test_calls(agent):
    states = ("Idle", "Calling", "Idle", "Calling", "Active", "Idle", "Ringing")
    found = await stored(agent, *changes("tnsaxis:Call/State", "CallState", *states))
    assert [(each["kind"], each.get("data")) for each in found] == [
        ("call", {"answered": "false"}),
        ("call", {"answered": "true"}),
        ("call", None),
    ]


async def test_each_state_of_a_supervised_input_is_an_episode(agent):
    found = await stored(
        agent, *changes("Device/IO/SupervisedPort", "state", "open", "closed", "cut", "open", port="0")
    )
    assert [(each["data"]["state"], "end" in each) for each in found] == [("closed", True), ("cut", True)]


async def test_an_unknown_state_in_words_is_not_lost_and_a_reading_is_no_event(agent):
    found = await stored(agent, *changes(f"{APP}/SomeApp/mode", "state", "idle", "alarm", "idle", "17", "18"))
    assert [each["kind"] for each in found] == ["other"]


@pytest.mark.parametrize(
    ("trigger", "rule", "fired"),
    [
        ({"kinds": ["line_crossing"]}, None, ["alert"]),
        ({"kinds": ["loitering"]}, None, ["alert"]),
        ({"kinds": ["object"]}, "object", ["alert", "cooldown"]),
        ({"kinds": ["object"]}, "line_crossing", ["no_match", "alert"]),
        ({"kinds": ["other"], "scenario": "Image Health Analytics - Any-Active-Events"}, None, ["alert"]),
        ({"scenario": "Image Health Analytics - Block (Onvif)"}, None, ["alert"]),
    ],
)
async def test_monitors(agent, simulator, watching, trigger, rule, fired):
    make_time_in_area(simulator)
    await watching.journal.labels.refresh(agent.core.camera)
    rules = {"rule": {"all": [{"field": "kind", "op": "eq", "value": rule}]}} if rule else {}
    await agent.call("use_case_register", name="gate", trigger={"type": "events"} | trigger, **rules)
    await agent.call("monitor_ctl", action="register", name="gate", use_case="gate")
    watching.pass_by(1)
    watching.pass_by(2)
    simulator.device.api(ImageHealth).trigger("Block")
    await watching.heard()
    assert await outcomes(agent, len(fired)) == fired


@pytest.mark.parametrize("declarations_stay", [False, True])
async def test_a_stopped_apps_detectors(agent, simulator, monkeypatch, declarations_stay):
    labels = await labels_of(agent)
    simulator.device.api(Applications).state["statuses"]["objectanalytics"] = "Stopped"
    if declarations_stay:
        monkeypatch.setattr(ObjectAnalytics, "is_running", True)
    await labels.refresh_status(agent.core.camera)
    (gate,) = (each for each in labels.detectors() if each.scenario == "Gate line")
    assert (gate.kinds, gate.view, gate.is_running) == (("object", "line_crossing"), 1, False)
    found_stopped = (await labels_of(agent)).detectors()
    assert {each.is_running for each in found_stopped if each.app == "objectanalytics"} == {False}


async def test_what_cannot_be_read_is_unknown(agent, simulator):
    simulator.fault = Fault("500", "list.cgi")
    assert {each.is_running for each in (await labels_of(agent)).detectors() if each.app} == {None}
    simulator.fault = Fault("500")
    assert (await labels_of(agent)).detectors() is None


@pytest.mark.parametrize("card_arrives", [False, True])
async def test_streams_of_version_1_are_reclassified(agent, tmp_path, card_arrives):
    old = [
        ("other", "Image Health Analytics - Block", BLOCK),
        ("other", "Image Health Analytics - Block (Onvif)", BLOCK_COPY),
        ("other", "Image Health Analytics - Blur (Onvif)", BLOCK_COPY.replace("Block", "Blur")),
        ("other", "Any", BLOCK.replace("Block", "Any-Active-Events")),
        ("object", "Gate line", GATE),
        ("object", "An earlier scenario", GATE),
        ("motion", "Yard", f"{APP}/VMD/Camera3Profile1"),
    ]
    with closing(sqlite3.connect(tmp_path / "journal-A.db")) as db, db:
        db.executescript(f"{MIGRATIONS[0]}; PRAGMA user_version = 1")
        db.executemany("INSERT INTO streams (kind, scenario, topic) VALUES (?, ?, ?)", old)
    files, labels = Files(tmp_path, tmp_path / "card" if card_arrives else None), await labels_of(agent)
    database = await files.open(files.path_for("A"))
    await database.run(lambda db: reclassify(db, labels))
    rows = await database.run(lambda db: db.execute("SELECT kind, kinds, view FROM streams ORDER BY id").fetchall())
    await database.close()
    assert list(map(tuple, rows)) == [
        ("tampering", "tampering", None),
        ("other", "other", None),
        ("tampering", "tampering", None),
        ("other", "other", None),
        ("object", "object line_crossing", 1),
        ("object", "", 1),
        ("motion", "motion", 3),
    ]
