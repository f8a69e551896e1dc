"""A write to a view says which view it changes."""

import pytest


@pytest.mark.parametrize("view", ["2", "Gate"])
async def test_the_subject_has_the_number_and_the_name(agent, simulator, view):
    simulator.device.parameters.values["Image.I1.Name"] = "Gate"
    preview = await agent.call("zipstream_set_strength", camera=view, strength="30", dry_run=True)
    assert 'view area 2 "gate"' in preview["plan"][0]["text"].lower()


async def test_a_view_without_a_name_has_its_number_alone(agent, simulator):
    simulator.device.parameters.values["Image.I1.Name"] = ""
    preview = await agent.call("zipstream_set_strength", camera="2", strength="30", dry_run=True)
    assert preview["plan"][0]["subject"].endswith("view area 2")


async def test_a_view_counted_from_zero_is_named_by_its_camera_number(agent, simulator):
    simulator.device.parameters.values["Image.I1.Name"] = "Gate"
    done = await agent.call("ratecontrol_set", view=1, mode="mbr")
    assert done["subject"] == 'view area 2 "Gate"'
