"""No arguments make a tool fail with INTERNAL, or the simulator with a traceback. Every tool joins by existing."""

import asyncio

import pytest

import edgemcp.fleet.tools
from edgemcp.catalog.collect import collect
from edgemcp.tools.history import events
from edgemcp.tools.ptz import moves, websocket
from edgemcp.watch.engine import running as engine
from tests.support.agent import in_own_task
from tests.support.arguments import arguments_for
from tests.support.catalog import CATALOG
from tests.support.fleet import small_site
from tests.support.watch import observations, watches

STATEFUL = ("watch", "history", "changes")
TOOLSETS = sorted({tool.toolset for tool in CATALOG.values()} - set(STATEFUL))
YARD = """
use_cases:
  loading_bay: {trigger: {type: events, kinds: [object]}, cooldown_seconds: 0}
monitors:
  yard: {use_case: loading_bay, plans: {opening_hours: {hours: ["08:00-18:00"]}}}
reports:
  morning: {at: "07:00"}
"""


class Hurried:
    """`asyncio`, for a tool that waits as long as its caller asks."""

    def __getattr__(self, name):
        return getattr(asyncio, name)

    def sleep(self, seconds):
        return asyncio.sleep(seconds / 1000)

    def wait(self, futures, timeout):
        return asyncio.wait(futures, timeout=timeout / 1000)


@pytest.fixture(autouse=True)
def _hurry(monkeypatch):
    for module in (events, moves, websocket):
        monkeypatch.setattr(module, "asyncio", Hurried())
    monkeypatch.setattr(engine, "TICK_SECONDS", 0.05)
    monkeypatch.setattr(engine, "IDLE_TICK_SECONDS", 0.05)


def tools_of(toolset):
    return [tool for tool in CATALOG.values() if tool.toolset == toolset]


@pytest.mark.parametrize("toolset", TOOLSETS)
async def test_camera_tools(toolset, agent, simulator, trial):
    for tool in tools_of(toolset):
        for arguments in arguments_for(tool, 4):
            if await trial.call(agent.core.dispatcher, tool.name, arguments) and not tool.is_read_only:
                simulator.device.factory_default()
    trial.conclude()


@pytest.mark.parametrize("toolset", STATEFUL)
async def test_tools_with_a_monitor_alerts_and_a_change_to_work_on(toolset, agent, simulator, trial):
    dispatcher = agent.core.dispatcher
    async with watches(agent, simulator) as yard:
        await agent.call("monitors_compose", action="up", yaml=YARD)
        await agent.call("set_image_settings", params={"Brightness": 60})
        yard.pass_by()
        yard.pass_by()
        await observations(agent, 2)
        for tool in tools_of(toolset):
            for arguments in arguments_for(tool, 12):
                if await trial.call(dispatcher, tool.name, arguments) and not tool.is_read_only:
                    # What was stored must also come out again.
                    await trial.call(dispatcher, "monitor_list", {"as_yaml": True}, arguments)
                    await trial.call(dispatcher, "rule_eval", {"monitor": "yard"}, arguments)
            await trial.call(dispatcher, "monitors_compose", {"action": "up", "yaml": YARD})
    trial.conclude()


async def test_fleet_tools_and_the_choice_of_a_camera(tmp_path, trial):
    async with in_own_task(small_site(tmp_path)) as site:
        dispatcher = site.server.core.dispatcher
        for tool in collect(edgemcp.fleet.tools).values():
            for arguments in arguments_for(tool, 6):
                await trial.call(dispatcher, tool.name, arguments)
        for name in ("get_params", "run_read_tool"):
            for device in ("Front gate", "Lobby"):
                for arguments in arguments_for(dispatcher.catalog[name], 6, device=device):
                    await trial.call(dispatcher, name, arguments)
    trial.conclude()
