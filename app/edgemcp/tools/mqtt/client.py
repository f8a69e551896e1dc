"""The connection to an MQTT broker."""

from typing import Annotated, Literal

from edgemcp.camera.automation.mqtt_client import CLIENT, configure_client, switch_client
from edgemcp.camera.automation.mqtt_config import rerouted
from edgemcp.catalog.undo import UndoRule
from edgemcp.common.json import Json, without_none
from edgemcp.tools import FULL, READONLY, Context, Fields, Needs, Result, arg, tool

TOOLSET = "mqtt"

_NEEDS = Needs(api="mqtt-client")
_HOST = r"^[\w.:%\[\]-]+$"
_INTERVAL = {"ge": 0, "le": 65535}


class Server(Fields):
    protocol: Annotated[Literal["tcp", "ssl", "ws", "wss"], arg("ssl and wss are encrypted.")]
    host: Annotated[str, arg("Host name or IP address.", pattern=_HOST)]
    port: Annotated[int | None, arg("If omitted: kept, or a new protocol's usual one.", ge=1, le=65535)] = None
    basepath: Annotated[str | None, arg("URL path, for ws and wss.")] = None
    alpnProtocol: Annotated[str | None, arg("For ssl and wss.", max_length=255)] = None


class Message(Fields):
    enabled: Annotated[bool | None, arg("False: send none.")] = None
    useDefault: Annotated[bool | None, arg("Use the camera's own.")] = None
    topic: Annotated[str | None, arg("MQTT topic.")] = None
    message: Annotated[str | None, arg("Payload.")] = None
    retain: Annotated[bool | None, arg("The broker keeps it.")] = None
    qos: Annotated[int | None, arg("MQTT QoS.", ge=0, le=2)] = None


class Tls(Fields):
    validateServerCert: Annotated[bool | None, arg("Check the broker's certificate.")] = None
    clientCertID: Annotated[str | None, arg("An installed client certificate.")] = None
    CACertID: Annotated[str | None, arg("An installed CA certificate.")] = None


@tool(READONLY, evidence="device", needs=_NEEDS)
async def mqtt_get_client_status(ctx: Context) -> Result:
    """Whether the camera's MQTT client is active and whether it is connected to its broker, which are two things,
    with its configuration.
    """
    return await CLIENT.read(ctx.camera, "getClientStatus", expect="status")


def _back(call: Json, before: Json) -> Json | None:
    """An erased password is lost, and where a login may go is for the user to say."""
    moves_a_login = call["after"]["username"] and rerouted(before, call["after"])
    return None if moves_a_login or "password" in call or "keepExistingPassword" in call else {}


@tool(
    FULL,
    evidence="doc",
    needs=_NEEDS,
    idempotent=True,
    open_world=True,
    undo=_back,
    subject="the MQTT client",
    example={"server": {"protocol": "tcp", "host": "broker.example.net"}, "deviceTopicPrefix": "site/yard"},
)
async def mqtt_configure_client(
    ctx: Context,
    server: Annotated[Server, arg("The broker; mqtt_get_client_status shows the present one.")],
    httpProxy: Annotated[str | None, arg("Proxy URL for HTTP; empty for none.", max_length=255)] = None,
    httpsProxy: Annotated[str | None, arg("Proxy URL for HTTPS; empty for none.", max_length=255)] = None,
    username: Annotated[str | None, arg("Broker login; empty for none.")] = None,
    password: Annotated[str | None, arg("A new broker password.")] = None,
    keepExistingPassword: Annotated[
        bool | None, arg("True sends the stored password even to a new broker or proxy; false erases it.")
    ] = None,
    clientId: Annotated[str | None, arg("Unique on the broker.")] = None,
    keepAliveInterval: Annotated[int | None, arg("Seconds.", **_INTERVAL)] = None,
    connectTimeout: Annotated[int | None, arg("Seconds.", **_INTERVAL)] = None,
    cleanSession: Annotated[bool | None, arg("Discard the session on each connection.")] = None,
    autoReconnect: Annotated[bool | None, arg("Reconnect when the connection is lost.")] = None,
    deviceTopicPrefix: Annotated[str | None, arg("The start of the camera's topics.")] = None,
    lastWillTestament: Annotated[Message | None, arg("Sent by the broker when the camera vanishes.")] = None,
    connectMessage: Annotated[Message | None, arg("Sent on connecting.")] = None,
    disconnectMessage: Annotated[Message | None, arg("Sent on disconnecting.")] = None,
    ssl: Annotated[Tls | None, arg("For ssl and wss.")] = None,
) -> Result:
    """Set up the camera's connection to an MQTT broker, as for Home Assistant or Node-RED. What is not named is kept,
    the password too, but a new host, port, protocol or proxy needs password or keepExistingPassword.
    mqtt_activate_client then connects.
    """
    named = without_none(
        server=server,
        httpProxy=httpProxy,
        httpsProxy=httpsProxy,
        username=username,
        password=password,
        keepExistingPassword=keepExistingPassword,
        clientId=clientId,
        keepAliveInterval=keepAliveInterval,
        connectTimeout=connectTimeout,
        cleanSession=cleanSession,
        autoReconnect=autoReconnect,
        deviceTopicPrefix=deviceTopicPrefix,
        lastWillTestament=lastWillTestament,
        connectMessage=connectMessage,
        disconnectMessage=disconnectMessage,
        ssl=ssl,
    )
    changes = {name: value.given() if isinstance(value, Fields) else value for name, value in named.items()}
    return await configure_client(ctx.camera, changes)


@tool(
    FULL,
    evidence="doc",
    needs=_NEEDS,
    idempotent=True,
    open_world=True,
    undo=UndoRule(tool="mqtt_deactivate_client", members=("state",)),
    subject="the MQTT client",
)
async def mqtt_activate_client(ctx: Context) -> Result:
    """Switch the MQTT client on, also across restarts. It then tries to connect to its broker; connectionStatus in
    mqtt_get_client_status tells whether it has.
    """
    return await switch_client(ctx.camera, active=True)


@tool(
    FULL,
    evidence="doc",
    needs=_NEEDS,
    idempotent=True,
    undo=UndoRule(tool="mqtt_activate_client", members=("state",)),
    subject="the MQTT client",
)
async def mqtt_deactivate_client(ctx: Context) -> Result:
    """Switch the MQTT client off: it disconnects from its broker and publishes nothing. Its configuration stays."""
    return await switch_client(ctx.camera, active=False)
