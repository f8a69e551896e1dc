"""Plans name the item that goes, and a long list is set back whole."""

import pytest

from tests.support.catalog import CATALOG


@pytest.mark.parametrize(
    ("name", "subject"),
    [
        ("analyticsmqtt_remove_publisher", 'publisher "tracks"'),
        ("netpairing_remove", '"Yard siren"'),
        ("recordinggroup_delete", 'recording group "Yard archive"'),
    ],
)
async def test_a_removal_names_its_item(agent, name, subject):
    (step,) = (await agent.call(name, **CATALOG[name].example, dry_run=True))["plan"]
    assert step["removes"] is True and step["subject"].endswith(subject)


async def test_a_change_from_150_mqtt_filters_to_150_others_is_undone(agent):
    for site in ("yard", "gate"):
        filters = [{"topicFilter": f"site/{site}/sensor/{number}"} for number in range(150)]
        done = await agent.call("mqtt_configure_subscription", mqttFilterList=filters)
    assert done["undoable"] is True
    await agent.call("undo_change", change_id=done["change_id"])
    stored = (await agent.call("mqtt_get_subscription_config"))["mqttSubscriptionConfig"]["mqttFilterList"]
    assert [each["topicFilter"] for each in stored] == [f"site/yard/sensor/{number}" for number in range(150)]
