"""A request is a write unless it is recognised as a read, whatever its caller declared."""

from xml.etree.ElementTree import Element

import pytest
from aiohttp import web
from defusedxml.ElementTree import fromstring

from edgemcp.vapix.admission import Admission, WouldWriteError
from edgemcp.vapix.dialects.camstreamer_api import CamStreamerApi
from edgemcp.vapix.dialects.counter_api import CounterApi
from edgemcp.vapix.dialects.image import read_jpeg
from edgemcp.vapix.dialects.json_api import JsonApi
from edgemcp.vapix.dialects.rest_api import RestApi
from edgemcp.vapix.dialects.soap import call_soap
from edgemcp.vapix.dialects.text_api import TextApi
from edgemcp.vapix.dialects.websocket import open_socket
from edgemcp.vapix.dialects.xml_api import XmlApi
from edgemcp.vapix.exchange import Request
from tests.support.errors import raises

ACTIONS = "http://www.axis.com/vapix/ws/action1"
PTZ = "/axis-cgi/com/ptz.cgi"
PARAM = "/axis-cgi/param.cgi"


async def move_by_socket(camera):
    async with open_socket(camera, Request("/vapix/ws/v1", query={"apis": "ptz-control-ws"})) as socket:
        await socket.call("ptz-control-ws_v1:continuousMove", {})


UNDECLARED_WRITES = {
    "json": lambda camera: JsonApi("/axis-cgi/mdnssd.cgi").call(camera, "setMdnssdConfiguration", {}),
    "text": lambda camera: TextApi(PTZ).call(camera, {"move": "left"}),
    "xml": lambda camera: XmlApi("/axis-cgi/record/stop.cgi").read(camera, {}, expect="stop"),
    "rest": lambda camera: RestApi("log", 1).ask(camera, "persistent", "clearLog", data={}),
    "soap": lambda camera: call_soap(camera, ACTIONS, "RemoveActionRule", [("RuleID", "1")]),
    "websocket": move_by_socket,
    "camstreamer": lambda camera: CamStreamerApi("/local/camswitcher").read(camera, "playlist_queue_clear.cgi"),
    "counter": lambda camera: CounterApi("/local/tvpc/.api", "clear-data").read(camera, expect=None),
    "image": lambda camera: read_jpeg(camera, "/local/fflprapp/tools.cgi", {"action": "clear"}),
    "parameters": lambda camera: camera.send(Request(PARAM, query={"action": "update", "Image.I0.Name": "a"})),
}


@pytest.mark.parametrize("dialect", UNDECLARED_WRITES)
async def test_a_dry_run_stops_a_write_that_was_not_declared(aiohttp_raw_server, connect, dialect):
    received = []

    async def handler(request):
        if request.path == "/vapix/ws/v1":
            socket = web.WebSocketResponse()
            await socket.prepare(request)
            async for message in socket:
                received.append(message.data)
                await socket.close()
            return socket
        if request.path != "/config/discover":
            received.append(request.path)
        return web.Response(status=404)

    camera = connect((await aiohttp_raw_server(handler)).make_url("").origin())
    with pytest.raises(WouldWriteError):
        await UNDECLARED_WRITES[dialect](camera.for_call(None, Admission(is_dry_run=True)))
    assert received == []


def posted(path, body, content_type="application/json", **more):
    return Request(path, "POST", body=body.encode(), content_type=content_type, **more)


@pytest.mark.parametrize(
    "sent",
    [
        Request("/axis-cgi/unknown.cgi"),
        Request(PTZ, query={"query": "position", "rpan": 5}),
        Request(f"{PTZ}?rpan=5", query={"query": "position"}),
        Request(f"{PARAM}?action=list&action=remove&group=A"),
        Request(PARAM, query={"group": "A"}),
        Request(PARAM, query={"action": "list"}, write=True),
        posted(PARAM, "action=update&A.B=1", "application/x-www-form-urlencoded", query={"action": "list"}),
        Request("/config/rest/a/v1/%2e%2e/b"),
        Request("/config/rest/a/v1/b", "DELETE"),
        Request("/local/fflprapp/cloud.cgi", query={"url": "a"}),
        posted("/local/edgemcp/keys.cgi", '{"revoke": "fleet"}'),
        posted("/a.cgi", '{"method": "getAndResetCounts"}'),
        posted("/a.cgi", '{"method": "listen"}'),
        posted("/a.cgi", '{"method": "discover"}'),
        posted("/a.cgi", '{"method": "getThing"}', query={"action": "remove"}),
        posted("/a.cgi", '[{"method": "getThing"}, {"method": "setThing"}]'),
        posted("/vapix/services", "<Envelope><Body><GetRules/><RemoveRule/></Body></Envelope>"),
        posted("/vapix/services", "<Envelope>"),
    ],
)
def test_what_only_resembles_a_read_is_a_write(sent):
    assert sent.write


async def test_a_soap_write_carries_nested_arguments_and_is_sent_once(aiohttp_raw_server, connect):
    bodies = []

    async def handler(request):
        bodies.append(await request.read())
        request.transport.close()
        return web.Response()

    camera = connect((await aiohttp_raw_server(handler)).make_url("").origin())
    parameter = Element(f"{{{ACTIONS}}}Parameter", Name="text", Value='"é" & <b>')
    with raises("OUTCOME_UNKNOWN"):
        await call_soap(
            camera, ACTIONS, "AddActionConfiguration", [("New", [("Name", "</Name>"), ("Parameters", [parameter])])]
        )
    (body,) = bodies
    new = fromstring(body).find(f"{{*}}Body/{{{ACTIONS}}}AddActionConfiguration/{{{ACTIONS}}}New")
    assert new.findtext("{*}Name") == "</Name>"
    assert new.find("{*}Parameters/{*}Parameter").attrib == parameter.attrib


async def test_text_that_xml_cannot_carry_is_refused(answering):
    with raises("INVALID_ARGUMENT", "x00"):
        await call_soap(await answering(""), ACTIONS, "AddActionRule", [("Name", "a\0")])
