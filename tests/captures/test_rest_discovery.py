"""Real cameras' /config/discover decides the path. No reply of these APIs was recorded, so each call ends in a 404."""

import pytest

from edgemcp.vapix.parameters.param_cgi import list_parameters
from edgemcp.vapix.parameters.tree import imported_parameters, nested

OS_11 = ("M1075-L-11.11.192", "P3245-LVE-11.11.192", "Q1951-E-11.11.192")
OS_12 = ("M1075-L-12.9.57", "D6310-12.9.57")


@pytest.mark.parametrize(
    ("device", "tool", "path"),
    [
        *((device, "log_get_persistent_enabled", "log/v1alpha/persistent/enabled") for device in OS_11),
        *((device, "log_get_persistent_enabled", "log/v1beta/persistent/enabled") for device in OS_12),
        *((device, "eventschedule_list", "event-schedules/v2beta/schedules") for device in OS_12),
        *((device, "dcparam_export", "param/v2beta/$export") for device in OS_12),
        *((device, "objectsnapshot_get", "best-snapshot/v1beta") for device in OS_11[:2]),
        (OS_12[0], "objectsnapshot_get", "best-snapshot/v1"),
        (OS_12[0], "analyticsmqtt_list_publishers", "analytics-mqtt/v1/publishers"),
    ],
)
async def test_the_path_comes_from_discovery(agent, replay, simulator, device, tool, path):
    replay(device)
    await agent.fails("NOT_SUPPORTED", tool)
    assert [each.path for each in simulator.requests if "/rest/" in each.path][-1] == f"/config/rest/{path}"


async def test_every_real_parameter_name_survives_nesting(agent, replay):
    replay("P3245-LVE-11.11.192")
    values = (await list_parameters(agent.core.camera)).values
    assert len(values) > 500
    assert imported_parameters(nested(values)) == values
