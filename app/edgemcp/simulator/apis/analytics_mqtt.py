"""The REST API that publishes analytics metadata over MQTT. Nothing is sent to a broker."""

from aiohttp import web

from edgemcp.simulator.json_cgi import Params
from edgemcp.simulator.profiles import EVERYTHING
from edgemcp.simulator.rest import Operations, RestApi, created, text

_SOURCES = ("com.axis.analytics_scene_description.v0.beta#1", "com.axis.consolidated_track.v1.beta#1")
_DEFAULTS = {"qos": 0, "retain": False, "use_topic_prefix": False}


class AnalyticsMqtt(RestApi):
    rest_id = "analytics-mqtt"
    item_keys = ("id", "key")

    def install(self) -> None:
        self.state = {"data_sources": [{"key": key} for key in _SOURCES], "publishers": []}
        if self.device.profile.name in EVERYTHING:
            tracks = {"id": "tracks", "data_source_key": _SOURCES[1], "mqtt_topic": "yard/tracks"}
            self.add_item("publishers", tracks | _DEFAULTS)

    def operations(self) -> Operations:
        return {"POST publishers": self._add, "DELETE publishers/*": lambda _, key: self.remove_item("publishers", key)}

    def _add(self, body: Params) -> web.Response:
        given = body.object("data")
        data = Params(_DEFAULTS | given.values, given.codes)
        publisher = {
            "id": text(data, "id", r".{1,128}"),
            "data_source_key": data.get("data_source_key", str, among=_SOURCES),
            "mqtt_topic": text(data, "mqtt_topic", r"(?=.{1,128}$)[a-zA-Z0-9_-]+(/[a-zA-Z0-9_-]+)*"),
            "qos": data.get("qos", int, between=(0, 2)),
            "retain": data.get("retain", bool),
            "use_topic_prefix": data.get("use_topic_prefix", bool),
        }
        self.add_item("publishers", publisher)
        return created()
