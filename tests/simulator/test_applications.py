from xml.etree.ElementTree import fromstring

import pytest

from edgemcp.simulator.app import App, Package
from edgemcp.simulator.wire import text_reply


@pytest.fixture
def control(http):
    async def post(action, package):
        response = await http.post("/axis-cgi/applications/control.cgi", params={"action": action, "package": package})
        return (await response.text()).strip()

    return post


async def test_control_shows_in_the_list(http, control):
    assert await control("stop", "samplecounter") == "Error: 7"
    assert [await control("start", "samplecounter") for _ in range(2)] == ["OK", "Error: 6"]
    assert [await control("remove", "doorchime") for _ in range(2)] == ["OK", "Error: 4"]
    reply = fromstring(await (await http.post("/axis-cgi/applications/list.cgi")).text())
    statuses = {app.get("Name"): app.get("Status") for app in reply}
    assert (statuses["edgemcp"], statuses["samplecounter"], statuses.get("doorchime")) == ("Running", "Running", None)


async def test_an_app_answers_only_while_it_runs(simulator, control):
    class Bell(App):
        package = Package("bell", "Bell")

        def app_routes(self):
            return {"/local/bell": lambda _: text_reply("ring")}

    simulator.device.apis[Bell] = bell = Bell(simulator.device)
    for action, status in (("stop", 503), ("start", 200), ("remove", 404)):
        assert await control(action, "bell") == "OK"
        assert bell.routes()["/local/bell"](None).status == status
