import pytest

from edgemcp.baseline.document import Document
from edgemcp.baseline.yaml_file import to_yaml
from tests.support.restoring import plan, read, reasons, restore


@pytest.mark.parametrize("profile", ["everything", "q1656"])
async def test_schedules_come_back_and_a_rule_follows(agent):
    await agent.call("eventschedule_create", name="Late", hours="22:00-06:00")
    await agent.call("action_rule_create", name="R", scenario="1", schedule="Late", actions=[{"type": "record"}])
    first = await read(agent, "schedules", "rules")
    assert await read(agent, "schedules", "rules") == first
    assert await plan(agent, first) == []
    await agent.call("eventschedule_remove", id="Late")
    await agent.call("eventschedule_remove", id="Weekends")
    await agent.call("eventschedule_create", name="Weekends", hours="sat 08:00-09:00")
    await agent.call("eventschedule_create", name="Extra", hours="10:00-11:00")
    edits = await restore(agent, first)
    assert [each.item for each in edits if each.step.removes] == ["Extra"]
    assert await read(agent, "schedules", "rules") == first


async def test_schedules_of_one_name_are_all_listed_and_bad_times_are_left_alone(agent):
    await agent.call("eventschedule_create", name="Twin", hours="10:00-11:00")
    await agent.call("eventschedule_create", name="Twin", hours="12:00-13:00")
    wanted = await read(agent, "schedules")
    assert wanted["schedules"]["Twin #2"]["name"] == "Twin"
    wanted["schedules"]["Twin"]["times"][-1] += ";COUNT=3"
    assert "COUNT" in (await reasons(agent, wanted))["Twin"]


async def test_presets_come_back_and_a_tour_follows(agent):
    first = await read(agent, "presets", "tours")
    assert await read(agent, "presets", "tours") == first
    assert await plan(agent, first) == []
    assert "Gate" in [stop["preset"] for stop in first["tours"]["Night round"]["stops"]]
    await agent.call("ptz_preset_remove", name="Gate")
    await agent.call("ptz_preset_save", name="Extra")
    await agent.call("ptz_preset_save", name="Parking")
    position = (await agent.call("ptz_preset_goto", name="Extra"))["after"]
    edits = await restore(agent, first)
    assert [each.item for each in edits if each.step.removes] == ["Extra"]
    assert await read(agent, "presets", "tours") == first
    assert (await agent.call("ptz_preset_goto", name="Gate"))["before"] == position


async def test_a_preset_is_renamed_without_a_move(agent):
    wanted = await read(agent, "presets")
    wanted["presets"]["Entrance"] = wanted["presets"].pop("Gate")
    assert [each.right for each in await restore(agent, wanted)] == ["preset.rename"]
    assert await read(agent, "presets") == wanted


async def test_a_preset_without_a_position_is_left_alone(agent):
    wanted = await read(agent, "presets")
    wanted["presets"]["Nowhere"] = {"view": 1}
    assert "position is not known" in (await reasons(agent, wanted))["Nowhere"]


async def test_tours_are_added_changed_and_removed(agent):
    first = await read(agent, "tours")
    await agent.call("guardtour_remove", group="Night round")
    await agent.call("guardtour_create", name="Extra")
    assert [each.right for each in await restore(agent, first)] == ["tour.remove", "tour.add"]
    assert await read(agent, "tours") == first
    tour = first["tours"]["Night round"]
    tour |= {"pause_minutes": 7, "stops": tour["stops"][::-1]}
    assert [each.right for each in await restore(agent, first)] == ["tour.change"]
    assert await read(agent, "tours") == first


async def test_a_restore_keeps_to_the_limit_of_presets(agent):
    wanted = await read(agent, "presets")
    in_view = sum(item["view"] == 1 for item in wanted["presets"].values())
    agent.core.store.save(agent.core.store.current.changed({"maxPresets": in_view + 1}))
    wanted["presets"] |= dict.fromkeys(("One", "Two"), wanted["presets"]["Gate"])
    result = await agent.call("baseline_restore", yaml=to_yaml(Document(sections=wanted)))
    assert "limit through EdgeMCP" in result["left_alone"][0]["reason"]
    assert wanted["presets"].keys() - (await read(agent, "presets"))["presets"].keys() == {"Two"}
