import base64
import io
import json
from dataclasses import replace
from datetime import UTC, datetime
from functools import wraps

import pytest
from PIL import Image

from edgemcp.access import Caller
from edgemcp.catalog.attachments import numbered, reattached, redact_and_label
from edgemcp.catalog.paging import MAX_RESULT_BYTES, size_of
from edgemcp.catalog.tool import Outcome
from edgemcp.cli.call import _save_all
from edgemcp.errors import Code, EdgeError
from edgemcp.media.picture import Picture
from edgemcp.tools import Paged
from edgemcp.vapix.dialects.image import Jpeg
from edgemcp.vapix.exchange import Reply, Request
from tests.support.agent import in_own_task
from tests.support.fleet import small_site

TIME = datetime(2026, 3, 2, 1, 2, 3, 40_000, UTC)
BRIGHTER = {"params": {"Brightness": 70}}


def picture(width, padding=0):
    """Its width tells which one it is."""
    Image.new("L", (width, 8)).save(content := io.BytesIO(), "JPEG")
    return Picture(Jpeg(content.getvalue() + bytes(padding), width, 8), "recording", TIME, 2)


def answer_with(core, name, result, **declared):
    catalog = core.dispatcher.catalog

    @wraps(catalog[name].function)
    async def function(ctx, **_):
        if ctx.write:
            await ctx.admit_write("a test")
        if isinstance(result, EdgeError):
            raise result
        return result

    catalog[name] = replace(catalog[name], function=function, **declared)


def parts(result):
    *images, text = result.content
    return [Image.open(io.BytesIO(base64.b64decode(each.data))).width for each in images], json.loads(text.text)


@pytest.fixture
async def site(tmp_path):
    async with in_own_task(small_site(tmp_path)) as site:
        yield site


async def test_a_picture_at_any_depth_gets_a_label(agent):
    answer_with(agent.core, "get_time", {"a": [{"b": (picture(10),)}], "bare": picture(11).jpeg})
    widths, data = parts(await agent.raw("run_read_tool", tool="get_time"))
    known = {"time": "2026-03-02T01:02:03.040+00:00", "camera": 2, "source": "recording"}
    assert widths == [10, 11] and data["a"][0]["b"] == [{"number": 1, **known, "width": 10, "height": 8}]
    assert data["bare"] == {"number": 2, **dict.fromkeys(known), "width": 11, "height": 8}


@pytest.mark.parametrize(("paged", "arguments"), [(None, {}), (Paged("rows"), {}), (Paged("rows"), {"offset": 3})])
async def test_only_the_pictures_of_returned_entries_are_sent(agent, paged, arguments):
    rows = [{"text": "x" * 5000, "image": picture(10 + n)} for n in range(11)]
    answer_with(agent.core, "get_time", {"rows": rows}, paged=paged)
    widths, data = parts(await agent.raw("get_time", **arguments))
    assert 1 < len(widths) < 8 and widths[0] == 10 + arguments.get("offset", 0) and size_of(data) <= MAX_RESULT_BYTES
    assert [(row["image"]["number"], row["image"]["width"]) for row in data["rows"]] == [*enumerate(widths, 1)]


@pytest.mark.parametrize(
    ("sizes", "numbers"),
    [([0] * 13, [*range(1, 13), None]), ([400_000, 400_000, 0], [1, None, 2]), ([800_000, 0], [1, None])],
)
async def test_pictures_over_the_limits_say_so(agent, sizes, numbers):
    answer_with(agent.core, "get_time", {"all": [picture(10 + n, size) for n, size in enumerate(sizes)]})
    widths, data = parts(await agent.raw("get_time"))
    assert [label["number"] for label in data["all"]] == numbers
    assert widths == [label["width"] for label in data["all"] if "left_out" not in label]
    assert ("note" in data["all"][0]) == (sizes[0] > 700_000)


async def test_a_withholding_key_gets_no_picture_and_still_learns_of_its_write(agent, monkeypatch):
    monkeypatch.setattr(Caller, "withholds_images", True)
    answer_with(agent.core, "get_time", {"deep": [{"image": picture(10)}]})
    await agent.fails("PERMISSION_DENIED", "get_time")
    answer_with(agent.core, "get_time", EdgeError(Code.NOT_FOUND, "None.", nearest=[picture(10)]))
    assert "withholds" in (await agent.fails("NOT_FOUND", "get_time"))["nearest"][0]["left_out"]
    answer_with(agent.core, "set_image_settings", {"verified": True, "after": {"image": picture(10)}})
    widths, data = parts(await agent.raw("set_image_settings", **BRIGHTER))
    assert widths == [] and data["verified"] and "withholds" in data["after"]["image"]["left_out"]


async def test_a_failed_write_sends_its_picture_and_logs_only_the_label(agent):
    answer_with(agent.core, "set_image_settings", EdgeError(Code.NOT_APPLIED, "No.", after={"image": picture(10)}))
    widths, data = parts(await agent.raw("set_image_settings", **BRIGHTER))
    assert widths == [10] and data["after"]["image"]["number"] == 1
    assert "keeps no pictures" in json.dumps(await agent.call("get_activity"))


def test_an_inner_calls_labels_keep_their_pictures():
    inner = numbered(redact_and_label({"image": picture(10)}, []))
    outer = Outcome(numbered(redact_and_label({"first": picture(11), "inner": inner}, [])))
    assert outer.images == [picture(11), picture(10)] and outer.data["inner"]["image"]["number"] == 2


async def test_a_fleet_renumbers_labels_and_withholds_by_itself(site, monkeypatch):
    page = await site.agent.raw("fleet_query", tool="take_snapshot")
    widths, data = parts(page)
    labels = [row["result"]["image"] for row in data["results"]]
    assert len(widths) > 1 and [(each["number"], each["width"]) for each in labels] == [*enumerate(widths, 1)]
    assert [row["pictures"] for row in data["results"]] == [[each["number"]] for each in labels]
    assert all(each["time"] and (each["source"], each["camera"]) == ("live", 1) for each in labels)

    async def careless(*_, **__):
        return Outcome(reattached({}, [picture(10).jpeg]))

    monkeypatch.setattr("edgemcp.fleet.remote.Remote.call", careless)
    assert parts(await site.agent.raw("get_time", device="Front gate"))[0] == [10]
    blind = await site.clients.key(withholdImages=True)
    assert await site.clients.code(blind, "get_time", device="Front gate") == "PERMISSION_DENIED"


def test_images_without_labels_get_them_and_labels_without_images_are_refused():
    data = numbered(reattached({"width": 10}, [picture(10).jpeg, picture(11).jpeg]))
    assert [(each["number"], each["width"], each["time"]) for each in data["images"]] == [(1, 10, None), (2, 11, None)]
    with pytest.raises(ValueError, match="no image"):
        reattached(json.loads(json.dumps(data)), [picture(10).jpeg])


async def test_a_snapshot_has_the_cameras_time(agent, monkeypatch):
    monkeypatch.setattr("aiohttp.web_response.rfc822_formatted_time", lambda: "Mon, 02 Mar 2026 01:02:03 GMT")
    label = (await agent.call("take_snapshot", camera="2"))["image"]
    assert (datetime.fromisoformat(label["time"]), label["camera"]) == (TIME.replace(microsecond=0), 2)
    assert not agent.sent("time.cgi")


@pytest.mark.parametrize("text", ["", "soon", "Mon, 02 Mar 2026 01:02:03", "Fri, 31 Dec 9999 23:59:59 GMT"])
def test_an_unusable_date_is_no_time(text):
    assert Reply(Request("/axis-cgi/jpg/image.cgi"), 200, "image/jpeg", b"", text).served_at is None


def test_the_command_saves_every_picture_and_overwrites_only_the_named_file(tmp_path):
    pictures = [picture(10), picture(11)]
    files = _save_all(pictures, tmp_path / "a.jpg")
    assert files == [str(tmp_path / "a.jpg"), str(tmp_path / "a-2.jpg")]
    assert (tmp_path / "a-2.jpg").read_bytes() == pictures[1].jpeg.content
    with pytest.raises(EdgeError, match=r"a-2\.jpg"):
        _save_all(pictures, tmp_path / "a.jpg")
