"""The fleet's commands as processes, through the SDK's client."""

import pytest
from mcp import Client, StdioServerParameters

from tests.support.process import PROGRAM, environment, run, running


@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_the_demo_answers_both_questions(mode):
    async with running(PROGRAM, "demo", "--cameras", 5, "--port", 0) as (_, url), Client(url, mode=mode) as client:

        async def call(tool, **arguments):
            return (await client.call_tool(tool, arguments | {"timeout_seconds": 40})).structured_content

        health, gaps = await call("fleet_health"), await call("fleet_recording_gaps", start="yesterday")
        kept = await client.call_tool("events_search", {"device": "Warehouse", "start": "yesterday"})
    assert kept.structured_content["events"]
    for answer in (health, gaps):
        assert [(each["device"], each["code"]) for each in answer["failed"]] == [("Car park", "CAMERA_UNREACHABLE")]
    (missed,) = gaps["missed"]
    assert (missed["device"], missed["gap_seconds"]) == ("Yard", 25 * 60) and "T23:05" in missed["longest_gaps"][0][
        "start"
    ]
    assert gaps["complete"] == ["Front gate", "Lobby", "Warehouse"] and set(gaps["complete"]) <= set(health["healthy"])


async def test_over_stdio_from_an_inventory(simulator, camera_url, tmp_path):
    inventory = tmp_path / "cameras.yaml"
    inventory.write_text(f"cameras:\n  - {{name: Lobby, url: '{camera_url}', password_env: LOBBY}}\n")
    arguments = ["fleet", str(inventory), "--stdio", "--data", str(tmp_path / "data"), "--tools", "compact"]
    server = StdioServerParameters(command=PROGRAM, args=arguments, env=environment(LOBBY=simulator.login.password))
    async with Client(server) as client:
        assert "fleet_health" in [tool.name for tool in (await client.list_tools()).tools]
        assert "Lobby" in (await client.read_resource("edgemcp://devices")).contents[0].text
        assert (await client.call_tool("get_device_info", {"device": "lob"})).structured_content["ProdNbr"] == "SIM-4K"
    status, _, errors = await run(PROGRAM, *arguments)
    assert status == 2 and "LOBBY" in errors and "Traceback" not in errors
