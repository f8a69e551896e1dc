import pytest


@pytest.mark.parametrize(("port", "vapix_id", "circuit"), [(2, "1", "closed"), ("siren", "2", "open")])
async def test_active_is_the_opposite_of_the_normal_state(agent, port, vapix_id, circuit):
    await agent.call("io_set_output", port=port, state="active")
    assert agent.sent("portmanagement.cgi", "setPorts") == [{"ports": [{"port": vapix_id, "state": circuit}]}]
    (output,) = (await agent.call("io_get_inputs", port=port))["ports"]
    assert (output["active"], output["state"]) == (True, circuit)


async def test_a_pulse_ends_on_the_camera(agent):
    assert (await agent.call("io_set_output", port=2, state="pulse", pulse_ms=60000))["verified"] is True
    sequence = [{"state": "closed", "time": 60000}, {"state": "open", "time": 0}]
    assert agent.sent("portmanagement.cgi", "setStateSequence") == [{"port": "1", "sequence": sequence}]
    await agent.fails("BUSY", "io_set_output", port=2, state="pulse")


async def test_refusals(agent):
    assert "input" in (await agent.fails("INVALID_ARGUMENT", "io_set_output", port=1, state="active"))["message"]
    await agent.fails("NOT_FOUND", "io_set_output", port=0, state="active")
    await agent.fails("INVALID_ARGUMENT", "io_set_output", port=2, state="active", pulse_ms=500)


@pytest.mark.parametrize("profile", ["minimal"])
async def test_an_older_camera_has_the_same_port_numbers(agent):
    await agent.call("io_set_output", port=2, state="pulse", pulse_ms=60000)
    assert agent.sent("io/port.cgi", "action") == [{"action": "2:/60000\\"}]
    ports = (await agent.call("io_get_inputs"))["ports"]
    assert [(port["port"], port["direction"], port["active"]) for port in ports] == [
        (1, "input", False),
        (2, "output", True),
    ]
