"""Pairings with other Axis devices, such as a strobe siren. No other device is ever contacted."""

from typing import Any

from edgemcp.simulator.json_cgi import CgiError, Params
from edgemcp.simulator.profiles import MODERN
from edgemcp.simulator.rest import NO_RESOURCE, Operations, RestApi
from edgemcp.simulator.rest_items import Item, checked

_SETTABLE = {"description": ".{0,200}", "nice_name": ".{0,50}", "certificate_common_name": ".*"}
_LOGIN = {"address": r"[\w.:-]+", "username": ".*", "password": ".*"}


class NetworkPairing(RestApi):
    rest_id = "networkpairing"
    beta_in = MODERN
    item_keys = ("id", "category", "name", "pairing")

    def install(self) -> None:
        self.state = {"pairings": [], "last_id": 0, "has_siren_light": True}
        if self.device.profile.name == "everything":
            self._pair({"address": "192.0.2.20", "username": "pair", "nice_name": "Yard siren"})

    def tree(self) -> object:
        keys = [pairing["id"] for pairing in self.state["pairings"]]
        siren_light = {
            "profiles": [{"pairing": key, "names": ["Chime", "Intruder warning"]} for key in keys],
            "capabilities": [{"pairing": key, "supported": ["siren", "light"]} for key in keys],
        }
        supported = self.state["has_siren_light"]
        plugins = {"siren_light_supported": supported, "siren_light": siren_light if supported else None}
        return {"pairings": self.state["pairings"], "plugins": plugins}

    def operations(self) -> Operations:
        return {
            "POST pairings": lambda body: self._pair(checked(body.object("data"), _LOGIN | _SETTABLE, *_LOGIN)),
            "DELETE pairings/*": lambda _, key: self.remove_item("pairings", key),
            "PATCH pairings/*/*": self._set,
            "PATCH pairings/*/features/*/capabilities/*/enabled": self._enable,
        }

    def _pair(self, data: Item) -> Item:
        self.state["last_id"] += 1
        pairing = {
            "id": str(self.state["last_id"]),
            **dict.fromkeys(_SETTABLE, ""),
            **{name: value for name, value in data.items() if name != "password"},
            "model_name": "AXIS D4100-E",
            "connection_status": "connected",
            "features": [{"category": "SirenLight", "capabilities": [{"name": "Actions", "enabled": True}]}],
        }
        self.state["pairings"].append(pairing)
        return pairing

    def _set(self, body: Params, key: str, member: str) -> None:
        if member not in _SETTABLE:
            raise CgiError(NO_RESOURCE, f"Resource not found: {member} cannot be set")
        self.item("pairings", key)[member] = checked(body, {"data": _SETTABLE[member]})["data"]

    def _enable(self, body: Params, key: str, category: str, name: str) -> None:
        feature: Any = self._child(self.item("pairings", key)["features"], category)
        capability: Any = self._child(feature["capabilities"], name)
        capability["enabled"] = body.get("data", bool)
