import base64
from datetime import datetime

import pytest

from edgemcp.simulator.apis.plate_verifier import TOPICS, PlateVerifier
from edgemcp.simulator.faults import Fault
from tests.support.agent import picture_in
from tests.support.events import once_listening


@pytest.fixture
def lpv(simulator):
    return simulator.device.api(PlateVerifier)


async def test_push_and_heartbeat_settings_hold_no_secret(agent):
    profiles = await agent.call("lpv_get_push_config")
    first = profiles["profile_1"]
    assert (first["url"], first["protocol_name"], first["enable"]) == ("http://192.0.2.9/plates", "HTTP", True)
    assert (first["password"], first["x_auth_key"], profiles["profile_3"]["password"]) == ("***", "***", "")
    assert (await agent.call("lpv_get_push_config", profile=2))["profile_2"]["enable"] is False
    assert (agent.sent("fflprapp/cloud2.cgi", "GET"), agent.sent("cloud.cgi")) == ([{}], [])
    heartbeat = await agent.call("lpv_get_heartbeat_config")
    assert agent.sent("fflprapp/config_hb.cgi", "GET") == [{}]
    assert (heartbeat["url"], heartbeat["period"], heartbeat["x_auth_key"]) == ("http://192.0.2.9/alive", "10", "***")


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("ftp://gate:p/a?s@s@192.0.2.9:21", "ftp://***@192.0.2.9:21"),
        ("gate:pw@192.0.2.9:7001", "***@192.0.2.9:7001"),
        ("https://192.0.2.9:8443/in?to=a@b&k=sesame&bare", "https://192.0.2.9:8443/in?to=***&k=***&***"),
        ("http://192.0.2.9/@gate", "http://192.0.2.9/@gate"),
    ],
)
async def test_secrets_inside_the_address_are_masked(agent, lpv, url, shown):
    lpv.state["cloud"]["url"] = base64.b64encode(url.encode()).decode()
    assert (await agent.call("lpv_get_push_config", profile=1))["profile_1"]["url"] == shown


async def test_a_car_is_listed_once_with_its_last_reading(agent, lpv, monkeypatch):
    def drive_by():
        lpv.read_plate(90, "KLM45G")
        lpv.read_plate(91, "DEF222")
        lpv.read_plate(90, "KLM456", "lost", "out")

    once_listening(monkeypatch, drive_by)
    result = await agent.call("lpv_get_recent_plates")
    union = "|".join(f"{TOPICS}.{leaf}" for leaf in ("AllPlates", "New", "Update", "Lost"))
    assert agent.sent("ws-data-stream", "events:configure") == [{"eventFilterList": [{"topicFilter": union}]}]
    assert [(car["plate"], car["direction"]) for car in result["live"]] == [("KLM456", "out"), ("DEF222", "unknown")]
    assert "lpImage" not in str(result) and len(str(result["live"])) < 600


async def test_stored_plates_lead_to_their_pictures(agent):
    result = await agent.call("lpv_get_recent_plates")
    start = int(datetime.fromisoformat(result["since"]).timestamp())
    assert agent.sent("fflprapp/events.cgi") == [{"timestampfrom": f"{start}000000", "limit": "31"}]
    assert [(car["plate"], car["direction"]) for car in result["stored"]] == [("ABC123", "in"), ("XYZ789", "out")]
    name = result["stored"][0]["plate_image"]
    assert picture_in(await agent.raw("lpv_get_plate_image", name=name)).size == (220, 48)
    assert agent.sent("fflprapp/tools.cgi") == [{"action": "getImage", "name": name}]
    assert (await agent.call("lpv_get_recent_plates", limit=1))["truncated"]["member"] == "stored"


@pytest.mark.parametrize(
    ("record", "member", "value"),
    [
        ({}, "time", "2026-03-02T10:14:50+01:00"),
        ({"TS": "1772442890000000"}, "time", "2026-03-02T10:14:50+01:00"),
        ({"TS": "CAR", "MOD_TS": "2025-10-26 02:30:00 CET"}, "time", "2025-10-26T02:30:00+01:00"),
        ({"TS": "CAR", "MOD_TS": "2025-10-26 02:30:00 EET"}, "time_as_stored", "2025-10-26 02:30:00 EET"),
    ],
)
async def test_the_forms_of_a_stored_time(agent, lpv, record, member, value):
    lpv.state["cars"][0]["record"] = record
    stored = (await agent.call("lpv_get_recent_plates", since="2020-01-01"))["stored"]
    assert next(car for car in stored if car["plate"] == "OLD001")[member] == value


async def test_refusals(agent, simulator):
    for name in ("../config.jpg", "7/../x.jpg", "7/a&b.jpg", "7/a.jpg\n"):
        await agent.fails("INVALID_ARGUMENT", "lpv_get_plate_image", name=name)
        assert agent.sent("tools.cgi") == []
    await agent.fails("NOT_FOUND", "lpv_get_plate_image", name="7/gone.jpg")
    await agent.fails("INVALID_ARGUMENT", "lpv_get_recent_plates", since="2999-01-01")
    simulator.fault = Fault("html", "/events.cgi")
    result = await agent.call("lpv_get_recent_plates")
    assert "stored" not in result and result["unavailable"][0]["code"] == "BAD_REPLY"


@pytest.mark.parametrize(("switched_on", "live"), [((), None), (("Update",), None), (("Lost",), [])])
async def test_no_car_is_a_fact_only_while_the_events_are_on(agent, lpv, monkeypatch, switched_on, live):
    lpv.state["switches"] = {name: name in switched_on for name in ("AllPlates", "New", "Update", "Lost")}
    once_listening(monkeypatch, lambda: lpv.read_plate(90, "KLM456"))
    result = await agent.call("lpv_get_recent_plates", listen_seconds=1)
    assert (result["live"], "unavailable" in result, len(result["stored"])) == (live, live is None, 2)


async def test_a_stored_reading_names_its_list_and_no_false_country(agent, lpv):
    lpv.state["cars"][2]["record"] = {"LP_LIST_MODE": 1, "ACT_PARAM": "Allow list"}
    lpv.state["cars"][1]["record"] = {"LP_LIST_MODE": 0, "COUNTRY": "XX"}
    stored = (await agent.call("lpv_get_recent_plates", listen_seconds=1))["stored"]
    assert [(car.get("list"), car.get("country")) for car in stored] == [("Allow list", "SWE"), (None, None)]
