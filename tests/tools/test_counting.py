from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from aiohttp import web

from edgemcp.simulator.apis import counting_apps
from edgemcp.simulator.device import Device
from edgemcp.simulator.wire import text_reply

HEADER = "Interval start,Interval stop,Camera serial number,Counter name,Pedestrians coming in,Pedestrians going out"
IN, OUT = HEADER.split(",")[-2:]
THE_DAY_OFF = [{"start": "2026-10-27T00:00:00+01:00", "end": "2026-10-28T00:00:00+01:00"}]


@pytest.fixture(autouse=True)
def friday_morning(monkeypatch):
    """It is 10:20 on the camera. Daylight saving ended on the 25th, and the camera was off on the 27th."""
    now = datetime(2026, 10, 30, 9, 20, tzinfo=UTC)
    monkeypatch.setattr(Device, "now", lambda _: now)
    monkeypatch.setattr(counting_apps, "time", SimpleNamespace(time=now.timestamp))


@pytest.fixture
def answer(simulator):
    """Gives requests whose address holds some text another reply."""

    def replace(mark, body, status=200):
        def handle(request):
            if mark not in request.raw.path_qs:
                return simulator.device.handler(request.path)(request)
            return text_reply(body, status) if isinstance(body, str) else web.json_response(body, status=status)

        simulator.replay = SimpleNamespace(handler=lambda _: handle)

    return replace


def table(*rows, header=HEADER):
    return "".join(f"{line}\n" for line in (header, *rows))


async def test_live_counts(agent):
    door = await agent.call("peoplecounter_get_live_count")
    assert agent.sent("/local/tvpc/.api") == [{"live-sum.json": ""}]
    assert (door["in"], door["out"], door["timestamp"]) == (28, 22, "2026-10-30T10:20:00+01:00")
    queues = await agent.call("queue_get_live_count")
    assert agent.sent("/local/queue/.api") == [{"live-sum-people.json": ""}]
    assert [tuple(region.values()) for region in queues["regions"]] == [
        (1, "Till 1", 6),
        (2, "Till 2", 1),
        (3, "Desk", 0),
    ]
    inside = await agent.call("p8815_get_live_occupancy")
    assert agent.sent("/a3dpc/api/occupancy") == [{}]
    assert (inside["occupancy"], inside["total_in"], inside["timestamp"]) == (6, 28, door["timestamp"])


@pytest.mark.parametrize(
    ("tool", "reply"),
    [
        ("queue_get_live_count", {"region1name": "Till 1"}),
        ("queue_get_live_count", {}),
        ("peoplecounter_get_live_count", {"in": 3}),
        ("peoplecounter_get_live_count", {"in": 3, "out": -1}),
        ("demographics_get_live_tracks", {"live": {}}),
        ("demographics_get_live_and_ended_tracks", {"live": {"tracks": []}}),
        ("peoplecounter_get_available_days", {"days": ["soon"]}),
    ],
)
async def test_a_missing_count_is_not_zero(agent, answer, tool, reply):
    answer(".api", {"timestamp": "20261030102000"} | reply)
    await agent.fails("BAD_REPLY", tool)


async def test_the_setup_of_the_people_counter(agent):
    assert (await agent.call("peoplecounter_get_line_position"))["ylast"] == 300
    assert agent.sent("tvpc/.api") == [{"cntpos.json": ""}]
    days = (await agent.call("peoplecounter_get_available_days"))["days"]
    assert agent.sent("tvpc/.api") == [{"list-cnt.json": ""}]
    assert days[-4:] == ["2026-10-26", "2026-10-28", "2026-10-29", "2026-10-30"]


async def test_queue_settings_hold_no_secret(agent, answer):
    params = (await agent.call("queue_get_params"))["params"]
    assert agent.sent("queue/.api") == [{"params.json": ""}]
    assert params["WebReportUpload"] == {"Enabled": "0", "Password": "***", "Key": "***"}
    answer("params", {"all": [{"name": "Ftp.Password", "value": 1234}, {"name": "Counter.Height", "value": 280}]})
    assert [entry["value"] for entry in (await agent.call("queue_get_params"))["params"]["all"]] == ["***", 280]


async def test_history_is_of_today_unless_asked(agent):
    today = await agent.call("peoplecounter_get_history")
    assert agent.sent("tvpc/.api", "export-csv") == [{"export-csv": "", "date": "20261030", "res": "1h"}]
    assert (today["totals_of_rows"], today["no_data"]) == ({IN: 28, OUT: 22}, [])
    hour = {"start": "2026-10-30T10:00:00+01:00", "end": "2026-10-30T11:00:00+01:00"}
    assert today["rows"][-1] == hour | {IN: 4, OUT: 4, "in_progress": True}


@pytest.mark.parametrize(
    ("date", "sent", "days"),
    [
        ("2026-10-26..2026-10-28", "20261026-20261028", 2),
        ("20261026-20261128", "20261026-20261030", 4),
        ("yesterday, -3d", "20261027,20261029", 1),
        ("ALL", "all", 7),
    ],
)
async def test_a_day_without_data_is_named(agent, date, sent, days):
    result = await agent.call("peoplecounter_get_history", date=date, res="24h")
    assert agent.sent("tvpc/.api", "date")[0]["date"] == sent
    assert (len(result["rows"]), result["no_data"]) == (days, THE_DAY_OFF)


async def test_no_rows_have_no_total(agent):
    result = await agent.call("peoplecounter_get_history", date="20261027")
    assert (result["rows"], result["totals_of_rows"], result["no_data"]) == ([], None, THE_DAY_OFF)


async def test_padding_is_not_a_count(agent, answer):
    rows = (
        "2026-10-27 00:00:00,2026-10-28 00:00:00,S,Door,0,0",  # Not among the stored days.
        "2026-10-28 00:00:00,2026-10-29 00:00:00,S,Door,0,0",
        "2026-10-29 00:00:00,2026-10-30 00:00:00,S,Door,,",
        "2026-10-30 00:00:00,2026-10-30 11:00:00,S,Door,5",
        "2026-10-30 11:00:00,2026-10-30 12:00:00,S,Door,0,0",  # Still to come.
    )
    answer("export-csv", table(*rows))
    result = await agent.call("peoplecounter_get_history", date="-3d..today")
    assert [(row["start"][:13], row[IN], row[OUT]) for row in result["rows"]] == [
        ("2026-10-28T00", 0, 0),
        ("2026-10-30T00", 5, None),
    ]
    assert [gap["start"][:10] for gap in result["no_data"]] == ["2026-10-27", "2026-10-29"]
    assert result["only_zeros"] == ["2026-10-28"]


async def test_the_hour_that_daylight_saving_repeats(agent, answer):
    hours = (("01", "02"), ("02", "02"), ("02", "03"))
    answer("export-csv", table(*(f"2026-10-25 {a}:00:00,2026-10-25 {b}:00:00,S,Door,1,1" for a, b in hours)))
    rows = (await agent.call("peoplecounter_get_history", date="2026-10-25"))["rows"]
    assert [row["start"][11:] for row in rows] == ["01:00:00+02:00", "02:00:00+02:00", "02:00:00+01:00"]
    assert [row["end"][11:] for row in rows] == ["02:00:00+02:00", "02:00:00+01:00", "03:00:00+01:00"]


async def test_uneven_rows_never_shift_a_count(agent, answer):
    hour = "2026-10-30 08:00:00,2026-10-30 09:00:00,S"
    answer("export-csv", table(f"{hour},Door, north,12,9"))
    assert (await agent.call("peoplecounter_get_history"))["totals_of_rows"] == {IN: 12, OUT: 9}
    for broken in (table(f"{hour},Door,12,9,3"), table(f"{hour},Door,many,9"), table(f"{hour},Door,1").strip()):
        answer("export-csv", broken)
        await agent.fails("BAD_REPLY", "peoplecounter_get_history")


@pytest.mark.parametrize(
    "date", ["today&occupancy-reset", "20261301", "2026-11-05", "today..yesterday", "20200101-20261001", "00010101"]
)
async def test_a_bad_date_does_not_reach_the_app(agent, date):
    await agent.fails("INVALID_ARGUMENT", "peoplecounter_get_history", date=date)
    assert agent.sent(".api") == []


async def test_occupancy_is_fetched_day_by_day(agent):
    result = await agent.call("peoplecounter_get_occupancy_history", date="20261027-20261028")
    assert sorted(agent.sent("tvpc/.api", "date"), key=str) == [
        {"occupancy-export-json": "", "date": day, "res": "1h"} for day in ("20261027", "20261028")
    ]
    assert result["no_data"] == THE_DAY_OFF
    assert list(result["rows"][9].items())[2:] == [
        ("Occupancy", 6),
        ("Average Time", 30),
        ("Total In", 24),
        ("Total Out", 18),
    ]
    long_day = await agent.call("peoplecounter_get_occupancy_history", date="20261025", res="24h")
    assert (long_day["rows"][0]["end"], long_day["no_data"]) == ("2026-10-26T00:00:00+01:00", [])
    await agent.fails("INVALID_ARGUMENT", "peoplecounter_get_occupancy_history", date="-40d..today")


async def test_queue_history(agent):
    people = await agent.call("queue_get_history", metric="people", date="yesterday", res="120m")
    assert agent.sent("queue/.api") == [{"export-csv-people": "", "date": "20261029", "res": "120m"}]
    assert people["rows"][5]["People in Region1"] == 6 and "totals_of_rows" not in people
    minutes = await agent.call("queue_get_history", metric="minutes", date="yesterday", res="24h")
    assert agent.sent("queue/.api") == [{"export-csv-minutes": "", "date": "20261029", "res": "24h"}]
    assert minutes["totals_of_rows"]["Region3 Low"] == 1440
    await agent.fails("INVALID_ARGUMENT", "queue_get_history", metric="minutes", res="1m")
    await agent.fails("INVALID_ARGUMENT", "queue_get_history", metric="people", res="1h&clear-data")


async def test_a_region_with_no_minutes_was_not_watched(agent, answer):
    header = "Interval start,Interval stop,Name,Region1 High,Region1 Low,Region2 High,Region2 Low"
    rows = ("2026-10-30 00:00:00,2026-10-30 01:00:00,T,0,60,0,0", "2026-10-30 01:00:00,2026-10-30 02:00:00,T,0,0,0,0")
    answer("export-csv", table(*rows, header=header))
    result = await agent.call("queue_get_history", metric="minutes")
    assert [list(row.values())[2:] for row in result["rows"]] == [[0, 60, None, None]]
    assert result["no_data"] == [{"start": "2026-10-30T01:00:00+01:00", "end": "2026-10-30T10:20:00+01:00"}]


async def test_faces(agent):
    (face,) = (await agent.call("demographics_get_live_tracks"))["live"]
    assert agent.sent("/local/demographics/.api") == [{"tracks-live.json": ""}]
    assert (face["gender_average"], face["gender_last"]) == ("female", "unknown")
    assert face["time_end"] == "2026-10-30T10:20:00+01:00"
    ended = await agent.call("demographics_get_ended_tracks")
    assert agent.sent(".api") == [{"tracks-ended.json": "", "time": "900"}]
    assert (ended["ended_count"], ended["ended_window"]["time_start"]) == (2, "2026-10-30T10:05:00+01:00")
    both = await agent.call("demographics_get_live_and_ended_tracks", time_seconds=60)
    assert agent.sent(".api") == [{"tracks-live-and-ended.json": "", "time": "60"}]
    assert (both["live_count"], [track["gender_average"] for track in both["ended"]]) == (1, ["male"])


async def test_demographic_statistics_in_a_known_layout_or_another(agent, answer):
    result = await agent.call("demographics_get_stats", date="-3d..-2d", res="24h")
    assert agent.sent("demographics/.api") == [{"export-json": "", "date": "20261027-20261028", "res": "24h"}]
    assert ([row["Female"] for row in result["rows"]], result["no_data"]) == ([60], THE_DAY_OFF)
    answer("export-json", {"stats": [1]})
    result = await agent.call("demographics_get_stats")
    assert result["uninterpreted"] == {"stats": [1]} and "rows" not in result


@pytest.mark.parametrize(
    ("start", "end", "sent", "entered"),
    [
        ("today", "today", ("20261030", "now"), 28),
        ("yesterday", "today", ("20261029", "20261030"), 120),
        ("20261028", "20261028", ("20261028", "20261029"), 120),
        ("2026-10-28 09:00", "2026-10-28 11:00", ("20261028", "20261029"), 24),
    ],
)
async def test_3d_foot_traffic(agent, start, end, sent, entered):
    result = await agent.call("p8815_get_foot_traffic_history", start=start, end=end)
    assert agent.sent("/a3dpc/api/export/json") == [{"start": sent[0], "end": sent[1], "resolution": "hour"}]
    assert (result["totals_of_rows"]["in"], result["no_data"]) == (entered, [])


async def test_3d_occupancy(agent, answer):
    result = await agent.call("p8815_get_occupancy_history", start="2026-10-27", resolution="day")
    assert agent.sent("export_occupancy/json") == [{"start": "20261027", "end": "now", "resolution": "day"}]
    assert ([row["peak"] for row in result["rows"]], result["no_data"]) == ([6, 6, 6], THE_DAY_OFF)
    await agent.fails("INVALID_ARGUMENT", "p8815_get_occupancy_history", start="today", end="yesterday")
    answer("a3dpc", {"error": {"message": "Validation failed", "error": [{"field": "start", "reason": "old"}]}}, 400)
    assert "old" in (await agent.fails("INVALID_ARGUMENT", "p8815_get_occupancy_history"))["message"]


@pytest.mark.parametrize("profile", ["q1656"])
async def test_a_camera_that_does_not_count(agent):
    await agent.fails("APP_NOT_INSTALLED", "peoplecounter_get_history")
    await agent.fails("NOT_SUPPORTED", "p8815_get_live_occupancy")


async def test_an_older_people_counter_is_read_at_its_own_path(agent, simulator):
    history = await agent.call("peoplecounter_get_history")
    simulator.device.api(counting_apps.PeopleCounter).state["folder"] = "people-counter"
    assert (await agent.call("peoplecounter_get_live_count"))["in"] == 28
    assert await agent.call("peoplecounter_get_history") == history


@pytest.mark.parametrize(
    ("app", "tool"),
    [
        (counting_apps.PeopleCounter, "peoplecounter_get_live_count"),
        (counting_apps.QueueMonitor, "queue_get_live_count"),
    ],
)
async def test_the_zero_of_a_counter_that_is_switched_off_is_no_count(agent, simulator, app, tool):
    simulator.device.api(app).state["Counter"]["Enabled"] = "0"
    assert "switched off" in (await agent.fails("NOT_CONFIGURED", tool))["message"]


async def test_a_live_zero_says_what_it_rests_on(agent, answer):
    assert "note" not in await agent.call("peoplecounter_get_live_count") | await agent.call("p8815_get_live_occupancy")
    answer("live-sum.json", {"timestamp": "20261030102000", "in": 0, "out": 0})
    assert "Nothing has been counted" in (await agent.call("peoplecounter_get_live_count"))["note"]
    answer("occupancy", {"timestamp": "2026-10-30T10:20:00+01:00", "occupancy": 0, "total_in": 9, "total_out": 2})
    assert "estimation" in (await agent.call("p8815_get_live_occupancy"))["note"]
