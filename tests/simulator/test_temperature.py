async def test_status_needs_its_action(http):
    lines = (await (await http.get("/axis-cgi/temperaturecontrol.cgi?action=statusall")).text()).splitlines()
    assert {"Sensor.S1.Celsius=44.00", "Sensor.S1.Fahrenheit=111.20", "Heater.H0.Status=Stopped"} <= set(lines)
    assert (await http.get("/axis-cgi/temperaturecontrol.cgi")).status == 400
