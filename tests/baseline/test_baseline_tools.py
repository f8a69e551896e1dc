from dataclasses import replace

import pytest

from edgemcp.access import Caller, Grant, Level
from edgemcp.baseline import store
from edgemcp.baseline.document import read_document
from edgemcp.baseline.sections import all_sections
from edgemcp.baseline.yaml_file import from_yaml
from edgemcp.errors import Code, EdgeError
from edgemcp.tools.baseline.finding import READERS
from edgemcp.tools.baseline.origin import WRITERS
from tests.support.agent import agent_for
from tests.support.catalog import CATALOG

BRIGHTNESS = "ImageSource.I0.Sensor.Brightness"


@pytest.fixture
async def stranger(simulator, camera_url, tmp_path):
    """Changes the same camera, with a change log of its own."""
    async with agent_for(simulator, camera_url, tmp_path / "other") as other:
        yield other


@pytest.fixture
def break_overlays(monkeypatch):
    async def fail(_camera):
        raise EdgeError(Code.CAMERA_ERROR, "Out of order.")

    return lambda: monkeypatch.setitem(all_sections(), "overlays", replace(all_sections()["overlays"], read=fail))


async def brighten(agent, value):
    agent.allow("ImageSource")
    return await agent.call("set_params", params={BRIGHTNESS: str(value)})


async def image_difference(agent, **arguments):
    (difference,) = (await agent.call("baseline_diff", sections=["image"], **arguments))["differences"]
    return difference


async def names(agent):
    return [each.get("name") for each in (await agent.call("baseline_list"))["baselines"]]


def test_every_section_names_its_readers_and_writers():
    assert all_sections().keys() <= READERS.keys() == WRITERS.keys()
    assert all(CATALOG[name].is_read_only for readers in READERS.values() for name in readers)
    assert {name for writers in WRITERS.values() for name in writers} <= {tool.toolset for tool in CATALOG.values()}


async def test_an_unchanged_camera_has_no_differences(agent):
    saved = await agent.call("baseline_save", name="handover")
    result = await agent.call("baseline_diff")
    assert saved["verified"] and "unavailable" not in saved
    assert (result["differences"], result["compared"]) == ([], list(all_sections()))


async def test_a_change_by_someone_else_is_named(agent, stranger):
    await agent.call("baseline_save", name="handover")
    await brighten(stranger, 71)
    found = await image_difference(agent, name="hand")
    assert found["text"] == 'image, "sensor 1": Sensor.Brightness went from "50" to "71".'
    assert (found["old"], found["new"], found["through_edgemcp"]) == ("50", "71", "no")


async def test_our_change_is_ours_only_while_its_value_stands(agent, stranger):
    await agent.call("baseline_save", name="handover")
    change = (await brighten(agent, 71))["change_id"]
    found = await image_difference(agent)
    caller = (await agent.call("get_activity"))["changes"][0]["caller"]
    assert (found["through_edgemcp"], found["change_id"], found["by"]) == ("yes", change, caller)
    await brighten(stranger, 72)
    found = await image_difference(agent)
    assert (found["through_edgemcp"], found["possible_change_ids"]) == ("unknown", [change])
    assert "by" not in found


async def test_an_overlay_that_we_added_is_ours(agent):
    await agent.call("baseline_save", name="handover")
    added = await agent.call("overlay_add_text", params={"text": "Gate", "position": "bottomRight"})
    (found,) = (await agent.call("baseline_diff", sections=["overlays"]))["differences"]
    assert (found["kind"], found["through_edgemcp"], found["change_id"]) == ("added", "yes", added["change_id"])


async def test_a_log_that_does_not_reach_back_proves_nothing(agent, stranger):
    await agent.call("baseline_save", name="handover")
    await agent.core.safeguards.database.run(lambda db: db.execute("DELETE FROM changes"))
    await brighten(stranger, 71)
    assert (await image_difference(agent))["through_edgemcp"] == "unknown"


async def test_a_difference_is_dated_by_its_last_coming(agent):
    days = [1_780_000_000 + day * 86400 for day in range(5)]
    for day, value in zip(days, (50, 71, 60, 71, 71), strict=True):
        await brighten(agent, value)
        document = replace(await read_document(agent.core.camera, ["image"]), time=day)
        assert bool(await agent.core.baselines.keep_automatic(document, "daily")) == (day != days[4])
    times = [each["time"] for each in (await agent.call("baseline_list"))["baselines"]][::-1]
    found = await image_difference(agent, name=times[0])
    assert (found["old"], found["changed_after"], found["first_seen"]) == ("50", times[2], times[3])
    assert "The oldest is from" in (await agent.fails("NOT_FOUND", "baseline_diff", name="2020-01-01"))["message"]


@pytest.mark.parametrize("when", ["then", "now"])
async def test_a_section_that_was_not_read_is_not_unchanged(agent, break_overlays, monkeypatch, when):
    working = all_sections()["overlays"]
    if when == "then":
        break_overlays()
    await agent.call("baseline_save", name="handover")
    break_overlays() if when == "now" else monkeypatch.setitem(all_sections(), "overlays", working)
    result = await agent.call("baseline_diff", sections=["image", "overlays"])
    assert (result["compared"], result["differences"]) == (["image"], [])
    assert [(each["part"], each["code"]) for each in result["unavailable"]] == [("overlays", "CAMERA_ERROR")]
    assert (await agent.raw("baseline_diff", sections=["overlays"])).is_error


async def test_overwriting_and_removing_are_undone(agent):
    first = await agent.call("baseline_save", name="handover")
    await brighten(agent, 71)
    second = await agent.call("baseline_save", name="handover")
    await agent.fails("INVALID_ARGUMENT", "undo_change", change_id=first["change_id"])
    await agent.fails("NOT_FOUND", "baseline_remove", name="hand")
    removed = await agent.call("baseline_remove", name="handover")
    assert await names(agent) == []
    for change in (removed, second):
        await agent.call("undo_change", change_id=change["change_id"])
    assert (await image_difference(agent))["old"] == "50"
    await agent.call("undo_change", change_id=first["change_id"])
    assert await names(agent) == []


async def test_only_overwriting_and_removing_need_approval(agent):
    agent.core.store.save(agent.core.store.current.changed({"requireApproval": True}))
    assert (await agent.call("baseline_save", name="draft", dry_run=True))["plan"]
    await agent.call("baseline_save", name="handover")
    await agent.fails("APPROVAL_PENDING", "baseline_save", name="handover")
    await agent.fails("APPROVAL_PENDING", "baseline_remove", name="handover")
    assert await names(agent) == ["handover"]


async def test_the_quota_drops_only_automatic_ones(agent, monkeypatch):
    monkeypatch.setattr(store, "MOST_NAMED", 1)
    monkeypatch.setattr(store, "MOST_AUTOMATIC", 2)
    await agent.call("baseline_save", name="handover")
    await agent.fails("INVALID_ARGUMENT", "baseline_save", name="other")
    for value in (61, 62, 63):
        await brighten(agent, value)
        await agent.core.baselines.keep_automatic(await read_document(agent.core.camera, ["image"]), "daily")
    assert await names(agent) == ["handover", None, None]
    assert await store.Baselines(agent.core.baselines.database, "another camera").all() == []


async def test_a_key_sees_only_what_its_tools_read(agent):
    await agent.call("baseline_save", name="handover")
    await brighten(agent, 71)
    caller = Caller("key", key=Grant("key", "1", Level.FULL, frozenset({"baseline", "overlays"})))
    for tool in ("baseline_diff", "baseline_export"):
        result = (await agent.core.dispatcher.call(caller, tool, {"name": "handover"})).require_success()
        assert "Brightness" not in str(result)
        assert {each["part"]: each["code"] for each in result["unavailable"]}["image"] == "PERMISSION_DENIED"
        refused = await agent.core.dispatcher.call(caller, tool, {"name": "handover", "sections": ["image"]})
        assert refused.data["code"] == "PERMISSION_DENIED"


@pytest.mark.parametrize("portable", [False, True])
async def test_an_export_reads_back_as_it_was(agent, portable):
    lines, offset = [], 0
    while offset is not None:
        page = await agent.call("baseline_export", portable=portable, offset=offset)
        lines, offset = lines + page["lines"], page.get("truncated", {}).get("next_offset")
    document = await read_document(agent.core.camera)
    assert from_yaml("\n".join(lines)).sections == (document.portable() if portable else document).sections
    assert (await agent.call("baseline_diff", yaml="\n".join(lines)))["differences"] == []


async def test_an_export_says_which_lines_are_masked(agent):
    await agent.call("overlay_add_text", params={"text": "token=abc"})
    result = await agent.call("baseline_export", sections=["overlays"])
    assert [result["lines"][number - 1].strip() for number in result["masked_lines"]] == ["text: token=***"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sections:\n  overlay: {}", "Line 2: There is no section 'overlay'. Did you mean overlays?"),
        (
            "sections:\n  overlays:\n    a:\n      fontsise: 3",
            "Line 4: fontsise is unknown here. Did you mean fontSize?",
        ),
        ("sections:\n  overlays:\n    a:\n      fontSize: big", "Line 4: fontSize: Input should be a valid integer"),
        ("sections:\n  overlays:", "Line 2: overlays must be a mapping of items by name."),
        ("format: 1\noverlays: {}", "Line 2: overlays is a section"),
        ("format: 2\nsections: {}", "Line 1: Format 2 is from a later release."),
        ("section: {}", "Line 1: section is unknown here. Did you mean sections?"),
        ("unsupported: [image]\nsections: {image: {}}", "Line 1: The section image is given twice."),
        ("", "Line 1: A baseline is a mapping"),
        pytest.param("#" * 500_001, "The YAML is longer than", id="too long"),
    ],
)
def test_a_faulty_file_is_refused_with_line_and_cause(text, message):
    with pytest.raises(EdgeError) as error:
        from_yaml(text)
    assert error.value.message.startswith(message)


def test_unquoted_values_get_the_type_of_their_setting():
    items = from_yaml("sections: {overlays: {a: {text: 1.50, fontSize: 12, expandCodes: True}}}").sections["overlays"]
    assert items == {"a": {"text": "1.50", "fontSize": 12, "expandCodes": True}}
