from types import SimpleNamespace

import pytest

from edgemcp.simulator.apis import io_ports

PATH = "io/portmanagement.cgi"


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=100.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(io_ports, "time", clock)
    return clock


@pytest.fixture
def port_cgi(http):
    async def get(**args):
        return (await (await http.get("/axis-cgi/io/port.cgi", params=args)).text()).split()

    return get


async def test_active_is_not_the_same_as_closed(cgi, port_cgi):
    await cgi(PATH, "setPorts", {"ports": [{"port": "1", "state": "closed"}]})
    assert await port_cgi(check="1,2,3") == ["port1=0", "port2=1", "port3=1"]
    assert await port_cgi(checkactive="2,3") == ["port2=active", "port3=inactive"]
    await port_cgi(action="3:/")
    siren = (await cgi(PATH, "getPorts"))["data"]["items"][2]
    assert (siren["name"], siren["state"], siren["normalState"]) == ("Siren", "open", "closed")


@pytest.mark.parametrize("port", ["0", "3", 1])
async def test_only_an_output_can_be_set(cgi, port):
    assert (await cgi(PATH, "setPorts", {"ports": [{"port": port, "state": "closed"}]}))["error"]["code"] == 2104


async def test_a_sequence_outlasts_a_state_set_meanwhile(cgi, port_cgi, clock):
    pulse = {"port": "1", "sequence": [{"state": "open", "time": 800}, {"state": "closed", "time": 0}]}
    await cgi(PATH, "setStateSequence", pulse)
    assert (await cgi(PATH, "setStateSequence", pulse))["error"]["code"] == 2200
    assert "data" in await cgi(PATH, "setPorts", {"ports": [{"port": "1", "state": "open"}]})
    assert await port_cgi(check="2") == ["port2=0"]
    clock.now += 1
    assert await port_cgi(check="2") == ["port2=1"]


@pytest.mark.parametrize("profile", ["minimal"])
async def test_a_pulse_needs_its_release(http, port_cgi, clock):
    assert (await http.post(f"/axis-cgi/{PATH}")).status == 404
    assert (await port_cgi(action="2:/500"))[0] == "Error:"
    assert await port_cgi(action="2:/500\\") == []
    assert await port_cgi(checkactive="2") == ["port2=active"]
    clock.now += 1
    assert await port_cgi(checkactive="2") == ["port2=inactive"]
