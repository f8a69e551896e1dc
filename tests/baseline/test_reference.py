"""A baseline's reference picture, and what a limited key may do with pictures and drift."""

from edgemcp.simulator.apis.surroundings import Surroundings
from edgemcp.simulator.faults import Fault
from tests.support.keyed import KeyedClients
from tests.support.process import free_port


async def test_the_diff_tells_of_lost_focus_and_of_a_picture_that_it_could_not_get(agent, simulator):
    assert (await agent.call("baseline_save", name="handover", picture=True))["after"]["has_picture"]
    simulator.device.api(Surroundings).is_blurred = True
    diff = await agent.call("baseline_diff")
    assert (diff["picture"]["turned"], diff["picture"]["lost_focus"]) == ("no", "yes")
    assert "lost focus" in diff["summary"]
    simulator.fault = Fault("500", "jpg/image.cgi")
    diff = await agent.call("baseline_diff")
    assert "picture" not in diff
    assert "picture" in [each["part"] for each in diff["unavailable"]]


async def test_no_picture_is_taken_unasked(agent, simulator):
    simulator.fault = fault = Fault("500", "jpg/image.cgi", times=1)
    assert not (await agent.call("baseline_save", name="handover"))["after"]["has_picture"]
    assert "picture" not in await agent.call("baseline_diff")
    assert fault.times == 1


async def test_a_limited_key_keeps_no_picture_and_starts_no_drift_monitor(server):
    await server.change(directPortEnabled=True, directPort=(port := free_port()))
    clients = KeyedClients(server, f"http://127.0.0.1:{port}/mcp")
    blind = await clients.key("a", level="operate", withholdImages=True)
    assert await clients.code(blind, "baseline_save", name="handover", picture=True) == "PERMISSION_DENIED"
    await clients.call(blind, "baseline_save", name="handover")
    monitor = {"action": "register", "name": "drift", "use_case": "setup_drift"}
    narrow = await clients.key("b", level="operate", tools=["watch", "overlay_list"])
    assert await clients.code(narrow, "monitor_ctl", **monitor) == "PERMISSION_DENIED"
    assert (await clients.call(await clients.key("c", level="operate"), "monitor_ctl", **monitor))["changed"]
