import json

import pytest

from edgemcp.errors import EdgeError
from edgemcp.simulator.apis.accounts import Accounts
from edgemcp.simulator.apis.privacy_masks import PrivacyMasks
from edgemcp.simulator.replay import Replay
from tests.support.restoring import read

COMPARED = ("firmware", "masks", "accounts", "network")


async def test_they_read_the_same_twice_and_show_a_change(agent, simulator):
    first = await read(agent, *COMPARED)
    assert await read(agent, *COMPARED) == first
    assert first["firmware"]["device"]["version"] == simulator.device.profile.firmware
    simulator.device.api(Accounts).state["guest"] = ["viewer"]
    simulator.device.api(PrivacyMasks).state[0]["position"][0]["x"] = 5
    now = await read(agent, "masks", "accounts")
    assert now["accounts"] == first["accounts"] | {"guest": {"rights": ["viewer"]}}
    assert now["masks"]["Neighbour's window"]["pixels"] == "5,40:300,40:300,200:90,200"


async def test_the_network_holds_nothing_that_dhcp_gave(agent, replay):
    replay("M1075-L-12.9.57")
    network = (await read(agent, "network"))["network"]
    assert (network["eth0"]["ipv4_mode"], network["eth0"]["static_addresses"]) == ("dhcp", "192.168.0.90/24")
    assert "192.168.1." not in json.dumps(network) and "169.254" not in json.dumps(network)


@pytest.mark.parametrize("section", [*COMPARED, "scenarios", "schedules", "rules", "presets", "tours"])
async def test_real_replies_are_read_or_raise(agent, simulator, captures, section):
    for path in sorted(captures.glob("*.jsonl")):
        simulator.replay = Replay.load([path])
        try:
            items = (await read(agent, section))[section]
        except EdgeError as error:
            assert error.code.value != "INTERNAL", path.name  # noqa: PT017 - either outcome is right
        else:
            assert items or section not in ("firmware", "accounts", "network"), path.name


async def test_real_scenarios(agent, replay):
    replay("kane610-mixed")
    scenario = (await read(agent, "scenarios"))["scenarios"]["Scenario 2"]
    assert scenario["triggers"] == [{"type": "fence", "alarmDirection": "leftToRight", "points": "0.5,0.85 0.5,0.15"}]
