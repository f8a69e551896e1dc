import json

import pytest

from edgemcp.vapix.dialects.rest_api import RestApi
from edgemcp.vapix.exchange import Request
from edgemcp.vapix.parameters.never_write import refuse_protected_writes
from edgemcp.vapix.parameters.tree import imported_parameters, nested
from tests.support.errors import raises

PARAM, DEVICE = "/config/rest/param/v2beta/$import", "/config/rest/$import"
MASKS = {"MaskWindowsCollection": [{"groupId": "M0", "Enabled": "no"}]}
HARMLESS = {"ImageCollection": [{"groupId": "I0", "MPEG": {"H264": {"Profile": "high"}}}], "Audio": {"DSCP": "0"}}


def check(path, data, method="PATCH", query=None, **members):
    refuse_protected_writes(Request(path, method, query or {}, json.dumps({"data": data, **members}).encode()))


def imports(data):
    yield PARAM, data
    for path in ("/config/rest/param/v2/%24import", "//config/rest/log/../Param/v3/$import/"):
        yield path, data
    for key in ("param.v2", "Param.v2beta"):
        yield DEVICE, {"time.v2": {}, key: data}


@pytest.mark.parametrize(
    "data",
    [
        {"Network": {"HostName": "x"}},
        {"root": {"https": {"Enabled": "no"}}},
        {"root.root.System.BoaPort": 81},
        {"NetworkCollection": {"HostName": "x"}},
        {"Network": {"InterfaceCollection": [{"groupId": "I0", "dot1x": {"Enabled": "no"}}]}},
        {"SNMP": {"TrapCollection": [{"groupId": "0", "Address": "192.0.2.1"}]}},
        {"UserCollection": [{"groupId": "U0", "Name": "x"}]},
        {"SomeApp": {"ApiToken": "x"}},
        {"NetworkShareCollection": [{"groupId": "N0", "Password": "x"}]},
        {"ImageCollection": [{"groupId": "I1", "Name": "x"}, {"groupId": "I0", "Overlay": MASKS}]},
        {"imagecollection": {"i0": {"overlay": {"maskwindows": {"color": "mosaic"}}}}},
        {"Image": {"PrivacyMaskType": "none"}},
    ],
)
def test_no_import_reaches_a_protected_parameter(data):
    for path, body in imports(data):
        with raises("PERMISSION_DENIED"):
            check(path, body)


@pytest.mark.parametrize(
    "data",
    [
        {"Image.I0.Overlay": {"MaskWindowsCollection": [{"groupId": "M1"}]}},
        {"Image.I0.Overlay": {"MaskWindowsCollection": [{"groupId": "M1", "Sub": {}}]}},
        {"ImageCollection": [{"groupId": "I0", "Overlay": None}]},
        {"ImageCollection": [{"groupId": "I0.Overlay", "Name": "x"}]},
        {"ImageCollection": [{"Overlay": MASKS}]},
        {"Network/HostName": "x"},
        {"Net%77ork": {"HostName": "x"}},
        {"": {"Network": {"HostName": "x"}}},
        "Network.HostName=x",
    ],
)
def test_what_cannot_be_named_is_not_sent(data):
    for path, body in imports(data):
        with raises("INVALID_ARGUMENT"):
            check(path, body)


@pytest.mark.parametrize(
    ("method", "path", "data"),
    [
        ("PATCH", "/config/rest/param/v2beta/Network/HostName", "x"),
        ("PATCH", "/config/rest/param.v2.HTTPS.Enabled", "no"),
        ("PATCH", "/config/rest/param/v2beta", {"HTTPS": {"Enabled": "no"}}),
        ("PATCH", "/config/rest/param/v2beta/Network/$import", {"RTSP": {"Port": "1"}}),
        ("DELETE", "/config/rest/param/v2beta/ImageCollection/I0", None),
        ("PATCH", "/config/rest", {"param.v2": {}}),
        ("PATCH", "/config/rest/$all", {"param.v2": {}}),
        ("PATCH", "/config/rest/snmp/v1/enabled", True),
        ("PATCH", "/config/rest/network-settings/v2beta/$import", {}),
        ("POST", "/config/rest/ssh/v2/users", {"username": "x"}),
        ("PATCH", DEVICE, {"user-management.v2": {}}),
    ],
)
def test_the_other_routes_to_those_settings_are_closed(method, path, data):
    with raises("PERMISSION_DENIED"):
        check(path, data, method)


@pytest.mark.parametrize("how", [{"query": {"importType": "default"}}, {"options": {"importType": "default"}}])
def test_an_import_may_not_reset_the_device(how):
    with raises("PERMISSION_DENIED"):
        check(DEVICE, {"time.v2": {}}, **how)


async def test_the_check_sits_below_the_dialect_and_lets_the_rest_through(connect, camera_url, simulator):
    camera, api = connect(camera_url), RestApi("param", 2)
    with raises("PERMISSION_DENIED"):
        await api.import_data(camera, {"HTTPS": {"Enabled": "no"}})
    assert await api.read(camera, "HTTPS", "Enabled") == "yes"
    assert await api.import_data(camera, {"ImageCollection": [{"groupId": "I0", "Name": "Dock"}]}) == {}
    assert simulator.device.parameters["Image.I0.Name"] == "Dock"
    check(DEVICE, {"param.v2": HARMLESS, "time.v2": {}}, query={"importType": "merge"})


def test_an_import_is_named_as_param_cgi_names_it():
    names = {"Image.I0.MPEG.H264.Profile": "high", "Audio.DSCP": "0"}
    assert imported_parameters(HARMLESS) == names and nested(names) == HARMLESS
    assert imported_parameters({"root": {"AudioCollection": [{"groupId": 1, "Name": 2}]}}) == {"Audio.A1.Name": "2"}
