"""Recording groups: how recordings are cut, encrypted and named on their way to an object store."""

import copy
import uuid

from aiohttp import web

from edgemcp.simulator.apis.remote_storage import RemoteStorage
from edgemcp.simulator.json_cgi import Params
from edgemcp.simulator.rest import Operations, RestApi, created
from edgemcp.simulator.rest_items import Item, Rule, checked, invalid

_UUID = r"(?i)[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}"
_DEFAULTS: Item = {
    "niceName": "",
    "description": "",
    "containerFormat": "matroska",
    "maxRetentionTime": 0,
    "spanDuration": 3600,
    "preDuration": 0,
    "postDuration": 0,
    "segmentDuration": {"target": 15, "max": 30},
    "segmentSize": {"target": 15728640, "max": 26214400},
}
_RULES: dict[str, Rule] = {
    **{name: type(value) for name, value in _DEFAULTS.items()},
    "id": r"[\w-]{1,50}",
    "destinations": list,
    "containerFormat": "matroska|cmaf|mp4|none|tar",
    "streamOptions": str,
    "dataProducerOptions": dict,
    "encryption": dict,
    "objectAttributes": list,
}


class RecordingGroups(RestApi):
    rest_id = "recording-group"
    major = 2

    def install(self) -> None:
        group = {
            "id": "yard_archive",
            "niceName": "Yard archive",
            "destinations": [{"remoteObjectStorage": {"id": "archive", "prefix": "yard", "postfix": ""}}],
            "maxRetentionTime": 168,
            "streamOptions": "camera=1&videocodec=h264",
        }
        self.state = {"groups": [_DEFAULTS | group] if self.device.profile.name == "everything" else []}

    def tree(self) -> object:
        return {"recordingGroups": list(map(_shown, self.state["groups"]))}

    def operations(self) -> Operations:
        return {
            "POST recordingGroups": self._add,
            "DELETE recordingGroups/*": lambda _, key: self.remove_item("groups", key),
        }

    def _add(self, body: Params) -> web.Response:
        data = body.object("data")
        group = {"id": str(uuid.uuid4())} | _DEFAULTS | checked(data, _RULES, "destinations")
        self._check_destination(data.objects("destinations"))
        for name in data.values.keys() & {"segmentDuration", "segmentSize"}:
            bounds = checked(data.object(name), {"target": int, "max": int}, "target", "max")
            if not 0 <= bounds["target"] <= bounds["max"]:
                raise data.invalid(name)
        if "dataProducerOptions" in data:
            data.object("dataProducerOptions").get("producerId", str)
            if "streamOptions" in data:
                raise invalid("only one of streamOptions and dataProducerOptions can be set")
        if "encryption" in data:
            _check_encryption(data.object("encryption"), group["containerFormat"])
        for attribute in data.objects("objectAttributes") if "objectAttributes" in data else ():
            checked(attribute, {"key": r"[a-zA-Z]\w{0,199}", "value": ".{0,200}"}, "key", "value")
        self.add_item("groups", group)
        return created(_shown(group))

    def _check_destination(self, destinations: list[Params]) -> None:
        if len(destinations) != 1:
            raise invalid("there must be exactly one destination")
        store = checked(destinations[0].object("remoteObjectStorage"), {"id": str, "prefix": str, "postfix": str}, "id")
        self.device.api(RemoteStorage).item("destinations", store["id"])


def _check_encryption(data: Params, container: str) -> None:
    checked(data, {"protectionScheme": "CENC", "contentEncryption": dict, "keyEncryption": dict}, "protectionScheme")
    if container != "cmaf" or ("contentEncryption" in data) == ("keyEncryption" in data):
        raise invalid("encryption needs cmaf, and one of contentEncryption and keyEncryption")
    if "contentEncryption" in data:
        checked(data.object("contentEncryption"), {"key": r"[\da-fA-F]{32}|\*{3}", "keyId": _UUID}, "key", "keyId")
        return
    rotating = data.object("keyEncryption")
    checked(rotating, {"keyRotationDuration": int, "certificateIds": list, "publicKeys": list}, "keyRotationDuration")
    for key in rotating.objects("publicKeys") if "publicKeys" in rotating else ():
        checked(key, {"key": "-----BEGIN .*", "keyId": _UUID}, "key", "keyId")


def _shown(group: Item) -> Item:
    group = copy.deepcopy(group)
    if fixed := (group.get("encryption") or {}).get("contentEncryption"):
        fixed["key"] = "***"
    return group
