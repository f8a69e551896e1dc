"""Replies that are whole as HTTP, and still are not the success that was asked for."""

import pytest

from edgemcp.vapix.dialects.image import read_jpeg
from edgemcp.vapix.dialects.json_api import JsonApi
from edgemcp.vapix.dialects.rest_api import RestApi
from edgemcp.vapix.dialects.text_api import TextApi
from edgemcp.vapix.dialects.xml_api import XmlApi
from edgemcp.vapix.exchange import Request, encode_arguments
from edgemcp.vapix.parameters.never_write import refuse_protected_writes
from edgemcp.vapix.parameters.param_cgi import list_parameters, update_parameters
from tests.support.errors import raises

READS = {
    "json": lambda camera: JsonApi("/a").read(camera, "get", expect="x"),
    "xml": lambda camera: XmlApi("/axis-cgi/disks/list.cgi").read(camera, {}, expect="disks"),
    "pairs": lambda camera: TextApi("/axis-cgi/com/ptz.cgi").read_pairs(camera, {"query": "position"}),
    "parameters": lambda camera: list_parameters(camera, "A.B", "C"),
    "rest": lambda camera: RestApi("a", 1).read(camera),
    "jpeg": lambda camera: read_jpeg(camera, "/axis-cgi/jpg/image.cgi", {}),
}


@pytest.mark.parametrize(
    ("dialect", "body"),
    [
        ("json", '{"data":{}}'),
        ("json", '{"data":{"x":1'),
        ("json", '{"method":"other","data":{"x":1}}'),
        ("json", '{"data":{"x":' + "[" * 100 + "]" * 100 + "}}"),
        ("xml", "<root><disks>"),
        ("xml", "<html><body/></html>"),
        ("xml", '<!DOCTYPE a [<!ENTITY e "x">]><disks>&e;</disks>'),
        ("pairs", "a=1\n<html>"),
        ("parameters", "root.A.B=1\n"),
        ("parameters", "root.X.Y=1\n"),
        ("rest", '{"status":"success"}'),
        ("jpeg", b"\xff\xd8\xff\xc0\x00\x11\x08\x00\x10\x00\x10" + bytes(50)),
    ],
)
async def test_a_near_miss_is_a_bad_reply(answering, dialect, body):
    with raises("BAD_REPLY"):
        await READS[dialect](await answering(body))


async def test_the_cameras_own_code_and_text_are_kept(answering):
    camera = await answering('{"error":{"code":2104,"message":"Too far","details":{"port":"1"}}}', 500)
    with raises("CAMERA_ERROR", "Too far") as caught:
        await READS["json"](camera)
    assert caught.value.details["camera"] == {"status": 500, "code": 2104, "text": 'Too far {"port": "1"}'}


@pytest.mark.parametrize("body", ["", "OKAY", "<html>OK</html>"])
async def test_an_unrecognised_answer_to_a_write_leaves_its_outcome_unknown(answering, body):
    camera = await answering(body)
    with raises("OUTCOME_UNKNOWN"):
        await update_parameters(camera, {"A.B": "1"})
    with raises("OUTCOME_UNKNOWN"):
        await TextApi("/a").write(camera, {}, expect=None)


@pytest.mark.parametrize("encoding", ["utf-8", "latin-1"])
async def test_parameter_lines(answering, encoding):
    camera = await answering("root.A.B=Entrée=1 & 2\r\nroot.C.D=\r\nroot.C.E=two\r\nlines".encode(encoding))
    assert (await READS["parameters"](camera)).values == {"A.B": "Entrée=1 & 2", "C.D": "", "C.E": "two\nlines"}


def test_arguments_stay_arguments():
    assert encode_arguments({"a": "x&b=+ y", "c": None, "d": 1e-05, "e": 100.0}) == "a=x%26b%3D%2B%20y&d=0.00001&e=100"


@pytest.mark.parametrize(
    "arguments",
    [
        "action=update&root.Network.SSH.Enabled=yes",
        "action=update&Image.I0.Name=a&ROOT.image.i3.overlay.maskwindows.M0.Enabled=no",
        "action=update&SomeApp.ApiToken=x",
        "action=update&PTZ.BoaProtPTZOperator=anonymous",
        "action=remove&group=GuardTour.G0,Image.I0.Overlay",
        "action=remove&group=Image.*",
        "action=remove&group=root",
        "action=add&template=0_maskwindows&group=X",
    ],
)
def test_protected_parameters_are_refused_below_every_tool(arguments):
    with raises("PERMISSION_DENIED"):
        refuse_protected_writes(Request("/axis-cgi/param.cgi", "POST", body=arguments.encode()))
