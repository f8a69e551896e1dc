def status(apps, name):
    return next(app["Status"] for app in apps if app["Name"] == name)


async def test_listing(agent):
    assert status((await agent.call("list_apps"))["applications"], "samplecounter") == "Stopped"
    assert agent.sent("applications/list.cgi", "POST") == [{}]
    assert status((await agent.call("get_analytics_status"))["other_apps"], "doorchime") == "Running"


async def test_starting_by_part_of_a_name(agent):
    result = await agent.call("control_app", package="sample", action="START")
    assert agent.sent("applications/control.cgi") == [{"action": "start", "package": "samplecounter"}]
    assert (result["before"]["Status"], result["after"]["Status"], result["verified"]) == ("Stopped", "Running", True)
    assert status((await agent.call("list_apps"))["applications"], "samplecounter") == "Running"


async def test_starting_what_runs_sends_nothing_and_a_restart_is_not_claimed_as_seen(agent):
    assert (await agent.call("control_app", package="doorchime", action="start"))["verified"] is True
    assert agent.sent("control.cgi") == []
    assert (await agent.call("control_app", package="doorchime", action="restart"))["verified"] is None


async def test_refusals(agent):
    await agent.fails("APP_NOT_INSTALLED", "control_app", package="nope", action="start")
    for action in ("stop", "restart"):
        await agent.fails("PERMISSION_DENIED", "control_app", package="EdgeM", action=action)
        assert agent.sent("control.cgi") == []
