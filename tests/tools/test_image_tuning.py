"""Day and night, rotation, rate control and stabilization."""

import pytest

from edgemcp.simulator.faults import Fault

STABILIZER = "imagestabilization.cgi"
UPDATE = {"action": "update"}


async def test_day_and_night(agent):
    assert (await agent.call("daynight_get_capabilities"))["AutotuneSupport"] is True
    assert agent.sent("daynight.cgi", "getCapabilities") == [{"channel": 0}]
    await agent.call("daynight_set_configuration", nightDayDwellTime=20.5, nightFilter="irpass")
    assert agent.sent("daynight.cgi", "setConfiguration") == [
        {"channel": 0, "NightDayDwellTime": 20.5, "NightFilter": "irpass"}
    ]
    now = await agent.call("daynight_get_configuration")
    assert (now["NightDayDwellTime"], now["DayNightDwellTime"], now["NightFilter"]) == (20.5, 3, "irpass")


async def test_the_night_to_day_level_needs_autotune_off(agent):
    await agent.fails("INVALID_ARGUMENT", "daynight_set_configuration", nightDayShiftLevel=30)
    result = await agent.call("daynight_set_configuration", nightDayShiftLevel=30, autotune=False)
    assert agent.sent("daynight.cgi", "setConfiguration")[0] == {"channel": 0, "Autotune": False}
    assert result["after"]["NightDayShiftLevel"] == 30
    arguments = {name[0].lower() + name[1:]: value for name, value in result["before"].items()}
    assert (await agent.call("daynight_set_configuration", **arguments))["after"] == result["before"]


@pytest.mark.usefixtures("without_masks")
async def test_rotating_ends_automatic_rotation(agent):
    result = await agent.call("imagerotation_set", rotation=90)
    assert agent.sent("param.cgi", "update") == [UPDATE | {"ImageSource.I0.Rotation": "90"}]
    assert await agent.call("imagerotation_get") == {
        "sensor": 0,
        "channel": 0,
        "rotation": 90,
        "autoRotationEnabled": False,
    }
    back = await agent.call("imagerotation_set", **result["before"])
    assert agent.sent("param.cgi", "update") == [
        UPDATE | {"ImageSource.I0.Rotation": "0"},
        UPDATE | {"ImageSource.I0.AutoRotationEnabled": "yes"},
    ]
    assert back["after"] == {"rotation": 0, "autoRotationEnabled": True}


async def test_rate_control(agent):
    result = await agent.call("ratecontrol_set", view=1, mode="abr", abrTargetBitrateKbit=2000, abrRetentionDays=30)
    values = {"Mode": "abr", "ABR.TargetBitrate": "2000", "ABR.RetentionTime": "30"}
    assert agent.sent("param.cgi", "update") == [
        UPDATE | {f"Image.I1.RateControl.{name}": value for name, value in values.items()}
    ]
    assert result["before"] == {"mode": "vbr", "abrTargetBitrateKbit": 0, "abrRetentionDays": 7}
    assert "note" not in result
    assert (await agent.call("ratecontrol_get", view=1))["ABR.TargetBitrate"] == 2000


async def test_a_limit_that_the_mode_ignores_is_pointed_out(agent):
    assert "while the mode is vbr" in (await agent.call("ratecontrol_set", maxBitrateKbit=1000))["note"]


async def test_stabilization(agent):
    (channel,) = (await agent.call("imagestab_get_capabilities"))["channels"]
    assert agent.sent(STABILIZER, "getCapabilities") == [{}] and channel["OISSupport"] is True
    wanted = {"enabled": True, "type": "OIS", "margin": 200, "focalLength": 8000, "demo": True}
    assert (await agent.call("imagestab_set_configuration", **wanted))["after"] == wanted
    for method, name in zip(("Enabled", "Type", "EISMargin", "EISFocalLength", "EISDemo"), wanted, strict=True):
        assert agent.sent(STABILIZER, f"set{method}") == [{"id": 0, name: wanted[name]}]
    assert await agent.call("imagestab_get_configuration") == {"sensor": 0, "id": 0} | wanted
    assert agent.sent(STABILIZER, "getEnabled") == [{"id": 0}]


async def test_stabilization_by_parameters_where_the_cgi_is_not_found(agent, simulator):
    simulator.fault = Fault("404", STABILIZER)
    await agent.call("imagestab_set_configuration", enabled=True)
    assert agent.sent("param.cgi", "update") == [UPDATE | {"ImageSource.I0.Sensor.Stabilizer": "on"}]
    simulator.device.parameters["ImageSource.I0.Sensor.Stabilizer"] = "high"
    await agent.call("imagestab_set_configuration", enabled=True, margin=80)
    assert agent.sent("param.cgi", "update") == [UPDATE | {"ImageSource.I0.Sensor.StabilizerMargin": "80"}]
    now = await agent.call("imagestab_get_configuration")
    assert now == {"sensor": 0, "id": 0, "enabled": True, "margin": 80, "focalLength": 10000}
    await agent.fails("NOT_SUPPORTED", "imagestab_set_configuration", demo=True)


@pytest.mark.parametrize(
    ("profile", "code", "tool", "arguments"),
    [
        ("everything", "INVALID_ARGUMENT", "daynight_set_configuration", {}),
        ("everything", "INVALID_ARGUMENT", "imagerotation_set", {}),
        ("everything", "INVALID_ARGUMENT", "ratecontrol_set", {}),
        ("everything", "INVALID_ARGUMENT", "imagestab_set_configuration", {}),
        ("everything", "INVALID_ARGUMENT", "imagestab_set_configuration", {"focalLength": 35, "enabled": True}),
        ("everything", "INVALID_ARGUMENT", "ratecontrol_set", {"maxBitrateKbit": 4_000_000}),
        ("everything", "NOT_FOUND", "ratecontrol_set", {"view": 9, "mode": "mbr"}),
        ("everything", "NOT_FOUND", "imagerotation_set", {"channel": 1, "rotation": 90}),
        ("everything", "NOT_FOUND", "imagestab_get_configuration", {"id": 1}),
        ("q1656", "NOT_SUPPORTED", "daynight_set_configuration", {"autotune": True, "dayNightShiftLevel": 9}),
        ("q1656", "NOT_SUPPORTED", "imagestab_set_configuration", {"type": "OIS"}),
        ("q1656", "NOT_SUPPORTED", "imagestab_set_configuration", {"focalLength": 8000}),
        ("minimal", "NOT_SUPPORTED", "imagestab_get_capabilities", {}),
        ("minimal", "NOT_SUPPORTED", "imagerotation_set", {"rotation": 90, "autoRotationEnabled": False}),
    ],
)
async def test_refusals(agent, simulator, code, tool, arguments):
    values = dict(simulator.device.parameters.values)
    await agent.fails(code, tool, **arguments)
    assert simulator.device.parameters.values == values
