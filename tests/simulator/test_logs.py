import pytest

from edgemcp.simulator.apis.logs import Logs


@pytest.mark.parametrize("url", ["systemlog.cgi?text=rang", "admin/systemlog.cgi?appname=bell"])
async def test_an_appended_line_is_found_by_either_filter(http, simulator, url):
    simulator.device.api(Logs).append("bell[7]", "It rang", "ERR")
    title, line = filter(None, (await (await http.get(f"/axis-cgi/{url}")).text()).splitlines())
    assert title.startswith("----- ")
    assert line.endswith(" axis-00408c51a001 [ ERR     ] bell[7]: It rang")


async def test_the_access_log_is_apart(http):
    assert "session created" in await (await http.get("/axis-cgi/accesslog.cgi")).text()
    assert "session created" not in await (await http.get("/axis-cgi/systemlog.cgi")).text()
