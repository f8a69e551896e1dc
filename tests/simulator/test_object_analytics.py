import asyncio

from edgemcp.simulator.apis.event_bus import EventBus
from edgemcp.simulator.apis.object_analytics import TOPICS, ObjectAnalytics

SQUARE = [[0, 0], [0, -1], [1, -1], [1, 0]]
AREA = {"type": "includeArea", "vertices": SQUARE}
ZONE = {"id": 7, "name": "Zone", "type": "motion", "devices": [{"id": 1}], "triggers": [AREA]}
FENCE = {"type": "fence", "alarmDirection": "leftToRight", "vertices": [[0, -1], [0, 1]]}


async def call(http, method, params=None):
    message = {"apiVersion": "1.2", "method": method, "params": params or {}}
    return await (await http.post("/local/objectanalytics/control.cgi", json=message)).json()


async def save(http, *scenarios):
    return await call(http, "setConfiguration", {"devices": [{"id": 1}], "scenarios": scenarios})


async def test_a_configuration_reads_back_as_it_was_sent(http):
    configuration = (await call(http, "getConfiguration"))["data"] | {"status": {}, "perspectives": None}
    configuration["scenarios"].append(ZONE | {"filters": {}, "presets": None, "future": [1]})
    assert (await call(http, "setConfiguration", configuration))["data"] == {}
    assert (await call(http, "getConfiguration"))["data"] == configuration
    assert (await call(http, "getAccumulatedCounts", {"scenario": 3}))["data"]["total"] == 58


async def test_saving_ends_alarms_and_deletes_what_is_left_out(http, simulator):
    bus, heard = simulator.device.api(EventBus), []
    simulator.device.api(ObjectAnalytics).trigger(1)
    bus.subscribe(lambda event: event.topic.endswith("Scenario1"), lambda event: heard.append(event.data["active"]))
    await save(http, ZONE)
    assert heard == ["1", "0"]
    leaves = [topic.path.rpartition("/")[2] for topic in bus.declared() if topic.path.startswith(TOPICS)]
    assert leaves == ["Device1ScenarioANY", "Device1Scenario7"]


async def test_a_wrong_configuration_is_refused_and_changes_nothing(http):
    before = await call(http, "getConfiguration")
    for code, scenarios in [
        (2002, [ZONE, ZONE]),
        (2002, [ZONE | {"devices": [{"id": 2}]}]),
        (2002, [ZONE | {"filters": [{"type": "sizePerspective", "width": 50, "height": 50}]}]),
        (2003, [{key: value for key, value in ZONE.items() if key != "triggers"}]),
        (2004, [ZONE | {"id": number} for number in range(1, 12)]),
        (2004, [ZONE | {"name": "x" * 16}]),
        (2004, [ZONE | {"triggers": [FENCE]}]),
        (2004, [ZONE | {"triggers": [AREA | {"vertices": SQUARE[:2]}]}]),
        (2004, [ZONE | {"triggers": [AREA | {"vertices": [*SQUARE, [1.1, 0]]}]}]),
        (2004, [ZONE | {"type": "fence", "triggers": [FENCE | {"alarmDirection": "both"}]}]),
        (2004, [ZONE | {"filters": [{"type": "excludeArea", "vertices": SQUARE}] * 6}]),
        (2004, [ZONE | {"objectClassifications": [{"type": "car"}]}]),
    ]:
        assert (await save(http, *scenarios))["error"]["code"] == code, scenarios
    assert await call(http, "getConfiguration") == before


async def test_the_capabilities_are_the_limits_that_hold(http):
    limits = (await call(http, "getConfigurationCapabilities"))["data"]["scenarios"]
    name, most = "x" * limits["maxLengthName"], limits["maxNbrScenariosPerCamera"]
    assert (len(name), most) == (15, 10)
    assert "error" not in await save(http, *(ZONE | {"id": number + 1, "name": name} for number in range(most)))


async def test_a_test_alarm_begins_and_ends(http, simulator):
    heard = asyncio.Queue()
    simulator.device.api(EventBus).subscribe(lambda event: event.topic.endswith("Scenario2"), heard.put_nowait)
    await call(http, "sendAlarmEvent", {"scenario": 2})
    assert [(await heard.get()).data["active"] for _ in range(3)] == ["0", "1", "0"]
    assert (await call(http, "sendAlarmEvent", {"scenario": 9}))["error"]["code"] == 2004
