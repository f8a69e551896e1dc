import xml.etree.ElementTree as ET

import pytest

from edgemcp.simulator.apis.param_cgi import ParamCgi
from edgemcp.simulator.parameters import Parameter, Template, integer

PATH = "/axis-cgi/param.cgi"


@pytest.fixture
def param(http):
    async def post(action, pairs=None, **args):
        return await (await http.post(PATH, data={"action": action} | args | (pairs or {}))).text()

    return post


@pytest.fixture
def tree(simulator):
    tree = simulator.device.parameters
    tree.templates["shelf"] = Template("Shelf", "S", {"Name": Parameter("")}, limit=2)
    tree.templates["book"] = Template("Shelf.*.Book", "B", {"Pages": integer(1)})
    return tree


@pytest.mark.parametrize(
    ("group", "reply"),
    [
        ("HTTPS", "root.HTTPS.Enabled=yes\nroot.HTTPS.Port=443\n"),
        ("root.HTTPS.Port", "root.HTTPS.Port=443\n"),
        ("Network.*.Port", "root.Network.RTSP.Port=554\nroot.Network.RTSPS.Port=322\n"),
        (
            "Brand.Brand,HTTP,HTTPS.Port",
            "Brand.Brand=AXIS\n# Error: Error -1 getting param in group 'HTTP'\nHTTPS.Port=443\n",
        ),
        ("RemoteService.ProxyPassword", "RemoteService.ProxyPassword=******\n"),
        ("SNMP.V1ReadCommunity", "SNMP.V1ReadCommunity=sim-read-community\n"),
    ],
)
async def test_list(param, group, reply):
    assert await param("list", group=group) == reply


async def test_an_action_is_required(http):
    assert await (await http.get(PATH)).text() == "action must be specified"


@pytest.mark.parametrize(("atomic", "name"), [(False, "a&b=c"), (True, "Yard")])
async def test_a_mixed_update(param, simulator, atomic, name):
    simulator.device.api(ParamCgi).atomic_updates = atomic
    reply = await param("update", {"root.Image.I0.Name": "a&b=c", "HTTPS.Port": "0"})
    assert reply == "# Error: Error setting 'root.HTTPS.Port' to '0'!"
    assert await param("list", group="Image.I0.Name,HTTPS.Port") == f"Image.I0.Name={name}\nHTTPS.Port=443\n"


async def test_writing_a_constant_is_a_401_but_no_failed_login(http, simulator):
    assert (await http.get(PATH, params={"action": "update", "Brand.Brand": "X"})).status == 401
    assert (simulator.login.failures, simulator.device.parameters["Brand.Brand"]) == (0, "AXIS")


async def test_rotating_the_source_turns_its_views_and_ends_automatic_rotation(param, tree):
    assert await param("update", {"ImageSource.I0.Rotation": "180"}) == "OK"
    assert (tree["Image.I1.Appearance.Rotation"], tree["ImageSource.I0.AutoRotationEnabled"]) == ("180", "no")


async def test_dynamic_groups_take_the_lowest_free_number_up_to_their_limit(param, tree):
    assert await param("add", {"Shelf.S.Name": "top"}, template="shelf", group="Shelf") == "S0 OK"
    assert tree["Shelf.S0.Name"] == "top"
    assert await param("add", template="shelf", group="Shelf") == "S1 OK"
    assert (await param("add", template="shelf", group="Shelf")).startswith("# Request failed")
    assert await param("remove", group="Shelf.S0") == "OK"
    assert await param("add", template="shelf", group="Shelf") == "S0 OK"


async def test_a_nested_group_needs_its_parent_and_outlives_a_refused_value(param, tree):
    assert (await param("add", template="book", group="Shelf.S0.Book")).startswith("# Request failed")
    await param("add", template="shelf", group="Shelf")
    reply = await param("add", {"Shelf.S0.Book.B.Pages": "x"}, template="book", group="Shelf.S0.Book")
    assert reply == "# Error: Error setting 'root.Shelf.S0.Book.B0.Pages' to 'x'!\nB0 OK"
    assert tree["Shelf.S0.Book.B0.Pages"] == "1"


@pytest.mark.parametrize("group", ["", "Image.I0", "Shelf.S0", "Image.I0.Overlay.MaskWindows.M0.Name"])
async def test_only_an_added_group_can_be_removed(param, group):
    assert (await param("remove", group=group)).startswith("# Request failed")


async def test_definitions_are_latin_1_xml(http, tree):
    tree["Image.I0.Name"] = "Entrée <門>"
    query = {"action": "listdefinitions", "listformat": "xmlschema", "group": "Image.I0.Name,HTTPS"}
    body = await (await http.get(PATH, params=query)).read()
    assert b"Entr\xe9e" in body
    root = ET.fromstring(body).find("{*}group[@name='root']")
    assert root.find("*[@name='Image']/*[@name='I0']/*[@name='Name']").get("value") == "Entrée <門>"
    assert root.find("*[@name='HTTPS']/*[@name='Port']/{*}type/{*}int").get("max") == "65535"
