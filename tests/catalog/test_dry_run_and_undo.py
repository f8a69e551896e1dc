"""Every write joins these tests by existing."""

import copy

from tests.support.catalog import each_tool

each_write = each_tool(lambda tool: tool.takes_dry_run)


def state_of(device):
    return dict(device.parameters.values), {
        kind.__name__: copy.deepcopy(api.state) for kind, api in device.apis.items()
    }


@each_write
async def test_a_dry_run_changes_nothing(tool, agent, simulator):
    before, boot = state_of(simulator.device), simulator.device.boot_id
    result = await agent.call(tool.name, **tool.example, dry_run=True)
    assert result["dry_run"] is True and "verified" not in result and result["would_send"]
    assert (state_of(simulator.device), simulator.device.boot_id) == (before, boot)


@each_write
async def test_a_change_that_says_it_can_be_undone_can(tool, agent):
    done = await agent.call(tool.name, **tool.example)
    if not done["undoable"]:
        await agent.fails("NOT_SUPPORTED", "undo_change", change_id=done["change_id"])
        return
    undone = await agent.call("undo_change", change_id=done["change_id"])
    restored = {name: value for name, value in done["before"].items() if name not in undone.get("not_restored", ())}
    assert undone["after"].items() >= restored.items() and undone["after"] != done["after"]
