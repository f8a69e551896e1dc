"""The REST API for jq transforms of data topics. Expressions are stored, not run."""

from aiohttp import web

from edgemcp.simulator.json_cgi import CgiError, Params
from edgemcp.simulator.profiles import EVERYTHING
from edgemcp.simulator.rest import NO_ITEM, Operations, RestApi, created, text
from edgemcp.simulator.wire import Request

_TOPIC = r"(?=.{1,128}$)[a-zA-Z0-9_-]+(\.[a-zA-Z0-9_-]+)*"
_SETTABLE = {
    "inputTopic": _TOPIC,
    "jqExpression": r"(?s).{1,20480}",
    "outputTopicDescription": r"(?s).*",
    "outputTopicVersion": r"\d+\.\d+(\.\d+)?(-(alpha|beta)\.\d+)?",
}
_INPUTS = {"com.axis.scene.frame.v1": "Objects in each frame", "com.axis.scene.object_track.v1": "Finished tracks"}
_BUSY = {
    "msgInCount": 900,
    "msgOutCount": 897,
    "msgDroppedCount": 1,
    "byteInCount": 612000,
    "byteOutCount": 1794,
    "avgMsgProcessingTimeNs": 52000,
    "maxMsgProcessingTimeNs": 91000,
    "avgMsgsPerSec": 9.9,
    "jqTransformationErrCount": 2,
    "publishErrCount": 0,
}
_RESET = dict.fromkeys(_BUSY, 0) | {"lastErrMsg": ""}


class DataTransformation(RestApi):
    profiles = EVERYTHING
    rest_id = "data-transformation"
    beta_in = EVERYTHING
    item_keys = ("outputTopic", "topicName")

    def install(self) -> None:
        topics = [
            {"topicName": name, "description": description, "version": "1.0.0", "keys": ["channel_id"]}
            for name, description in _INPUTS.items()
        ]
        count = {
            "inputTopic": "com.axis.scene.frame.v1",
            "jqExpression": "{count: (.detections | length)}",
            "outputTopic": "com.axis.dt.object_count",
            "outputTopicDescription": "Objects in view",
            "outputTopicVersion": "1.0.0",
            "statistics": _BUSY | {"lastErrMsg": "Transform: the message is not an object"},
        }
        self.state = {"availableTopics": {"topics": topics}, "transforms": [count]}

    def operations(self) -> Operations:
        return {
            "POST transforms": self._add,
            "PATCH transforms/*": self._update,
            "DELETE transforms/*": lambda _, key: self.remove_item("transforms", key),
        }

    def _run(self, request: Request, segments: list[str]) -> object:
        """In a path, a transform's key has slashes for its dots."""
        if segments[:1] == ["transforms"] and (key := segments[1:]):
            if any("." in part for part in key):
                raise CgiError(NO_ITEM, f"Item does not exist: {'/'.join(key)}")
            member = [key.pop()] if request.method == "GET" and key[-1] == "statistics" else []
            segments = ["transforms", ".".join(key), *member]
        return super()._run(request, segments)

    def _add(self, body: Params) -> web.Response:
        given = body.object("data")
        output = text(given, "outputTopic", rf"(?=com\.axis\.dt\.){_TOPIC}")
        defaults = {"outputTopicDescription": f"From {given.get('inputTopic', str)}", "outputTopicVersion": "1.0.0"}
        data = Params(defaults | given.values, given.codes)
        settings = {name: text(data, name, pattern) for name, pattern in _SETTABLE.items()}
        self.add_item("transforms", {"outputTopic": output, **settings, "statistics": dict(_RESET)})
        return created()

    def _update(self, body: Params, key: str) -> None:
        item, data = self.item("transforms", key), body.object("data")
        for name in data.values.keys() - _SETTABLE.keys():
            raise data.invalid(name)
        item |= {name: text(data, name, _SETTABLE[name]) for name in data.values} | {"statistics": dict(_RESET)}
