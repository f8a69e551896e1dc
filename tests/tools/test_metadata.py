import pytest

from edgemcp.simulator.apis.analytics_mqtt import AnalyticsMqtt
from edgemcp.simulator.apis.coordinate_conversion import CoordinateConversion
from edgemcp.simulator.apis.data_transformation import DataTransformation
from edgemcp.simulator.faults import Fault

GROUND = {"sourceSpace": "cameraImage", "destination": "deviceCentricCartesian"}
TRACKS = "com.axis.consolidated_track.v1.beta#1"
COUNT = "com.axis.dt.object_count"


@pytest.mark.parametrize(("profile", "api"), [("everything", "object-snapshot"), ("q1656", "best-snapshot")])
async def test_object_snapshots_under_either_name(agent, api):
    await agent.call("objectsnapshot_set", margin=True)
    result = await agent.call("objectsnapshot_set", enabled=True)
    assert agent.sent(f"/{api}/v1", "PATCH") == [{"enabled": True}]
    assert result["before"] == {"enabled": False, "margin": True}
    assert await agent.call("objectsnapshot_get") == {"enabled": True, "margin": True, "api": api}
    await agent.fails("INVALID_ARGUMENT", "objectsnapshot_set")


async def test_a_failure_does_not_send_the_change_to_the_older_api(agent, simulator):
    simulator.fault = Fault("rest-error", "object-snapshot")
    await agent.fails("CAMERA_ERROR", "objectsnapshot_set", enabled=True)
    assert not agent.sent("/best-snapshot/v1")


@pytest.mark.parametrize("wrapped", [False, True])
async def test_points_are_converted_in_whichever_nesting_the_camera_takes(agent, simulator, wrapped):
    simulator.device.api(CoordinateConversion).wraps_points = wrapped
    assert await agent.call("coordconv_list_spaces") == {"spaces": ["cameraImage@1", "deviceCentricCartesian"]}
    result = await agent.call("coordconv_convert", **GROUND, points=[[0.75, 0.75], [0.5, 0.1]])
    forms = [[[0.75, 0.75], [0.5, 0.1]], [[[0.75, 0.75]], [[0.5, 0.1]]]][: 1 + wrapped]
    assert agent.sent("/coordinate-conversion/v1/spaces/cameraImage@1/convert", "POST") == [
        {"destination": "deviceCentricCartesian", "points": form} for form in forms
    ]
    assert result["points"] == [
        {"input": [0.75, 0.75], "converted": [[2, 8, 0]]},
        {"input": [0.5, 0.1], "converted": []},
    ]


async def test_pixels_unknown_spaces_and_a_short_answer_are_errors(agent, monkeypatch):
    await agent.fails("INVALID_ARGUMENT", "coordconv_convert", **GROUND, points=[[960, 540]])
    await agent.fails("NOT_FOUND", "coordconv_convert", **GROUND | {"destination": "map"}, points=[[0, 1]])
    back = {"sourceSpace": "deviceCentricCartesian", "destination": "cameraImage"}
    await agent.fails("INVALID_ARGUMENT", "coordconv_convert", **back, points=[[2, 8]])
    monkeypatch.setattr(CoordinateConversion, "_convert", lambda *_: {"points": [[[1, 2, 0]]]})
    await agent.fails("BAD_REPLY", "coordconv_convert", **GROUND, points=[[0, 0], [1, 1]])


async def test_the_life_of_a_publisher(agent):
    assert {"key": TRACKS} in (await agent.call("analyticsmqtt_list_data_sources"))["data_sources"]
    wanted = {"id": "gate", "data_source_key": TRACKS, "mqtt_topic": "site/gate", "qos": 1, "use_topic_prefix": True}
    arguments = {"id": "gate", "dataSourceKey": "consolidated", "mqttTopic": "site/gate"}
    assert (await agent.call("analyticsmqtt_add_publisher", **arguments, qos=1, useTopicPrefix=True))["id"] == "gate"
    assert agent.sent("/analytics-mqtt/v1/publishers", "POST") == [wanted]
    await agent.fails("INVALID_ARGUMENT", "analyticsmqtt_add_publisher", **arguments)
    await agent.fails("NOT_FOUND", "analyticsmqtt_remove_publisher", id="track")
    await agent.call("analyticsmqtt_remove_publisher", id="tracks")
    assert agent.sent("/publishers/tracks", "DELETE") == [{}]
    assert await agent.call("analyticsmqtt_list_publishers") == {"publishers": [wanted | {"retain": False}]}


@pytest.mark.parametrize("topic", ["/yard", "yard/#", "a.b", "a b", "a//b"])
async def test_a_topic_that_the_camera_cannot_take_is_not_sent(agent, topic):
    await agent.fails("INVALID_ARGUMENT", "analyticsmqtt_add_publisher", id="x", dataSourceKey=TRACKS, mqttTopic=topic)
    assert not agent.sent("/publishers")


async def test_the_shapes_of_axis_examples_are_read_too(agent, simulator):
    simulator.device.api(AnalyticsMqtt).state = {
        "data_sources": {"data_sources": [{"key": TRACKS}]},
        "publishers": [{"id": "a", "key": TRACKS}],
    }
    simulator.device.api(DataTransformation).state["availableTopics"] = {"topics": {"topics": [{"topicName": "a.b"}]}}
    assert await agent.call("analyticsmqtt_list_data_sources") == {"data_sources": [{"key": TRACKS}]}
    assert await agent.call("analyticsmqtt_list_publishers") == {"publishers": [{"id": "a", "data_source_key": TRACKS}]}
    assert await agent.call("datatransform_list_topics") == {"topics": [{"topicName": "a.b"}]}


async def test_the_life_of_a_transform(agent):
    source = (await agent.call("datatransform_list_topics"))["topics"][0]["topicName"]
    wanted = {"inputTopic": source, "jqExpression": ".detections", "outputTopic": "com.axis.dt.yard.seen"}
    created = await agent.call("datatransform_create", **wanted)
    assert agent.sent("/data-transformation/v1beta/transforms", "POST") == [wanted]
    updated = await agent.call("datatransform_update", outputTopic="seen", jqExpression=".", outputTopicVersion="2.0")
    changes = {"jqExpression": ".", "outputTopicVersion": "2.0"}
    assert agent.sent("/transforms/com/axis/dt/yard/seen", "PATCH") == [changes]
    assert updated["before"] == created["after"]
    await agent.fails("NOT_FOUND", "datatransform_remove", outputTopic="object_count")
    await agent.call("datatransform_remove", outputTopic=COUNT)
    assert agent.sent("/transforms/com/axis/dt/object_count", "DELETE") == [{}]
    assert await agent.call("datatransform_list") == {"transforms": [created["after"] | changes]}


async def test_statistics_are_reset_by_a_change(agent):
    statistics = await agent.call("datatransform_get_statistics", outputTopic="count")
    assert agent.sent("/transforms/com/axis/dt/object_count/statistics", "GET") == [{}]
    assert (statistics["outputTopic"], statistics["msgInCount"], statistics["msgOutCount"]) == (COUNT, 900, 897)
    await agent.fails("INVALID_ARGUMENT", "datatransform_update", outputTopic=COUNT)
    await agent.call("datatransform_update", outputTopic=COUNT, outputTopicDescription="Count")
    assert (await agent.call("datatransform_get_statistics", outputTopic=COUNT))["msgInCount"] == 0


async def test_a_new_output_topic_replaces_the_transform_with_a_copy(agent):
    (old,) = (await agent.call("datatransform_list"))["transforms"]
    new = old | {"outputTopic": "com.axis.dt.total"}
    result = await agent.call("datatransform_update", outputTopic=COUNT, newOutputTopic="com.axis.dt.total")
    assert agent.sent("/transforms", "POST") == [new] and not agent.sent("", "PATCH")
    assert (result["before"], result["after"]) == (old, new)
    assert await agent.call("datatransform_list") == {"transforms": [new]}


async def test_a_replacement_that_fails_loses_nothing(agent, simulator):
    await agent.call("datatransform_create", inputTopic="a.b", jqExpression=".", outputTopic="com.axis.dt.taken")
    for topic in ("com.axis.dt.taken", "com.example.total"):
        await agent.fails("INVALID_ARGUMENT", "datatransform_update", outputTopic=COUNT, newOutputTopic=topic)
    simulator.fault = Fault("rest-error", "/object_count")
    error = await agent.fails("CAMERA_ERROR", "datatransform_update", outputTopic=COUNT, newOutputTopic="com.axis.dt.n")
    assert "com.axis.dt.n was created" in error["message"]
    assert len((await agent.call("datatransform_list"))["transforms"]) == 3
