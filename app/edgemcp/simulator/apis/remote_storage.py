"""The object stores that recordings are uploaded to, and the local failover. Nothing is ever uploaded."""

from aiohttp import web

from edgemcp.simulator.apis.storage import Disks
from edgemcp.simulator.json_cgi import Params
from edgemcp.simulator.rest import Operations, RestApi, created
from edgemcp.simulator.rest_items import Item, checked, invalid

_STORES = {
    "s3": ("accessKeyId", "bucket", "region", "secretAccessKey", "sessionToken", "url"),
    "azure": ("accountName", "container", "sas", "sharedKey", "url"),
}
_SECRETS = ("accessKeyId", "secretAccessKey", "sessionToken", "sharedKey", "sas")
_SETTABLE = {"description": str, "s3": dict, "azure": dict, "authorizationServer": dict}
_FAILOVER = {"diskSelection": "AUTO", "diskId": None, "storageLimit": None, "uploadLimit": None}


class RemoteStorage(RestApi):
    rest_id = "remote-object-storage"

    def install(self) -> None:
        self.state = {"destinations": [], "failover": None}
        if self.device.profile.name == "everything":
            s3 = {"url": "https://s3.example.net", "bucket": "yard", "region": "eu-north-1", "sessionToken": ""}
            s3 |= {"accessKeyId": "simulated-key-id", "secretAccessKey": "simulated-secret"}
            azure = {"url": "https://blob.example.net/", "container": "clips", "accountName": "", "sharedKey": ""}
            self.state["destinations"] = [
                {"id": "archive", "description": "Long-term archive", "s3": s3},
                {"id": "clips", "description": "Incident clips", "azure": azure | {"sas": "simulated-signature"}},
            ]

    def tree(self) -> object:
        return self.state | {"destinations": list(map(_shown, self.state["destinations"]))}

    def operations(self) -> Operations:
        return {
            "POST destinations": self._add,
            "PATCH destinations/*": lambda body, key: self._change(body.object("data"), key, merge=True),
            "PATCH destinations/*/*": self._replace_member,
            "DELETE destinations/*": lambda _, key: self.remove_item("destinations", key),
            "PATCH failover": self._set_failover,
        }

    def _add(self, body: Params) -> web.Response:
        data = body.object("data")
        item = checked(data, {"id": r"\w{1,50}", **_SETTABLE}, "id") | _stores(data, {})
        _validate(item)
        self.add_item("destinations", item)
        return created(_shown(item))

    def _replace_member(self, body: Params, key: str, member: str) -> None:
        """Whether a camera merges here is not known, so this does the less forgiving thing."""
        self._change(Params({member: body.values["data"]}, body.codes), key, merge=False)

    def _change(self, data: Params, key: str, *, merge: bool) -> None:
        item = self.item("destinations", key)
        changed = item | checked(data, _SETTABLE) | _stores(data, item if merge else {})
        _validate(changed)
        item |= changed

    def _set_failover(self, body: Params) -> None:
        if body.values["data"] is None:
            self.state["failover"] = None
            return
        values = body.object("data").values
        filled = Params({name: value for name, value in values.items() if value is not None}, body.codes)
        checked(filled, {"diskSelection": "AUTO|MANUAL", "diskId": str, "storageLimit": int, "uploadLimit": int})
        failover = (self.state["failover"] or _FAILOVER) | values
        if any(filled.values.get(limit, 1) < 1 for limit in ("storageLimit", "uploadLimit")):
            raise invalid("a limit must be at least 1")
        if failover["diskSelection"] == "MANUAL" and failover["diskId"] not in self.device.api(Disks).state:
            raise invalid("diskId must name a disk when diskSelection is MANUAL")
        self.state["failover"] = failover


def _stores(data: Params, old: Item) -> Item:
    return {
        kind: (old.get(kind) or dict.fromkeys(members, "")) | checked(data.object(kind), dict.fromkeys(members, str))
        for kind, members in _STORES.items()
        if kind in data
    }


def _validate(item: Item) -> None:
    if len(item.keys() & _STORES) != 1:
        raise invalid("a destination has exactly one type")
    if "authorizationServer" in item:
        return
    if s3 := item.get("s3"):
        needed = ["url", "bucket", "accessKeyId", "secretAccessKey"]
    else:
        azure = item["azure"]
        needed = (
            ["container", "sharedKey"] if azure["accountName"] and not azure["sas"] else ["container", "sas", "url"]
        )
    for name in needed:
        if not (s3 or item["azure"])[name]:
            raise invalid(f"invalid destination configuration: {name} cannot be empty")


def _shown(item: Item) -> Item:
    return item | {
        kind: {name: "*****" if value and name in _SECRETS else value for name, value in item[kind].items()}
        for kind in item.keys() & _STORES
    }
