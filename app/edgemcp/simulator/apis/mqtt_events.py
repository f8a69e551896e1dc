"""mqtt/event.cgi. Each configuration replaces the whole of the last one."""

import re

from edgemcp.simulator.device import Api
from edgemcp.simulator.json_cgi import COMMON_CODES, JsonCgi, Params
from edgemcp.simulator.profiles import MODERN
from edgemcp.simulator.wire import Routes

_PUBLICATION = {
    "topicPrefix": "default",
    "customTopicPrefix": "",
    "appendEventTopic": True,
    "includeTopicNamespaces": True,
    "includeSerialNumberInPayload": False,
}
_CHOICES = {"topicPrefix": ("default", "custom"), "qos": (0, 1, 2), "retain": ("none", "property", "all")}


class MqttEvents(Api):
    profiles = MODERN
    discovery = {"event-mqtt-bridge": "1.2"}

    def install(self) -> None:
        self.state = {}
        self._publish(Params({"eventFilterList": [{"topicFilter": "onvif:Device/axis:IO//."}]}, COMMON_CODES))
        self._subscribe(Params({"mqttFilterList": [{"topicFilter": "site/gate/open"}]}, COMMON_CODES))

    def routes(self) -> Routes:
        methods = {
            "configureEventPublication": self._publish,
            "getEventPublicationConfig": lambda _: {"eventPublicationConfig": self.state["publication"]},
            "configureMqttSubscription": self._subscribe,
            "getMqttSubscriptionConfig": lambda _: {"mqttSubscriptionConfig": self.state["subscription"]},
        }
        return {"/axis-cgi/mqtt/event.cgi": JsonCgi("1.2", COMMON_CODES, methods)}

    def _publish(self, params: Params) -> object:
        config = _with_defaults(params, **_PUBLICATION)
        if config["topicPrefix"] == "custom":
            params.get("customTopicPrefix", str)
        filters = []
        for item in params.objects("eventFilterList"):
            topic = item.get("topicFilter", str)
            if not topic or set(re.findall(r"(\w+):", topic)) - {"onvif", "axis"}:
                raise item.invalid("topicFilter")
            filters.append({"topicFilter": topic} | _with_defaults(item, qos=0, retain="none"))
        self.state["publication"] = config | {"eventFilterList": filters}
        return {}

    def _subscribe(self, params: Params) -> object:
        filters = []
        for item in params.objects("mqttFilterList"):
            topic = item.get("topicFilter", str)
            options = _with_defaults(item, useDeviceTopicPrefix=False, qos=0, isStateData=False)
            if not topic or (options["isStateData"] and re.search("[+#]", topic)):
                raise item.invalid("topicFilter")
            filters.append({"topicFilter": topic} | options)
        self.state["subscription"] = {"mqttFilterList": filters}
        return {}


def _with_defaults(params: Params, **defaults: object) -> dict[str, object]:
    return {
        name: params.get(name, type(default), among=_CHOICES.get(name)) if name in params else default
        for name, default in defaults.items()
    }
