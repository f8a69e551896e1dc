"""What a camera sends is read or is an `EdgeError`. test_damaged_replies.py has the parsers that need a tool."""

import asyncio
import io
import json
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime
from types import SimpleNamespace
from urllib.parse import parse_qsl

import pytest
from defusedxml.ElementTree import fromstring
from hypothesis import example, given, settings
from hypothesis import strategies as st
from multidict import CIMultiDict
from PIL import Image
from yarl import URL

from edgemcp.camera.analytics.tracks import Track
from edgemcp.camera.device.clock import zone_named
from edgemcp.camera.device.logs import read_system_log
from edgemcp.camera.device.server_report import read_server_report
from edgemcp.camera.events.declarations import read_declarations
from edgemcp.camera.events.model import Event
from edgemcp.common.redaction import masked_url
from edgemcp.diagnostics.scrub import scrub
from edgemcp.errors import EdgeError
from edgemcp.journal.topics import meaning_of
from edgemcp.vapix.dialects.camstreamer_api import CamStreamerApi
from edgemcp.vapix.dialects.counter_api import CounterApi
from edgemcp.vapix.dialects.image import parse_jpeg
from edgemcp.vapix.dialects.json_api import JsonApi
from edgemcp.vapix.dialects.rest_api import RestApi
from edgemcp.vapix.dialects.text_api import TextApi
from edgemcp.vapix.dialects.xml_api import XmlApi
from edgemcp.vapix.exchange import Reply, Request, encode_arguments
from edgemcp.vapix.login import Credentials, Login
from edgemcp.vapix.parameters.definitions import read_definitions
from edgemcp.vapix.parameters.param_cgi import list_parameters
from edgemcp.vapix.parameters.tree import imported_parameters, nested, node_of, parameters_in
from edgemcp.vapix.shapes import scalar
from edgemcp.vapix.stream import Stream
from tests.support.errors import raises
from tests.support.odd import DEPTH, damages
from tests.support.strategies import json_values, near, near_bytes, near_json, whole_texts

DEFINITIONS = """<parameterDefinitions><group name="root"><group name="A">
<parameter name="B" value="1" securityLevel="7714"><type><int min="0" max="9" maxlen="1"><rangeEntry value="1-3"/></int>
</type></parameter><parameter name="C" value="x"><type><enum><entry value="x" niceValue="X"/></enum></type></parameter>
</group></group></parameterDefinitions>"""
SOAP = '<e:Envelope xmlns:e="urn:e" xmlns:t="urn:t"><e:Body>{}</e:Body></e:Envelope>'
DECLARATIONS = SOAP.format(
    '<GetEventInstancesResponse><TopicSet><t:Device topic="true"><MessageInstance isProperty="true"><DataInstance>'
    '<Item Name="state"><Value>1</Value></Item></DataInstance></MessageInstance></t:Device></TopicSet>'
    "</GetEventInstancesResponse>"
)
FAULT = SOAP.format("<e:Fault><Code><Value>NotAuthorized</Value></Code><Reason><Text>No</Text></Reason></e:Fault>")
REPORT = "----- Server Report Start -----\nA: b\n----- Log -----\npassword=x\n----- Server Report End -----\n"
ERROR = '{"status": "error", "error": {"code": 2104, "message": "No", "details": {"a": 1}}}'
NOTIFICATION = """<N><Topic>tns1:Device/IO/Port</Topic><Message><Message UtcTime="2025-01-01T00:00:00Z">
<Source><SimpleItem Name="port" Value="1"/></Source></Message></Message></N>"""
EVENT = {"notification": {"topic": "tns1:Device/IO", "timestamp": 1, "message": {"source": {"port": "1"}, "data": {}}}}
TRACK = {"id": "a", "channel_id": 1, "start_time": "2025-01-01T00:00:00Z", "duration": 1, "classes": [{"type": "Car"}]}


class Answering:
    """A camera with one reply to everything."""

    secrets = ()

    def __init__(self, body, status=200):
        self.body, self.status = body, status

    async def send(self, request):
        return Reply(request, self.status, "text/plain", self.body)

    @asynccontextmanager
    async def stream(self, request):
        content = asyncio.StreamReader()
        content.feed_data(self.body)
        content.feed_eof()
        response = SimpleNamespace(status=self.status, headers={}, content_type="text/plain", content=content)
        yield Stream(request, response, None)

    async def remember(self, _key, read):
        return await read()


async def log_lines(camera):
    return list((await read_system_log(camera)).lines)


async def parameters(camera):
    return (await list_parameters(camera)).values


async def definitions(camera):
    return [each.as_json() for each in (await read_definitions(camera)).values()]


async def report(camera):
    whole = await read_server_report(camera)
    return list(map(whole.lines, whole.line_counts))


async def element(camera):
    return (await XmlApi("/x").read(camera, {}, expect="Success")).attrib


DIALECTS = {
    "json": (lambda camera: JsonApi("/x").read(camera, "m", expect="a"), '{"method": "m", "data": {"a": 1.5}}', ERROR),
    "rest": (lambda camera: RestApi("x", 1).read(camera, "a"), '{"status": "success", "data": [1.5]}', ERROR),
    "camstreamer": (lambda camera: CamStreamerApi("/x").read(camera, "a"), '{"status": 200, "data": {"a": 1}}', ERROR),
    "counter": (lambda camera: CounterApi("/x").read(camera, expect="in"), '{"in": 1.5}', ERROR),
    "csv": (lambda camera: CounterApi("/x").read_table(camera, expect="a"), 'a,name,in\n1,"b, c",2\n1,b, c,2\n'),
    "pairs": (lambda camera: TextApi("/x").read_pairs(camera, {}), "pan=1.5\r\ntilt=2\r\n", "Error: no"),
    "xml": (
        element,
        '<?xml version="1.0" encoding="utf-8"?><r><Success a="1"/></r>',
        "<r><ErrorCode>1</ErrorCode></r>",
    ),
    "parameters": (parameters, "root.A.B=1\nmore\n# Error: Error -1 getting param in group 'C'\n"),
    "definitions": (definitions, DEFINITIONS),
    "declarations": (read_declarations, DECLARATIONS, FAULT),
    "report": (report, REPORT),
    "log": (log_lines, "----- Log -----\n2025-01-01T00:00:00 cam [ INFO ] a\n"),
}
BODIES = [body for _, *bodies in DIALECTS.values() for body in bodies]


@pytest.mark.parametrize("dialect", DIALECTS)
async def test_the_sample_of_a_dialect_is_read(dialect):
    read, *bodies = DIALECTS[dialect]
    assert await read(Answering(bodies[0].encode())), "the sample must be read, or its changes prove nothing"


@pytest.mark.parametrize("dialect", DIALECTS)
@settings(max_examples=40 * DEPTH)
@given(data=st.data(), status=st.sampled_from([200, 200, 200, 204, 400, 404, 500]))
async def test_any_reply_is_json_or_an_error(dialect, data, status):
    read, *bodies = DIALECTS[dialect]
    try:
        value = await read(Answering(data.draw(near_bytes(*bodies)), status))
        assert status < 300
    except EdgeError as error:
        value = error.as_json()
    json.dumps(value, allow_nan=False)


def test_what_json_can_spell_and_no_client_can_take():
    reply = Reply(Request("/x"), 200, "", rb'[1e999, 1.5, "a\ud800", "\ud83d\ude00"]')
    assert reply.json == ["1e999", 1.5, "a?", "😀"]


def test_a_url_that_no_camera_would_take_is_refused_before_it_is_sent():
    with raises("INVALID_ARGUMENT", "7500"):
        Request("/x", query={"text": "東" * 1000})


@given(
    st.dictionaries(
        st.sampled_from(["A.B", "A.I0.C", "D.E-1"]), st.text(st.characters(codec="utf-8", min_codepoint=32)), min_size=1
    )
)
async def test_a_parameter_list_is_read_as_it_was_written(values):
    body = "".join(f"root.{name}={value}\r\n" for name, value in values.items())
    assert await parameters(Answering(body.encode())) == values


@given(st.dictionaries(whole_texts.filter(bool), whole_texts, max_size=3))
def test_no_argument_of_a_query_spills_into_another(arguments):
    assert dict(parse_qsl(encode_arguments(arguments), keep_blank_values=True)) == arguments


@given(
    st.dictionaries(near("Image.I0.Name", "Image.I1.Stream.FPS", "Brand.Brand", "Image.Name"), whole_texts, max_size=3)
)
def test_parameters_are_the_same_after_nesting(given_values):
    with suppress(EdgeError):
        values = imported_parameters(given_values)
        assert imported_parameters(nested(values)) == values
        assert all(map(node_of, values))


@given(json_values(st.sampled_from(["groupId", "ImageCollection", "root", "I0", "0", "A.B", ""])))
def test_any_tree_is_named_parameters_or_an_error(data):
    for read in (imported_parameters, parameters_in):
        with suppress(EdgeError):
            assert not any(isinstance(value, dict | list) or not name for name, value in read(data).items())


@given(near("12", "-0.5", " 7 "))
def test_text_becomes_only_the_number_that_it_says(text):
    assert (value := scalar(text)) == text or float(value) == float(text)


def jpeg(width, height, **options):
    Image.new("L", (width, height)).save(picture := io.BytesIO(), "JPEG", **options)
    return picture.getvalue()


@given(st.integers(1, 300), st.integers(1, 300), st.booleans(), st.binary(), st.integers(1, 100))
def test_a_jpeg_has_its_size_and_a_cut_one_is_none(width, height, progressive, comment, lost):
    content = jpeg(width, height, progressive=progressive, comment=comment.replace(b"\xd9", b""))
    assert (parse_jpeg(content).width, parse_jpeg(content).height) == (width, height)
    assert parse_jpeg(content[:-lost]) is None


@given(near_bytes(jpeg(8, 8)))
@example(jpeg(8, 8).replace(b"\x08\x00\x08\x00\x08", b"\x08\x00\x00\x00\x00"))
def test_a_damaged_jpeg_is_none_or_has_an_area(content):
    assert (picture := parse_jpeg(content)) is None or picture.width * picture.height > 0


@given(near('Digest realm="a, b", nonce="n", algorithm=MD5, qop="auth", stale=true, domain="/a", Basic realm="a"'))
async def test_any_challenge_is_answered_or_an_error(challenge):
    url, refusal = URL("http://127.0.0.1/x"), CIMultiDict({"WWW-Authenticate": challenge})
    request = SimpleNamespace(url=url, method="GET", headers=CIMultiDict(), body=b"")

    async def refuse(_request):
        return SimpleNamespace(status=401, headers=refusal, release=lambda: None)

    with suppress(EdgeError):
        assert (await Login(Credentials("root", "hunter2"))(request, refuse)).status == 401
        assert "hunter2" not in request.headers.get("Authorization", "")


@given(near("Europe/Stockholm", "CET-1CEST,M3.5.0,M10.5.0/3", "<+0545>-5:45", "EST5EDT,J60/2,300/-1"))
@example("AAA24")
def test_a_zone_is_none_or_tells_the_time(name):
    if zone := zone_named(name):
        assert all(datetime(2025, month, 1, tzinfo=UTC).astimezone(zone).isoformat() for month in (1, 7))


@given(near_json(EVENT))
def test_an_event_in_json_has_a_topic_and_text_or_is_an_error(params):
    with suppress(EdgeError):
        event = Event.from_json(params)
        meaning_of(event)
        assert event.topic and all(isinstance(value, str) for value in event.source.values())


def test_an_event_in_xml_has_a_time_that_can_be_shown_or_is_an_error():
    for _, damaged in damages(NOTIFICATION):
        with suppress(EdgeError):
            event = Event.from_xml(fromstring(damaged()))
            assert event.topic and (event.time is None or event.time.astimezone(zone_named("Asia/Tokyo")))


@given(near_json(TRACK))
def test_a_track_has_a_time_that_can_be_shown_or_is_an_error(data):
    with suppress(EdgeError):
        track = Track.of(data)
        assert track.start_time is None or track.start_time.astimezone(zone_named("America/Lima"))


@given(near("rtmp://user:pw@live.example:1935/app/"), st.sampled_from(["/{}", "?k={}", "#{}"]))
def test_a_stream_key_does_not_survive_in_a_url(start, form):
    assert "s3cret" not in masked_url("rtmp://" + start.removeprefix("rtmp://").lstrip("/") + form.format("s3cret"))


@given(near_bytes(*BODIES, '{"serialNumber": "AC:CC:8E:00:00:01", "host": "a.example:1", "url": "aGk=", "lat": 1.5}'))
@example(b"A.SerialNumber=zz:zz:zz:zz:zz:zz")
def test_any_reply_can_be_scrubbed_and_json_stays_json(body):
    reply = Reply(Request("/x"), 200, "text/plain", body)
    (line,) = scrub([reply])
    if isinstance(reply.json, dict) and line["response"].get("body"):
        assert isinstance(json.loads(line["response"]["body"], strict=False), dict)


@given(
    st.sampled_from(["serial", "user", "host", "ssid", "plate", "latitude", "version", "url", "password", "other"]),
    near("AC:CC:8E:00:00:01", "http://u:p@[fe80::1]:80/a", "a@b.example", "192.0.2.1", '{"a": "<b c=\'d\'/>"}'),
    st.sampled_from(['{{"{}": {}}}', "A.{}={}", "<r><{0}>{1}</{0}></r>"]),
)
def test_the_password_survives_in_no_field_of_a_capture(name, value, form):
    body = form.format(name, json.dumps(f"{value} s3cretpw", ensure_ascii=False)).encode(errors="replace")
    assert "s3cretpw" not in json.dumps(scrub([Reply(Request("/x"), 200, "text/plain", body)], ["s3cretpw"]))
