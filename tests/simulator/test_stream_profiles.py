PATH = "streamprofile.cgi"
NIGHT = {"name": "Night", "description": "", "parameters": "fps=5"}


async def test_writes_show_in_the_list_and_the_parameters(cgi, simulator):
    await cgi(PATH, "remove", {"streamProfileName": [{"name": "Low"}]})
    await cgi(PATH, "create", {"streamProfile": [NIGHT]})
    await cgi(PATH, "update", {"streamProfile": [NIGHT | {"parameters": "fps=2"}]})
    profiles = (await cgi(PATH, "list", {"streamProfileName": []}))["data"]["streamProfile"]
    assert {each["name"] for each in profiles} == {"High", "Night"}
    assert simulator.device.parameters["StreamProfile.S0.Parameters"] == "fps=2"


async def test_refusals(cgi):
    assert (await cgi(PATH, "list"))["error"]["code"] == 2003
    assert (await cgi(PATH, "create", {"streamProfile": [NIGHT | {"name": "Low"}]}))["error"]["code"] == 2002
    assert (await cgi(PATH, "update", {"streamProfile": [NIGHT]}))["error"]["code"] == 2006
