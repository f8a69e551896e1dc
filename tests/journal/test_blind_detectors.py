import pytest

from edgemcp.journal.labels import Labels
from edgemcp.simulator.apis.object_analytics import ObjectAnalytics


@pytest.mark.parametrize(
    ("is_active", "presets", "expected"), [(True, [], True), (False, [], False), (True, [3], False)]
)
async def test_a_running_app_does_not_vouch_for_a_scenario_that_is_blind(
    agent, simulator, is_active, presets, expected
):
    state = simulator.device.api(ObjectAnalytics).state
    state["device"] = {"isActive": is_active}
    for scenario in state["scenarios"]:
        scenario["presets"] = presets
    await (labels := Labels()).refresh(agent.core.camera)
    assert {each.is_running for each in labels.detectors() if each.app == "objectanalytics"} == {expected}
