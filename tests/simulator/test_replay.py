import json

import pytest

from edgemcp.simulator.replay import CaptureError, Replay

HEADER = '{"device": "X1", "firmware": "12.0.1"}'
PARAM = "/axis-cgi/param.cgi"


def exchange(path, reply, query=None, body=None, verb="GET", **response):
    request = {"method": verb, "path": path, "query": query or {}, "body": body}
    response = {"status": 200, "content_type": None, "body": reply} | response
    return json.dumps({"request": request, "response": response})


def error(group):
    return f"# Error: Error -1 getting param in group '{group}'\n"


@pytest.fixture
def record(simulator, tmp_path):
    def load(*lines):
        path = tmp_path / "camera.jsonl"
        path.write_text("\r\n\r\n".join((HEADER, '{"event": "{}"}', *lines)), encoding="utf-8-sig")
        simulator.replay = Replay.load([path])
        return simulator.replay

    return load


@pytest.fixture
def ask(http):
    async def send(url, verb="GET", **options):
        response = await http.request(verb, url, **options)
        return await response.text() if response.status == 200 else response.status

    return send


def test_line_one_names_the_camera(record):
    replay = record()
    assert (replay.device, replay.firmware) == ("X1", "12.0.1")


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([], "empty"),
        ([exchange("/a", "")], "line 1: device"),
        ([HEADER, "", "{"], "line 3: Invalid JSON"),
        ([HEADER, "{}"], "line 2: expected a request"),
        ([HEADER, exchange("/a", "", status=7)], "line 2: response.status"),
        ([HEADER, exchange("/a", "", content_type="a\r\nb")], "line 2: response.content_type"),
        ([HEADER, exchange("/a", None)], "line 2: .*neither body"),
        ([HEADER, exchange("/a", None, body_base64="!")], "line 2: .*base64"),
    ],
)
def test_a_bad_file_is_named_with_line_and_cause(tmp_path, lines, cause):
    (tmp_path / "bad.jsonl").write_text("\n".join(lines))
    with pytest.raises(CaptureError, match=f"bad.jsonl.*{cause}"):
        Replay.load([tmp_path / "bad.jsonl"])


def test_a_missing_or_huge_file_is_refused(tmp_path):
    path = tmp_path / "huge.jsonl"
    with pytest.raises(CaptureError, match="No such file"):
        Replay.load([path])
    with path.open("wb") as file:
        file.truncate(64 * 2**20 + 1)
    with pytest.raises(CaptureError, match="larger than 64 MB"):
        Replay.load([path])


async def test_another_selection_is_never_answered(record, ask):
    record(exchange("/list", "all", {"recordingid": "all"}))
    assert await ask("/list?recordingid=all&camera=1&sortorder=ascending&maxnumberofresults=5") == "all"
    assert await ask("/list", "POST", data={"recordingid": "all"}) == "all"
    for query in ("", "recordingid=7", "recordingid=all&camera=2", "recordingid=all&diskid=SD_DISK"):
        assert await ask(f"/list?{query}") == 404
    assert await ask("/axis-cgi/basicdeviceinfo.cgi") == 404


async def test_the_json_request_that_agrees_best_wins_then_the_first(record, ask):
    calls = {"new": {"apiVersion": "9.0"}, "bare": {}, "full": {"params": {"channel": 0}}, "later": {}}
    get = {"apiVersion": "1.0", "method": "get"}
    record(*(exchange("/j", name, body=json.dumps(get | call)) for name, call in calls.items()))
    assert await ask("/j", "POST", json=get | {"apiVersion": "1.2", "context": "c"}) == "bare"
    assert await ask("/j", "POST", json=get | calls["full"]) == "full"
    assert await ask("/j", "POST", json=get | {"params": {"channel": 1}}) == 404
    assert await ask("/j", "POST", json=get | {"method": "set"}) == 404


async def test_rest_is_matched_by_verb_and_soap_by_operation(record, ask):
    def soap(prefix, call):
        return f'<{prefix}:Envelope xmlns:{prefix}="s"><{prefix}:Body>{call}</{prefix}:Body></{prefix}:Envelope>'

    remove = "<Remove><RuleID>1</RuleID></Remove>"
    record(exchange("/config/rest/a", "gone", verb="DELETE"), exchange("/soap", "removed", body=soap("a", remove)))
    assert [await ask("/config/rest/a", verb) for verb in ("DELETE", "GET")] == ["gone", 404]
    calls = (remove, remove.replace("1", "2"), "<Get/>")
    assert [await ask("/soap", "POST", data=soap("b", call)) for call in calls] == ["removed", 404, 404]


@pytest.mark.parametrize(
    ("group", "reply"),
    [
        ("Image.I0.Name", "Image.I0.Name=a=b\n"),
        ("root.Image.I0.Name", "root.Image.I0.Name=a=b\n"),
        ("Image.*.Name", "root.Image.I0.Name=a=b\nroot.Image.I1.Name=\n"),
        ("Image.I2,Image.I1,root.Nope.X", error("Image.I2") + "root.Image.I1.Name=\n" + error("root.Nope.X")),
        ("IOPort.I0", "root.IOPort.I0.Usage=\n"),
        *((unknown, 404) for unknown in ("IOPort.*.Usage", "Image,Brand", "Images", "Broken.X", "")),
    ],
)
async def test_parameter_lists_are_composed_from_recorded_groups_only(record, ask, group, reply):
    lists = {
        "Image,Nope": "root.Image.I0.Name=a=b\nroot.Image.I1.Name=\n" + error("Nope"),
        "root.IOPort.I0": "root.IOPort.I0.Usage=\r\n",
        "Broken": "# Error: Internal error\n",
    }
    record(*(exchange(PARAM, text, {"action": "list", "group": name}) for name, text in lists.items()))
    assert await ask(PARAM, params={"action": "list", "group": group}) == reply


async def test_bodies_keep_their_encoding_and_get_a_type(record, http):
    xml = '<?xml version="1.0" encoding="iso-8859-1" ?><a>å</a>'
    record(exchange("/x", xml), exchange("/b", None, body_base64="/9j/"), exchange("/j", "{}"))
    expected = {
        "/x": ("text/xml", xml.encode("latin-1")),
        "/b": ("image/jpeg", b"\xff\xd8\xff"),
        "/j": ("application/json", b"{}"),
    }
    for path, reply in expected.items():
        response = await http.get(path)
        assert (response.content_type, await response.read()) == reply


async def test_every_real_request_is_answered_with_a_reply_recorded_for_it(captures, simulator, http):
    for path in captures.glob("*.jsonl"):
        simulator.replay = Replay.load([path])
        lines = [line for line in map(json.loads, path.read_bytes().splitlines()) if "request" in line]
        for request in (line["request"] for line in lines):
            body = (request["body"] or "").encode()
            response = await http.request(request["method"], request["path"], params=request["query"], data=body)
            recorded = [line["response"]["body"] for line in lines if line["request"] == request]
            sent = await response.read()
            assert sent.decode(errors="replace") in recorded or sent.decode("latin-1") in recorded, (path, request)
