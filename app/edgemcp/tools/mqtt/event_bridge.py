"""Which events go out over MQTT, and which MQTT messages come in as events."""

from typing import Annotated, Literal

from edgemcp.camera.automation.mqtt_bridge import (
    read_publication,
    read_subscription,
    write_publication,
    write_subscription,
)
from edgemcp.common.json import without_none
from edgemcp.tools import FULL, READONLY, Context, Fields, Needs, Result, arg, tool

TOOLSET = "mqtt"

_NEEDS = Needs(api="event-mqtt-bridge")
_Qos = Annotated[int, arg("MQTT QoS.", ge=0, le=2)]


class EventFilter(Fields):
    topicFilter: Annotated[
        str, arg("An event topic, as in onvif:Device/axis:IO//. where //. takes all below it.", min_length=1)
    ]
    qos: _Qos = 0
    retain: Annotated[Literal["none", "property", "all"], arg("What the broker keeps; property is states.")] = "none"


class MqttFilter(Fields):
    topicFilter: Annotated[str, arg("An MQTT topic. + and # only without isStateData.", min_length=1)]
    useDeviceTopicPrefix: Annotated[bool, arg("Put the camera's topic prefix before it.")] = False
    qos: _Qos = 0
    isStateData: Annotated[bool, arg("Its messages are states, not one-off events.")] = False


@tool(READONLY, evidence="doc", needs=_NEEDS)
async def mqtt_get_event_publication_config(ctx: Context) -> Result:
    """Which of its events the camera publishes over MQTT, and how their topics are formed. No filters means none."""
    return {"eventPublicationConfig": await read_publication(ctx.camera)}


@tool(
    FULL,
    evidence="doc",
    needs=_NEEDS,
    idempotent=True,
    open_world=True,
    undo=lambda _, before: {"topicPrefix": before.get("topicPrefix")},
    subject="the MQTT event publication",
    example={"eventFilterList": [{"topicFilter": "axis:CameraApplicationPlatform//."}]},
)
async def mqtt_configure_event_publication(
    ctx: Context,
    eventFilterList: Annotated[list[EventFilter], arg("All events to publish: replaces the stored list.")],
    topicPrefix: Annotated[Literal["default", "custom"] | None, arg("custom uses customTopicPrefix.")] = None,
    customTopicPrefix: Annotated[str | None, arg("The start of each topic; implies custom.")] = None,
    appendEventTopic: Annotated[bool | None, arg("Add the event's topic to the prefix.")] = None,
    includeTopicNamespaces: Annotated[bool | None, arg("Keep onvif: and axis: in topics.")] = None,
    includeSerialNumberInPayload: Annotated[bool | None, arg("Add the camera's serial number.")] = None,
) -> Result:
    """Choose which events (motion, objects, inputs) the camera publishes to its MQTT broker while the client is active.
    To add one, send the list from mqtt_get_event_publication_config with it. Overlapping filters publish twice.
    """
    changes = without_none(
        eventFilterList=[
            item.model_dump() | {"topicFilter": _for_bridge(item.topicFilter)} for item in eventFilterList
        ],
        topicPrefix=topicPrefix or ("custom" if customTopicPrefix else None),
        customTopicPrefix=customTopicPrefix,
        appendEventTopic=appendEventTopic,
        includeTopicNamespaces=includeTopicNamespaces,
        includeSerialNumberInPayload=includeSerialNumberInPayload,
    )

    return await write_publication(ctx.camera, changes)


@tool(READONLY, evidence="doc", needs=_NEEDS)
async def mqtt_get_subscription_config(ctx: Context) -> Result:
    """The MQTT topics that the camera subscribes to and turns into events, which can trigger its rules."""
    return {"mqttSubscriptionConfig": await read_subscription(ctx.camera)}


@tool(
    FULL,
    evidence="doc",
    needs=_NEEDS,
    idempotent=True,
    open_world=True,
    subject="the MQTT subscriptions",
    example={"mqttFilterList": [{"topicFilter": "site/alarm/armed", "isStateData": True}]},
)
async def mqtt_configure_subscription(
    ctx: Context, mqttFilterList: Annotated[list[MqttFilter], arg("All subscriptions: replaces the stored list.")]
) -> Result:
    """Choose the MQTT topics that the camera subscribes to and turns into events. To add one, send the list from
    mqtt_get_subscription_config with it.
    """
    return await write_subscription(ctx.camera, {"mqttFilterList": [item.model_dump() for item in mqttFilterList]})


def _for_bridge(topic: str) -> str:
    """The event service, where topics are looked up, has other prefixes for the same namespaces."""
    return topic.replace("tns1:", "onvif:").replace("tnsaxis:", "axis:")
