"""The types of the MQTT section's items. The names are the camera's own."""

from typing import Literal, Required

from pydantic import ConfigDict, with_config
from typing_extensions import TypedDict

_STRICT = with_config(ConfigDict(extra="forbid"))


@_STRICT
class Server(TypedDict, total=False):
    protocol: Literal["tcp", "ssl", "ws", "wss"]
    host: str | None
    port: int
    basepath: str
    alpnProtocol: str


@_STRICT
class Tls(TypedDict, total=False):
    validateServerCert: bool
    clientCertID: str
    CACertID: str


@_STRICT
class Message(TypedDict, total=False):
    enabled: bool
    useDefault: bool
    topic: str
    message: str
    retain: bool
    qos: int


@_STRICT
class EventFilter(TypedDict, total=False):
    topicFilter: Required[str]
    qos: int
    retain: str


@_STRICT
class TopicFilter(TypedDict, total=False):
    topicFilter: Required[str]
    useDeviceTopicPrefix: bool
    qos: int
    isStateData: bool


@_STRICT
class MqttSettings(TypedDict, total=False):
    # The item `client`.
    active: bool
    server: Server
    ssl: Tls
    username: str
    has_password: bool
    httpProxy: str
    httpsProxy: str
    clientId: str
    deviceTopicPrefix: str
    keepAliveInterval: int
    connectTimeout: int
    cleanSession: bool
    autoReconnect: bool
    lastWillTestament: Message
    connectMessage: Message
    disconnectMessage: Message
    # The item `publication`.
    eventFilterList: list[EventFilter]
    topicPrefix: str
    customTopicPrefix: str
    appendEventTopic: bool
    includeTopicNamespaces: bool
    includeSerialNumberInPayload: bool
    # The item `subscription`.
    mqttFilterList: list[TopicFilter]
