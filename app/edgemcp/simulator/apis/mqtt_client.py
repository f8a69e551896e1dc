"""mqtt/client.cgi. No broker is contacted: an active client counts as connected."""

from typing import Any

from edgemcp.simulator.device import Api
from edgemcp.simulator.json_cgi import COMMON_CODES, JsonCgi, Params
from edgemcp.simulator.wire import Routes

_PORTS = {"tcp": 1883, "ssl": 8883, "ws": 80, "wss": 443}
_MESSAGES = ("lastWillTestament", "connectMessage", "disconnectMessage")


class MqttClient(Api):
    discovery = {"mqtt-client": "1.6"}

    def install(self) -> None:
        self.state = {"active": False}
        factory = {
            "server": {"protocol": "tcp", "host": "broker.example.net"},
            "username": "camera",
            "password": "demo-broker-password",
            "clientId": f"client_{self.device.profile.serial}",
            "cleanSession": False,
            "lastWillTestament": {"useDefault": True},
        }
        self._configure(Params(factory, COMMON_CODES))

    def routes(self) -> Routes:
        methods = {
            "getClientStatus": self._status,
            "configureClient": self._configure,
            "activateClient": lambda _: self._activate(active=True),
            "deactivateClient": lambda _: self._activate(active=False),
        }
        return {"/axis-cgi/mqtt/client.cgi": JsonCgi("1.6", COMMON_CODES, methods)}

    def _status(self, _: Params) -> object:
        state, connection = ("active", "connected") if self.state["active"] else ("inactive", "disconnected")
        mask = {"password": "*****"} if self.state["password"] else {}
        return {"status": {"state": state, "connectionStatus": connection}, "config": self.state["config"] | mask}

    def _activate(self, *, active: bool) -> object:
        self.state["active"] = active
        return {}

    def _configure(self, params: Params) -> object:
        """Replaces everything: what the request leaves out returns to its default."""
        config = {
            "server": _server(params.object("server")),
            "clientId": params.get("clientId", str),
            "cleanSession": params.get("cleanSession", bool),
            "keepAliveInterval": 60,
            "connectTimeout": 60,
            "autoReconnect": True,
            "deviceTopicPrefix": f"axis/{self.device.profile.serial}",
            "ssl": {"validateServerCert": False},
        }
        config |= _given(params, username=str, httpProxy=str, httpsProxy=str, deviceTopicPrefix=str, autoReconnect=bool)
        for name in ("keepAliveInterval", "connectTimeout"):
            if name in params:
                config[name] = params.get(name, int, between=(0, 2**31 - 1))
        config |= {name: _message(params.object(name)) for name in _MESSAGES if name in params}
        if "ssl" in params:
            config["ssl"] |= _given(params.object("ssl"), validateServerCert=bool, clientCertID=str, CACertID=str)
        login = _given(params, password=str, keepExistingPassword=bool)
        if not login.get("keepExistingPassword"):
            self.state["password"] = login.get("password", "")
        self.state["config"] = config
        return {}


def _given(params: Params, **kinds: type) -> dict[str, Any]:
    return {name: params.get(name, kind) for name, kind in kinds.items() if name in params}


def _server(server: Params) -> object:
    protocol, host = server.get("protocol", str, among=_PORTS), server.get("host", str)
    if not host:
        raise server.invalid("host")
    port = server.get("port", int, between=(1, 65535)) if "port" in server else _PORTS[protocol]
    return {"protocol": protocol, "host": host, "port": port} | _given(server, basepath=str, alpnProtocol=str)


def _message(message: Params) -> object:
    if message.get("useDefault", bool):
        return {"useDefault": True}
    return {
        "useDefault": False,
        "topic": message.get("topic", str),
        "message": message.get("message", str),
        "retain": message.get("retain", bool),
        "qos": message.get("qos", int, between=(0, 2)),
    }
