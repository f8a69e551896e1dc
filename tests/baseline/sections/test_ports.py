from edgemcp.baseline.sections.ports import SECTION
from tests.support.section_checks import restore, saved


async def test_a_port_is_put_back_and_rewiring_needs_approval(agent, simulator):
    first = await saved(SECTION, agent.core.camera)
    simulator.device.parameters["IOPort.I0.Input.Name"] = "Other"
    simulator.device.parameters["IOPort.I1.Direction"] = "input"
    simulator.device.parameters["IOPort.I2.Output.Active"] = "closed"
    edits, reasons = await restore(SECTION, agent.core.camera, first | {"port 9": {"name": "Far"}})
    assert [edit.step.high_risk for edit in edits] == [False, True, True]
    assert (edits[0].parameters, reasons) == (("IOPort.I0.Input.Name",), "This camera has no port 9.")
    assert await SECTION.read(agent.core.camera) == first


async def test_switching_an_output_is_no_change(agent):
    first = await SECTION.read(agent.core.camera)
    await agent.call("io_set_output", port="Gate relay", state="active")
    assert await SECTION.read(agent.core.camera) == first
