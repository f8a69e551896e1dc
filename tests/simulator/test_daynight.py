import pytest


async def test_the_shift_level_is_the_parameter(cgi, simulator):
    change = {"channel": 0, "DayNightShiftLevel": 70, "Autotune": False, "NightDayShiftLevel": 20}
    assert change.items() <= (await cgi("daynight.cgi", "setConfiguration", change, "1.2"))["data"][0].items()
    assert simulator.device.parameters["ImageSource.I0.DayNight.ShiftLevel"] == "70"


@pytest.mark.parametrize(
    ("profile", "verb", "params", "outcome"),
    [
        ("everything", "POST", {}, (500, 2103)),
        ("everything", "POST", {"channel": 1}, (500, 2104)),
        ("everything", "POST", {"channel": 0, "NightDayShiftLevel": 5}, (500, 1100)),
        ("q1656", "POST", {"channel": 0, "Autotune": True}, (500, 1100)),
        ("q1656", "POST", [], (400, 2101)),
        ("q1656", "GET", {}, (405, 2107)),
    ],
)
async def test_errors_come_with_http_statuses(http, verb, params, outcome):
    message = {"apiVersion": "1.2", "method": "setConfiguration", "params": params}
    response = await http.request(verb, "/axis-cgi/daynight.cgi", json=message)
    assert (response.status, (await response.json())["error"]["code"]) == outcome
