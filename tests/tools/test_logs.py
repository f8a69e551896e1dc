from edgemcp.simulator.apis.logs import Logs


async def test_filtering(agent, simulator):
    simulator.device.api(Logs).append("demo[1]", "Disk full: sd/0")
    (line,) = (await agent.call("get_system_log", filterText="FULL: SD/"))["lines"]
    assert agent.sent("/axis-cgi/systemlog.cgi") == [{}] and line.endswith("Disk full: sd/0")
    assert (await agent.call("get_system_log", appname="demo"))["lines"] == [line]
    assert agent.sent("admin/systemlog.cgi") == [{"appname": "demo"}]


async def test_a_long_log_keeps_its_newest_lines(agent, simulator):
    for number in range(600):
        simulator.device.api(Logs).append("demo[1]", f"entry {number}")
    newest = await agent.call("get_system_log", filterText="entry ")
    older = await agent.call("get_system_log", filterText="entry ", offset=newest["truncated"]["next_offset"])
    assert [int(line.split()[-1]) for line in older["lines"] + newest["lines"]] == list(range(600))


async def test_a_secret_cannot_be_read_or_guessed(agent, simulator):
    simulator.device.api(Logs).append("demo[1]", "GET rtsp://anna:hunter2@host/?token=abc123")
    assert (await agent.call("get_system_log", appname="demo"))["lines"][0].endswith("rtsp://anna:***@host/?token=***")
    assert (await agent.call("get_system_log", filterText="anna:h"))["matching"] == 0
