from tests.support.fleet import SERIALS


async def test_each_camera_keeps_its_own_baselines(site):
    for saved, device in enumerate(SERIALS, 1):
        assert (await site.agent.call("baseline_save", device=device, name="handover"))["before"] is None
        counts = [len((await site.agent.call("baseline_list", device=each))["baselines"]) for each in SERIALS]
        assert counts == [1] * saved + [0] * (len(SERIALS) - saved)
        result = await site.agent.call("baseline_diff", device=device, sections=["overlays"])
        assert result["differences"] == [] and "warning" not in result
