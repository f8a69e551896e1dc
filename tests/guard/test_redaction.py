import pytest

from edgemcp.simulator.parameters import Parameter


def plant(simulator, secret):
    """Neither the parameter's name nor the text around the secret gives it away."""
    simulator.device.parameters.define("Brand", {"Note": Parameter(f"see {secret} here")})


async def test_the_cameras_password_is_redacted_from_a_result(agent, simulator):
    plant(simulator, simulator.login.password)
    result = await agent.call("get_params", group="Brand.Note")
    assert list(result["parameters"].values()) == ["see *** here"]


@pytest.mark.parametrize("setting", ["visionApiKey", "webhookSecret", "mqttPassword"])
async def test_a_stored_secret_is_redacted_from_a_result(keyed, server, simulator, setting):
    await server.change(**{setting: "tangerine-4711"})
    plant(simulator, "tangerine-4711")
    result = await keyed.call(await keyed.key(), "get_params", group="Brand.Note")
    assert list(result["parameters"].values()) == ["see *** here"]
